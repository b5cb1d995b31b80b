import itertools
import subprocess
from time import monotonic

import pytest

from nmfcore.exact.certified.workers import race


def test_results_of_all_jobs_arrive():
    found = race([range, itertools.repeat], (1, 3), monotonic() + 60)
    assert sorted(found) == [1, 1, 1, 1, 2]


def test_a_failing_job_is_reported():
    with pytest.raises(RuntimeError, match="TypeError"):
        list(race([range], ("one",), monotonic() + 60))


def test_a_job_that_never_returns_is_killed(monkeypatch):
    started = []

    class Recorded(subprocess.Popen):
        def __init__(self, *args, **options):
            super().__init__(*args, **options)
            started.append(self)

    monkeypatch.setattr(subprocess, "Popen", Recorded)
    assert not list(race([sum], (range(10**15),), monotonic() + 1))
    assert [worker.poll() is not None for worker in started] == [True]
