import os
import subprocess
import sys

CODE = """
import numpy as np, nmfcore
M = np.random.default_rng(0).poisson(9, (80, 120))
for loss in ("frobenius", "kl"):
    fit = nmfcore.factorize(M, 8, loss, max_iter=30, tol=0)
    print(fit.A.sum().hex(), fit.errors.sum().hex())
"""


def test_freshly_compiled_and_cached_kernels_give_the_same_bits(tmp_path):
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)}
    fresh, cached = (subprocess.check_output([sys.executable, "-c", CODE], env=environment) for _ in range(2))
    assert any(tmp_path.rglob("*.nbc")) and fresh == cached
