from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nmfcore.exact import rational
from nmfcore.exact.rational import exact, matmul


@given(st.integers(0, 10**6), st.integers(1, 4))
def test_rank_bases_and_pseudo_inverse_agree_with_floats(seed, r):
    rng = np.random.default_rng(seed)
    A = rng.integers(1, 5, (6, r)) @ rng.integers(1, 5, (r, 5))
    rank = np.linalg.matrix_rank(A)
    block = A[np.ix_(rational.row_basis(A), rational.column_basis(A))]
    assert block.shape == (rank, rank) and rational.rank(A) == rank
    assert rational.det(block) == round(np.linalg.det(block)) != 0
    assert np.array_equal(rational.inverse(block) @ block, np.eye(rank))
    assert np.allclose(rational.pseudo_inverse(A).astype(float), np.linalg.pinv(A, rcond=1e-10))


def test_conversion_loses_nothing():
    assert exact([["2/5", 0.25, True, np.float32(0.5)]]).tolist() == [[Fraction(2, 5), 0.25, 1, 0.5]]
    assert exact(0.1).item() != Fraction(1, 10)
    big = exact([[np.int64(2**62)]])
    assert (big * big).item() == matmul(big, big).item() == 2**124


def test_a_factorization_must_be_exact_and_nonnegative():
    assert rational.is_factorization([[1]], [["1/3"]], [[3]])
    assert not rational.is_factorization([[1]], [[1 / 3]], [[3]])
    assert not rational.is_factorization([[1]], [[-1]], [[-1]])
    assert not rational.is_factorization([[1, 1]], [[1]], [[1]])


@pytest.mark.parametrize(
    ("A", "B", "cause"),
    [
        ([[1, 2], [2, 4]], [[1], [2]], "dependent"),
        ([[1, 2], [2, 4]], [[1], [0]], "dependent"),
        ([[1, 2]], [[1]], "dependent"),
        ([[1], [1]], [[1], [2]], "outside the span"),
    ],
)
def test_solve_refuses_without_one_solution(A, B, cause):
    with pytest.raises(ValueError, match=cause):
        rational.solve(A, B)


@pytest.mark.parametrize(
    ("M", "cause"),
    [
        ([[1, -1]], "negative"),
        ([[np.nan]], "finite"),
        ([[np.inf]], "finite"),
        ([[1j]], "real"),
        ([[1], [1, 2]], "equal length"),
        ([[]], "at least one entry"),
        ([1, 2], "matrix"),
        ([[0, 0]], "all zero"),
    ],
)
def test_bad_matrices_are_named(M, cause):
    with pytest.raises(ValueError, match=cause):
        rational.nonnegative_matrix(M)
