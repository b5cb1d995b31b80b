import itertools
import signal
import subprocess
from functools import partial

import pytest

from nmfcore import nonnegative_rank
from nmfcore.exact.certified.workers import race
from nmfcore.exact.examples import cell24, ledm, ngon


@pytest.fixture
def started(monkeypatch):
    """The workers that have been started."""
    workers = []

    class Recorded(subprocess.Popen):
        def __init__(self, *args, **options):
            super().__init__(*args, **options)
            workers.append(self)

    monkeypatch.setattr(subprocess, "Popen", Recorded)
    return workers


def test_results_of_all_jobs_arrive():
    assert sorted(race([partial(range, 1, 3), partial(itertools.repeat, 1, 3)], 300)) == [1, 1, 1, 1, 2]


def test_a_failing_job_is_reported():
    with pytest.raises(RuntimeError, match="TypeError"):
        list(race([partial(range, "one")], 300))


def test_the_clock_starts_once_a_worker_is_ready_and_then_stops_it(started):
    endless = partial(map, sum, [range(4), range(10**15)])
    assert list(race([endless], 1)) == [6]  # loading the libraries takes longer than that
    assert [worker.poll() is not None for worker in started] == [True]


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="this system has no signals")
def test_workers_that_die_by_a_signal_are_reported(monkeypatch):
    class Doomed(subprocess.Popen):
        def __init__(self, *args, **options):
            super().__init__(*args, **options)
            self.kill()

    monkeypatch.setattr(subprocess, "Popen", Doomed)
    with pytest.warns(RuntimeWarning, match="killed .signal 9"):
        bounds = nonnegative_rank(cell24())
    assert bounds.lower < 12 <= bounds.upper
    assert len(bounds.deaths) == 2 and "killed (signal 9" in str(bounds)


def test_easy_cases_start_no_process(started):
    assert nonnegative_rank(ngon(9)).lower == nonnegative_rank(ledm(12)).upper == 7
    assert not started
