import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import nnls

from nmfcore.separable.mixtures import mixture_weights


def problem(seed, r, m, power):
    """Vertices that may repeat or outnumber the dimensions, and points inside, outside and on them."""
    rng = np.random.default_rng(seed)
    Z = rng.random((r, m))[rng.integers(r, size=r)] if seed % 3 == 0 else rng.random((r, m))
    X = np.vstack([rng.dirichlet(np.full(r, 0.3), 5) @ Z, rng.normal(size=(5, m)), Z, np.zeros(m)])
    return Z * 10.0**power, X * 10.0**power


problems = given(st.integers(0, 10**6), st.integers(1, 15), st.integers(1, 15), st.integers(-50, 50))


@problems
def test_nonnegative_weights_fit_as_well_as_scipys(seed, r, m, power):
    Z, X = problem(seed, r, m, power)
    C = mixture_weights(Z @ Z.T, X @ Z.T, convex=False)
    best = [nnls(Z.T / 10.0**power, x / 10.0**power)[1] for x in X]
    assert C.min() >= 0
    np.testing.assert_allclose(np.linalg.norm(X - C @ Z, axis=1) / 10.0**power, best, atol=1e-6)


@problems
def test_convex_weights_close_the_duality_gap(seed, r, m, power):
    Z, X = problem(seed, r, m, power)
    C = mixture_weights(Z @ Z.T, X @ Z.T, convex=True)
    gradient = (C @ Z - X) @ Z.T / 100.0**power
    assert C.min() >= 0
    np.testing.assert_allclose(C.sum(axis=1), 1)
    assert ((C * gradient).sum(axis=1) - gradient.min(axis=1)).max() < 1e-9
