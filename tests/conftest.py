import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def planted():
    """Makes a separable LDA model, its exact Q and a corpus. Word k is the anchor of topic k."""

    def make(seed=0, V=60, K=4, D=0, length=60, concentration=0.15):
        rng = np.random.default_rng(seed)
        A = rng.random((V, K)) ** 3 + 0.01
        A[:K] = np.diag(0.1 * A.sum(axis=0))
        A /= A.sum(axis=0)
        alpha = concentration * rng.uniform(0.7, 1.4, K)
        R = (np.outer(alpha, alpha) + np.diag(alpha)) / (alpha.sum() * (alpha.sum() + 1))
        theta = rng.dirichlet(alpha, D)
        counts = rng.multinomial(length, theta @ A.T)
        return SimpleNamespace(A=A, alpha=alpha, R=R, Q=A @ R @ A.T, theta=theta, counts=counts)

    return make


@contextmanager
def running_lab(folder, command=None, environment=os.environ):
    """`nmfcore lab` in a folder, on a free loopback port, away from the user's settings and the network."""
    private = folder / "jupyter"
    private.mkdir(exist_ok=True)
    homes = {f"JUPYTER_{kind}_DIR": str(private / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    homes |= {"JUPYTERLAB_SETTINGS_DIR": str(private / "settings"), "IPYTHONDIR": str(private / "ipython")}
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port", "0", "--LabApp.news_url="]
    options += ["--LabApp.extension_manager=readonly", "--expose-app-in-browser"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    command = [*(command or [sys.executable, "-c", "from nmfcore.cli import app; app()"]), "lab", *options]
    with (private / "log").open("w") as log:
        process = subprocess.Popen(command, cwd=folder, env={**environment, **homes}, stdout=log, stderr=log)
    try:
        deadline, info = time.monotonic() + 120, None
        while not info:
            assert process.poll() is None and time.monotonic() < deadline, Path(log.name).read_text()
            time.sleep(0.1)
            with suppress(OSError, ValueError):  # not written yet, or only in part
                info = json.loads((private / "RUNTIME" / f"jpserver-{process.pid}.json").read_text())
        yield SimpleNamespace(**info)
    finally:
        process.terminate()
        process.wait(60)


@pytest.fixture(scope="session")
def lab():
    return running_lab


def pytest_terminal_summary(terminalreporter):
    """A test that could not run on this machine says so."""
    for report in terminalreporter.stats.get("skipped", []):
        terminalreporter.line(f"SKIPPED {report.nodeid}: {report.longrepr[-1]}", yellow=True)


@pytest.fixture(scope="module", params=["one block", "two blocks"])
def small_corpora_cut_both_ways(request):
    """A small corpus is left whole, which would keep the tests from the sums over blocks."""
    with pytest.MonkeyPatch.context() as patch:
        if request.param == "two blocks":
            patch.setattr("nmfcore.topics._blocks.memory._ONE_BLOCK_BELOW", 0)
        yield
