import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import xlogy

from nmfcore.local.products import DenseSingle, Double, SparseSingle


@given(st.integers(1, 70), st.integers(1, 140), st.integers(1, 50))
def test_every_kernel_matches_numpy_at_any_shape(m, n, r):
    rng = np.random.default_rng(m)
    M = rng.lognormal(0, 3, (m, n)) * (rng.random((m, n)) < 0.5)
    B, W = 0.1 + rng.random((r, m), np.float32), 0.1 + rng.random((r, n), np.float32)
    X, sparse = M / (B.T.astype(float) @ W), sp.csc_array(M)
    for products in (Double(M), Double(sparse), DenseSingle(M), SparseSingle(sparse)):
        real = float if isinstance(products, Double) else np.float32
        up, logs = products.quotients(B.astype(real), W.astype(real), True)
        np.testing.assert_allclose(products.times(B.astype(real)), B @ M, rtol=1e-5)
        np.testing.assert_allclose(up, B @ X, rtol=1e-5)
        assert logs == pytest.approx(xlogy(M, X).sum(), abs=1e-5 * M.sum())
