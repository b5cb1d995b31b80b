from fractions import Fraction

import numpy as np
import pytest
import z3

from nmfcore.exact import gadgets
from nmfcore.exact.gadgets import hexagon_point, orbit, rotate, sides_meet, triangle_side
from nmfcore.exact.polygons import closing_polygons, greedy_path, outlines
from nmfcore.exact.rational import exact
from nmfcore.exact.systems import check

QUARTER = Fraction(1, 4)


def shapes(polygons):
    return {frozenset(tuple(vertex / vertex.sum()) for vertex in polygon.T) for polygon in polygons}


def assert_only_its_triangles_fit(gadget):
    assert shapes(closing_polygons(gadget.nesting, 3)) == shapes(gadget.triangles)
    # A start a hair away from a triangle's vertex fails, so no triangle belongs to a continuous family.
    corners = outlines(gadget.nesting)[1].T
    for triangle in gadget.triangles:
        vertex = triangle[:, 0]
        for corner in corners:
            start = 10**9 * vertex + corner
            if min(gadget.nesting.walls @ start) == 0 and np.cross(start, vertex).any():
                assert not greedy_path(gadget.nesting, start, 3)[1]


def test_the_variable_gadget():
    gadget = gadgets.variable_gadget()
    assert gadget.nesting.matrix.tolist() == [[0, 4, 2, 2], [4, 0, 2, 2], [2, 2, 1, 3], [2, 2, 3, 1]]
    assert_only_its_triangles_fit(gadget)


@pytest.mark.parametrize("seed", range(25))
def test_random_sum_gadgets(seed):
    N = 1 + seed % 5
    gadget = gadgets.sum_gadget(exact(np.random.default_rng(seed).choice(26, N, replace=False)) / 100)
    assert len(shapes(gadget.triangles)) == N
    assert outlines(gadget.nesting)[0].shape == (3, 3 * N)
    assert_only_its_triangles_fit(gadget)


def test_known_coordinates():
    points = gadgets.sum_gadget([0, "1/8", "1/4"]).nesting.points
    known = exact([[30, 33, 9], [105, 138, 45], [7, 82, 55]]) / [[8], [32], [16]]
    assert set(map(tuple, points.T)) == {tuple(x) for point in known for x in orbit(point)}
    signs = np.array([[1, 1, -1, -1], [-1, 1, 1, -1], [-1, -1, 1, 1], [1, -1, -1, 1]])
    assert np.array_equal(gadgets.shrunken_square("1/4").matrix, 1 + signs / 4)


def test_z3_proves_the_chord_claims_for_every_parameter():
    t, u = z3.Reals("t u")
    allowed = [t >= 0, t <= QUARTER, u >= 0, u <= QUARTER]

    def impossible(*constraints):
        return check(list(constraints), time_limit=60)[0] == "unsat"

    own, *others = orbit(triangle_side(u)) @ sides_meet(t, t)
    assert impossible(own != 9 * (t - u) ** 2)
    assert impossible(*allowed, z3.Or([slack <= 0 for slack in others]))

    corner = np.cross(triangle_side(QUARTER), rotate(triangle_side(0)))
    guards = np.vstack([orbit(sides_meet(0, 0)), orbit(sides_meet(QUARTER, QUARTER)), orbit(corner)])
    assert impossible(*allowed, z3.Or([slack < 0 for slack in guards @ triangle_side(t)]))
    next_edge = np.array([1 - t, 2, t])  # with the rest of the first edge, a third of the boundary
    for x, where in [(hexagon_point(t), [t > QUARTER, t <= 1]), (next_edge, [t >= 0, t < 1])]:
        uncut = [slack >= 0 for slack in guards @ np.cross(x, rotate(x))]
        assert impossible(*where, *uncut)
        assert check(uncut, time_limit=60)[0] == "sat"


@pytest.mark.parametrize("offsets", [[], ["1/3"], [-1, 0]])
def test_offsets_must_be_in_range(offsets):
    with pytest.raises(ValueError, match="1/4"):
        gadgets.sum_gadget(offsets)


def test_the_inner_square_must_be_inside():
    with pytest.raises(ValueError, match=r"\(0, 1\]"):
        gadgets.shrunken_square(2)
