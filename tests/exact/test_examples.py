import numpy as np
import pytest

from nmfcore.exact import examples as ex


@pytest.mark.parametrize(
    ("M", "shape", "rank", "facet_sizes"),
    [
        (ex.S4, (4, 4), 3, {2}),
        (ex.H6, (6, 6), 3, {2}),
        (ex.ngon(7), (7, 7), 3, {2}),
        (ex.cube(), (6, 8), 4, {4}),
        (ex.dodecahedron(), (12, 20), 4, {5}),
        (ex.icosidodecahedron(), (32, 30), 4, {3, 5}),
        (ex.cell24(), (24, 24), 5, {6}),
    ],
)
def test_slack_matrices_have_their_polytopes_faces(M, shape, rank, facet_sizes):
    assert (M.shape, np.linalg.matrix_rank(M), M.min()) == (shape, rank, 0)
    assert set((M == 0).sum(axis=1)) == facet_sizes


def test_polygon_matches_its_closed_form():
    i, j = np.indices((9, 9))
    assert np.allclose(ex.ngon(9), np.cos(np.pi / 9) - np.cos((2 * i + 1 - 2 * j) * np.pi / 9))


@pytest.mark.parametrize(("n", "rank"), [(4, 9), (5, 18), (6, 27)])
def test_unique_disjointness(n, rank):
    M, subsets = ex.udisj(n), np.arange(2**n)
    shared = np.bitwise_count(subsets[:, None] & subsets)
    assert (M[shared == 0] > 0).all()
    assert (M[shared == 1] == 0).all()
    assert np.linalg.matrix_rank(M) == rank
