from dataclasses import replace
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.optimize import nnls

from nmfcore.exact.examples import ledm
from nmfcore.exact.rational import is_factorization, pseudo_inverse
from nmfcore.exact.structure import decode, encode, first_solutions, simplex_maps, stabilize

A = [[0, 5, 0, 0, 1], [0, 3, 0, 1, 0], [0, 1, 1, 0, 0], [1, 0, 1, 0, 0], [3, 0, 0, 1, 0], [5, 0, 0, 0, 1]]
W = [[5, 3, 1, 0, 0, 0], [0, 0, 0, 1, 3, 5], [4, 1, 0, 0, 1, 4], [1, 0, 1, 1, 0, 1], [0, 1, 4, 4, 1, 0]]


def first_support(A, b):
    """Try every support in order, in floats."""
    for size in range(1, A.shape[1] + 1):
        for support in combinations(range(A.shape[1]), size):
            if nnls(A[:, support].astype(float), b.astype(float))[1] < 1e-9:
                return list(support)


def test_the_distance_matrix_in_forty_numbers():
    form = encode(A, W)
    assert form.rows == form.columns == [0, 1, 2, 3]
    assert form.X.size + form.Y.size == 40
    assert [factor.tolist() for factor in decode(ledm(6), form)] == [A, W]
    assert (pseudo_inverse(A) @ ledm(6)).min() == Fraction(-29, 37)


@given(st.integers(0, 10**6))
def test_stabilizing_keeps_the_product_and_decoding_returns_the_stable_pair(seed):
    rng = np.random.default_rng(seed)
    A, W = rng.integers(0, 3, (6, 3)) @ rng.integers(0, 3, (3, 5)), rng.integers(0, 3, (5, 6))
    M = A @ W
    assume(M.any())
    A, W = stabilize(A, W)
    assert is_factorization(M, A, W)
    for left, right, product in [(A, W, M), (W.T, A.T, M.T)]:
        for w, b in zip(right.T, product.T, strict=True):
            assert np.flatnonzero(w).tolist() == (first_support(left, b) if b.any() else [])
    again_A, again_W = decode(M, encode(A, W))
    assert np.array_equal(again_A, A) and np.array_equal(again_W, W)


def test_a_wrong_form_is_rejected():
    form = encode(A, W)
    for X in [2 * form.X, -form.X, 0 * form.X]:
        assert decode(ledm(6), replace(form, X=X)) is None
    assert first_solutions([[1, 1], [0, 1]], [[0], [1]]) is None


def test_refusals():
    with pytest.raises(ValueError, match="stabilize"):
        encode([[1, 1]], [[1], [1]])
    with pytest.raises(ValueError, match="2000 column subsets"):
        simplex_maps(np.ones((10, 20)))
    with pytest.raises(ValueError, match="as many columns"):
        stabilize([[1, 1]], [[1]])
    with pytest.raises(ValueError, match="W must be nonnegative"):
        stabilize([[1]], [[-1]])
