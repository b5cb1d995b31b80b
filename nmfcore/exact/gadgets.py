"""Nested polygons between which only a chosen few triangles fit."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any

import numpy as np

from .nesting import Nesting
from .rational import Exact, exact


@dataclass(frozen=True, eq=False)
class Gadget:
    nesting: Nesting
    triangles: list[Exact]  # each (3, 3), with a homogeneous vertex in each column


def shrunken_square(a: Any) -> Nesting:
    """Sq(a): the square [-a, a]^2 inside [-1, 1]^2, for 0 < a <= 1. Its `matrix` holds 1 + a and 1 - a."""
    a = exact(a).item()
    if not 0 < a <= 1:
        raise ValueError(f"a must be in (0, 1]; got {a}")
    walls = [(1, 0, 1), (0, 1, 1), (-1, 0, 1), (0, -1, 1)]
    return Nesting(exact(walls), exact([(a, -a, 1), (a, a, 1), (-a, a, 1), (-a, -a, 1)]).T)


def variable_gadget() -> Gadget:
    """Vavasis' rhombus in the unit square. Triangle 0 stands for false and triangle 1 for true."""
    walls = [(1, 0, 0), (-1, 0, 1), (0, 1, 0), (0, -1, 1)]
    points = [(0, 2, 4), (4, 2, 4), (2, 1, 4), (2, 3, 4)]
    false, true = [(0, 0, 2), (0, 2, 2), (2, 1, 2)], [(2, 0, 2), (2, 2, 2), (0, 1, 2)]
    return Gadget(Nesting(exact(walls), exact(points).T), [exact(false).T, exact(true).T])


def sum_gadget(offsets: Sequence[Any]) -> Gadget:
    """A hexagon and a 3N-gon with N triangles between them, one for each t in `offsets`, 0 <= t <= 1/4.

    Triangle t is the orbit of `hexagon_point(t)`, and the inner polygon is the triangles' intersection.
    """
    ts = sorted(set(exact(offsets)))
    if not ts or ts[0] < 0 or ts[-1] > Fraction(1, 4):
        raise ValueError(f"offsets must be one or more numbers in [0, 1/4]; got {[str(t) for t in ts]}")
    corner = np.cross(triangle_side(ts[-1]), rotate(triangle_side(ts[0])))
    vertices = [9 * corner / corner.sum(), *(sides_meet(t, u) for t, u in pairwise(ts))]
    walls = exact(np.vstack([orbit([1, 0, 0]), orbit([-1, 2, 2])]))
    points = np.vstack([orbit(vertex) for vertex in vertices]).T
    return Gadget(Nesting(walls, points), [exact(orbit(hexagon_point(t))).T for t in exact(offsets)])


# These formulas take z3 unknowns as well as numbers, so that z3 can prove facts about every t at once.


def rotate(x: Any) -> Exact:
    """A third of a turn about (1, 1, 1)."""
    return np.roll(np.array(x, dtype=object), 1)


def orbit(x: Any) -> Exact:
    """x and its two rotations, as rows."""
    return np.array([x, rotate(x), rotate(rotate(x))], dtype=object)


def hexagon_point(t: Any) -> Exact:
    """The point t of the way along the hexagon's edge from (2, 1, 0) to (1, 2, 0)."""
    return np.array([2 - t, 1 + t, 0], dtype=object)


def triangle_side(t: Any) -> Exact:
    """The line from `hexagon_point(t)` to its rotation, positive inside triangle t."""
    return np.cross(hexagon_point(t), rotate(hexagon_point(t)))


def sides_meet(t: Any, u: Any) -> Exact:
    """Where `triangle_side` t meets side u. For t = u, where side t touches the envelope of all sides."""
    return np.array([(2 - t) * (2 - u), (1 + t) * (2 - u) + (1 + u) * (2 - t), (1 + t) * (1 + u)])
