import numba
import pytest

from nmfcore._engine.threads import thread_map


@pytest.mark.parametrize("n_threads", [1, 2, 3])
def test_results_keep_their_order_through_nested_calls(monkeypatch, n_threads):
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", n_threads)
    sums = thread_map(lambda n: sum(thread_map(abs, range(n))), range(30))
    assert list(sums) == [n * (n - 1) // 2 for n in range(30)]


def test_a_failure_is_raised_and_the_threads_go_on_working():
    with pytest.raises(ZeroDivisionError):
        list(thread_map(lambda n: 1 / n, range(-9, 9)))
    assert list(thread_map(abs, [-1, -2])) == [1, 2]
