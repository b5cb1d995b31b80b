import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from nmfcore.exact import nesting as geometry
from nmfcore.exact.rational import exact, is_factorization, rank

SQUARE = [(1, 0), (0, 1), (-1, 0), (0, -1)]


@given(st.integers(0, 10**6), st.integers(1, 5))
def test_a_planted_factorization_is_a_simplex_and_comes_back(seed, r):
    rng = np.random.default_rng(seed)
    A, W = rng.integers(0, 4, (7, r)), rng.integers(0, 4, (r, 8))
    assume(rank(A @ W) == r)
    nesting = geometry.matrix_to_nesting(A @ W)
    assert np.array_equal(nesting.matrix, A @ W)
    vertices = geometry.factors_to_simplex(nesting, A)
    assert (vertices[-1] > 0).all()
    again_A, again_W = geometry.simplex_to_factors(nesting, vertices)
    assert np.array_equal(again_A, A) and np.array_equal(again_W, W)


def test_polytopes_give_slacks_and_a_triangle_gives_barycentric_weights():
    nesting = geometry.polytopes_to_nesting([(0, 0), (1, 0), (0, 1)], SQUARE, [2, 2, 2, 2])
    assert nesting.matrix.tolist() == [[2, 1, 2], [2, 2, 1], [2, 3, 2], [2, 2, 3]]
    triangle = [[-1, -1], [2, 0], [0, 2]]
    A, W = geometry.simplex_to_factors(nesting, geometry.homogeneous(triangle))
    assert is_factorization(nesting.matrix, A, W)
    assert np.array_equal(W[:, 0], exact(["1/2", "1/4", "1/4"]))
    assert geometry.affine(geometry.factors_to_simplex(nesting, A * [2, 3, 5])).tolist() == triangle


@pytest.mark.parametrize(
    ("points", "normals", "cause"),
    [
        ([(0, 0), (1, 1), (-1, -1)], SQUARE, "full-dimensional"),
        ([(0, 0), (3, 0), (0, 1)], SQUARE, "inside"),
        ([(0, 0), (1, 0), (0, 1)], SQUARE[:3], "bounded"),
        ([(0, 0), (1, 0), (0, 1)], SQUARE[::2], "bounded"),
        ([(0, 0, 0)], SQUARE, "shapes"),
    ],
)
def test_bad_polytopes_are_named(points, normals, cause):
    with pytest.raises(ValueError, match=cause):
        geometry.polytopes_to_nesting(points, normals, [2] * len(normals))
