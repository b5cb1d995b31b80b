"""The cache of machine code, on a small package of its own."""

import os
import shutil
import subprocess
import sys

import pytest

from nmfcore._engine import kernels

SOURCES = {
    "__init__.py": "",
    "constants.py": "STEP = 1",
    "inner.py": "from numba import njit\nfrom .constants import STEP\n@njit\ndef step(x): return x + STEP",
    "outer.py": "from . import inner, kernels\n@kernels.compiled()\ndef f(x): return inner.step(x)",
    "unrelated.py": "",
}


@pytest.fixture
def toy(tmp_path):
    (package := tmp_path / "toy").mkdir()
    for name, source in SOURCES.items():
        (package / name).write_text(source)
    shutil.copy(kernels.__file__, package)
    return package


def call(toy, **variables):
    """f(10), and whether its machine code came from the cache."""
    code = "from toy.outer import f; print(f(10), bool(f.stats.cache_hits))"
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"} | variables
    command = [sys.executable, "-B", "-c", code]
    done = subprocess.run(command, cwd=toy.parent, env=environment, capture_output=True, text=True)
    return done.stdout.strip() or done.stderr


def test_an_edit_to_anything_that_a_kernel_rests_on_recompiles_it(toy):
    assert call(toy) == "11 False"
    (toy / "unrelated.py").write_text("x = 1")
    assert call(toy) == "11 True"
    (toy / "constants.py").write_text("STEP = 2")
    assert call(toy) == "12 False"
    (toy / "inner.py").write_text(SOURCES["inner.py"].replace("+", "*"))
    assert call(toy) == "20 False"


def test_kernels_run_where_nothing_can_be_written(toy):
    (blocked := toy / "__pycache__").touch()  # a file in the way stops even the superuser
    assert call(toy, HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == "11 False"
