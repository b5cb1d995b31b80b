import numpy as np
import pytest

from nmfcore.exact.examples import H6
from nmfcore.local.hals import hals


def test_a_sweep_matches_the_formula():
    rng = np.random.default_rng(0)
    M, A, W = rng.random((5, 7)), rng.random((5, 3)), rng.random((3, 7))
    B, X = A.copy(), W.copy()
    for data, left, right in [(M, B, X), (M.T, X.T, B.T)]:
        for k, column in enumerate(left.T):
            right[k] = np.maximum(1e-16, right[k] + column @ (data - left @ right) / (column @ column))
    assert hals(M, A, W, 1) == pytest.approx(np.sum((M - B @ X) ** 2))
    np.testing.assert_allclose(A @ W, B @ X)


def test_most_starts_miss_the_hexagons_factorization():
    rng = np.random.default_rng(0)
    errors = np.array([hals(H6 * 1.0, rng.random((6, 5)), rng.random((5, 6)), 3000) for _ in range(200)])
    assert np.mean(errors > 0.24) > 0.8
    assert 0 < np.mean(errors < 1e-20) < 0.15


def test_a_term_that_falls_to_the_floor_recovers_fully():
    rng = np.random.default_rng(0)
    M = np.vstack([np.eye(4), rng.random((8, 4))]) @ np.hstack([np.eye(4), rng.random((4, 8))])
    for _ in range(10):  # so large a start sends the first rows of W to the floor
        assert hals(M, 5 * rng.random((12, 4)), 5 * rng.random((4, 12)), 2000) < 1e-20
