import numpy as np
import pytest
import scipy.linalg
from hypothesis import given
from hypothesis import strategies as st

from nmfcore.separable.greedy import clean_up, farthest_points

seeds = st.integers(0, 10**6)


@given(seeds, st.integers(1, 10))
def test_it_is_pivoted_qr(seed, r):
    points = np.random.default_rng(seed).normal(size=(30, 10)) * np.logspace(0, -7, 10)
    pivots = scipy.linalg.qr(points.T, pivoting=True)[2]
    assert farthest_points(points, r).tolist() == pivots[:r].tolist()


@given(seeds, st.integers(1, 8), st.booleans())
def test_it_finds_planted_vertices_and_stops_there(seed, r, affine):
    rng = np.random.default_rng(seed)
    vertices = rng.random((r, 12))
    points = np.vstack([vertices, vertices, rng.dirichlet(np.ones(r), 40) @ vertices])
    found = farthest_points(points, r + 3, affine=affine)
    assert len(found) == r
    np.testing.assert_allclose(np.sort(points[found, 0]), np.sort(vertices[:, 0]))


def test_the_affine_search_finds_three_corners_in_the_plane():
    points = np.array([[2, 2], [1, 1], [5, 1], [1, 4.0]])
    assert farthest_points(points, 3, affine=True).tolist() == [2, 3, 1]
    assert len(farthest_points(points, 3)) == 2


@given(seeds, st.integers(2, 6))
def test_clean_up_never_lowers_the_volume(seed, r):
    points = np.random.default_rng(seed).normal(size=(40, 8))

    def volume(vertices):
        edges = points[vertices[1:]] - points[vertices[0]]
        return np.linalg.det(edges @ edges.T)

    greedy = farthest_points(points, r, affine=True)
    assert volume(clean_up(points, greedy)) >= volume(greedy) * (1 - 1e-12)
    start = np.argsort(np.linalg.norm(points, axis=1))[:r]  # the innermost rows
    assert volume(clean_up(points, start)) > 1.5 * volume(start)


@pytest.mark.parametrize("rank", [100, 150])
def test_a_long_search_over_leading_rows_is_still_pivoted_qr(rank):
    rng = np.random.default_rng(0)
    points = rng.normal(size=(1500, rank)) * np.logspace(0, -5, rank) @ rng.normal(size=(rank, 160))
    pivots = scipy.linalg.qr(points.T, mode="r", pivoting=True)[1]
    assert farthest_points(points, 160).tolist() == pivots[:rank].tolist()
