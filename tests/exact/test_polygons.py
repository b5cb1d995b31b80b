from fractions import Fraction
from time import monotonic

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from nmfcore.exact import polygons
from nmfcore.exact.examples import disguise, ledm
from nmfcore.exact.gadgets import shrunken_square
from nmfcore.exact.nesting import Nesting, homogeneous, matrix_to_nesting
from nmfcore.exact.rational import exact, is_factorization, matmul, rank
from nmfcore.exact.systems import decide, simplex_system

seeds = st.integers(0, 10**6)


def fewest_vertices(M):
    """The size of the smallest nested polygon, whose factors are checked on the way."""
    nesting = matrix_to_nesting(M)
    A, W = polygons.polygon_to_factors(nesting, polygons.smallest_polygon(nesting))
    assert is_factorization(M, A, W)
    return len(W)


def grid_instance(seed, n, reach):
    """Grid points, and walls that touch them or stand a little way off."""
    rng = np.random.default_rng(seed)
    points = rng.integers(-reach, reach + 1, (n, 2))
    normals = np.vstack([[(1, 0), (0, 1), (-1, 0), (0, -1)], rng.integers(-3, 4, (n - 4, 2))])
    heights = normals @ points.T
    return heights.max(axis=1, keepdims=True) + rng.integers(0, 3, (n, 1)) - heights


@pytest.mark.parametrize(("a", "k"), [("2/5", 3), ("41/100", 3), ("21/50", 4), ("1/2", 4), (1, 4)])
def test_shrunken_squares(a, k):
    assert fewest_vertices(shrunken_square(a).matrix) == k


def test_the_threshold_is_root_two_minus_one_to_thirty_digits():
    a = Fraction(2, 5)
    for _ in range(40):  # its convergents fall on alternate sides
        a = 1 / (2 + a)
        assert fewest_vertices(shrunken_square(a).matrix) == (3 if (a + 1) ** 2 < 2 else 4)


@pytest.mark.parametrize("n", [6, 8, 12, 16, 32])
def test_distance_matrices_need_every_vertex(n):
    assert fewest_vertices(ledm(n)) == fewest_vertices(disguise(ledm(n))) == n


def test_agreement_with_z3_on_grid_instances():
    # z3 stalls on about one such matrix in eight, but on none of this stretch.
    matrices = [M for seed in range(14, 38) if rank(M := grid_instance(seed, 4 + seed % 2, 3)) == 3]
    verdicts = [decide(simplex_system(M), time_limit=120).verdict for M in matrices]
    assert verdicts == ["sat" if fewest_vertices(M) == 3 else "unsat" for M in matrices]
    assert min(verdicts.count("sat"), verdicts.count("unsat")) >= 3


@given(seeds, st.integers(3, 7))
def test_a_planted_polygon_with_no_room_to_move_is_found(seed, k):
    # P_in has a point on each side of the polygon, and P_out a wall through each of its vertices.
    rng = np.random.default_rng(seed)
    t = exact(np.sort(rng.choice(40, k, replace=False)))
    vertices = np.array([t, t**2, t**0])
    sides = np.cross(vertices.T, np.roll(vertices.T, -1, axis=0))
    a, b, c, d = rng.integers(1, 9, (4, k))
    points = a * vertices + b * np.roll(vertices, -1, axis=1)
    walls = (c * sides.T + d * np.roll(sides.T, 1, axis=1)).T
    assert fewest_vertices(matmul(walls, points)) <= k


@given(seeds)
def test_the_answer_depends_on_the_polygons_alone(seed):
    M = grid_instance(seed, 12, 9)
    assume(rank(M) == 3)
    padded = np.pad(np.vstack([M, M[:2]]), 1)
    assert fewest_vertices(M) == fewest_vertices(M.T) == fewest_vertices(disguise(padded, seed))


@pytest.mark.parametrize("k", [3, 4, 5])
def test_just_past_the_threshold_no_sampled_start_closes(k):
    angles = (np.arange(8) + 0.8 * np.random.default_rng(k).random((2, 8))) * np.pi / 4
    inner, normals = exact(np.round(30 * np.stack([np.cos(angles), np.sin(angles)], axis=-1))) / 30
    fits, fails = Fraction(0), -1 / (normals @ inner.T).min()

    def scaled(size):
        return Nesting(homogeneous(normals).T, homogeneous(size * inner))

    for _ in range(12):
        size = (fits + fails) / 2
        fits, fails = (fits, size) if polygons.nested_polygon(scaled(size), k) is None else (size, fails)
    corners = polygons.outlines(scaled(fails))[1].T
    corners = corners / corners[:, -1:]
    starts = [i * corners[j - 1] + (30 - i) * corners[j] for j in range(len(corners)) for i in range(30)]
    assert not any(polygons.greedy_path(scaled(fails), start, k)[1] for start in starts)
    assert any(polygons.greedy_path(scaled(fits * Fraction(99, 100)), start, k)[1] for start in starts)


def test_long_fractions():
    rng = np.random.default_rng(0)
    angles = np.arange(30) * np.pi / 15
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    # Between circles, a k-gon fits when the ratio of the radii is at most cos(pi / k).
    for ratio, k in [(0.49, 3), (0.52, 4), (0.89, 7)]:
        M = Nesting(homogeneous(circle).T, homogeneous(ratio * circle)).matrix
        assert fewest_vertices(M * exact(rng.random((30, 1))) / exact(rng.random(30))) == k


def test_a_path_closes_from_some_starts_only():
    square = shrunken_square("41/100")
    path, closes = polygons.greedy_path(square, [0, -1, 1], 3)
    assert closes and path.shape == (3, 4)
    assert (matmul(square.walls, path).min(axis=0) == 0).all()
    assert not polygons.greedy_path(square, [-7, -10, 10], 3)[1]


def test_refusals():
    square = shrunken_square("1/2")
    assert polygons.nested_polygon(square, 2) is None
    with pytest.raises(TimeoutError):
        polygons.smallest_polygon(square, deadline=monotonic() - 1)
    with pytest.raises(ValueError, match="rank 3; got rank 4"):
        polygons.smallest_polygon(matrix_to_nesting(np.eye(4)))
    with pytest.raises(ValueError, match="boundary"):
        polygons.greedy_path(square, [0, 0, 1], 3)
