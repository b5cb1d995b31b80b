import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numba
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from nmfcore import TopicModel
from nmfcore._engine.threads import in_parts, n_threads, serial_blas, thread_map


@pytest.mark.parametrize("n", [1, 2, 3])
def test_results_keep_their_order_through_nested_calls(monkeypatch, n):
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", n)
    sums = thread_map(lambda n: sum(thread_map(abs, range(n))), range(30))
    assert list(sums) == [n * (n - 1) // 2 for n in range(30)]


def test_a_failure_is_raised_and_the_threads_go_on_working():
    with pytest.raises(ZeroDivisionError):
        list(thread_map(lambda n: 1 / n, range(-9, 9)))
    assert list(thread_map(abs, [-1, -2])) == [1, 2]


@pytest.mark.parametrize(
    ("n", "work", "step"), [(1000, 1, 1), (1000, 1e7, 128), (1001, 1e9, 16), (5, 1e9, 8)]
)
def test_parts_cover_the_range_once_and_start_on_a_step(monkeypatch, n, work, step):
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 3)
    parts = []
    in_parts(lambda start, stop: parts.append(range(start, stop)), n, work, step=step)
    assert sorted(i for part in parts for i in part) == list(range(n))
    assert all(part.start % step == 0 for part in parts)
    assert (len(parts) > 1) == (work > 1 and n > step)


def test_the_workers_run_beside_the_caller(monkeypatch):
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 7)
    barrier = threading.Barrier(7, timeout=60)
    assert sorted(thread_map(lambda _: barrier.wait(), range(7))) == list(range(7))


def test_a_quota_lowers_the_default_number_of_threads_but_not_a_chosen_one(monkeypatch):
    monkeypatch.setattr("nmfcore._engine.threads._CORES", 2)
    monkeypatch.setattr(numba.config, "NUMBA_DEFAULT_NUM_THREADS", 64)
    for asked, expected in (64, 2), (5, 5), (1, 1):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", asked)
        assert n_threads() == expected


def blas_threads():
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


def test_blas_is_restored_when_the_last_of_overlapping_fits_ends(planted):
    with threadpool_limits(2):
        before, first, second = blas_threads(), serial_blas(), serial_blas()
        first.__enter__(), second.__enter__(), first.__exit__(None, None, None)
        assert 1 in blas_threads()
        second.__exit__(None, None, None)
        assert blas_threads() == before
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda K: TopicModel(K).fit(planted(D=300 * K).counts), [2, 3, 4, 5]))
        assert blas_threads() == before


def test_a_fit_may_outlive_the_main_thread():
    code = """
import threading, nmfcore
def fit():
    threading.main_thread().join()
    print(len(nmfcore.TopicModel(3).fit(nmfcore.load_sotu()).components_))
threading.Thread(target=fit).start()
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout == "3\n", done.stderr
