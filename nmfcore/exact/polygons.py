"""The polygon with the fewest vertices between two nested convex polygons, in exact arithmetic.

Points and lines are triples of integers. The cross product joins two points or meets two lines, and
line . point is positive on the line's left. Polygons are returned as homogeneous columns, (3, k).
A `deadline` is a reading of `time.monotonic()`; past it, a search raises TimeoutError.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from math import inf, lcm
from time import monotonic
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq, fmpz

from .nesting import Nesting
from .rational import Exact, exact, matmul

Triple = tuple[fmpz, ...]


class _Step(NamedTuple):
    start: Triple  # on the boundary of P_out
    pivot: Triple  # the vertex of P_in that the chord grazes
    chord: Triple
    wall: Triple  # the wall where the chord ends


def nested_polygon(nesting: Nesting, k: int, *, deadline: float = inf) -> Exact | None:
    """A polygon with at most k vertices between P_in and P_out, or None as a proof that there is none."""
    return next(closing_polygons(nesting, k, deadline=deadline), None)


def smallest_polygon(nesting: Nesting, *, deadline: float = inf) -> Exact:
    """A nested polygon with the fewest vertices."""
    ring = _Ring(nesting, deadline)
    best = _columns(ring.lap(ring.corners[0], len(ring.corners) + 1))
    # Any greedy lap is at most one vertex over the minimum, so one more decision settles it.
    smaller = nested_polygon(nesting, best.shape[1] - 1, deadline=deadline)
    return best if smaller is None else smaller


def closing_polygons(nesting: Nesting, k: int, *, deadline: float = inf) -> Iterator[Exact]:
    """The distinct greedy laps that close within k steps, among finitely many starts that cannot all miss.

    If only finitely many k-gons are nested, these are all of them.
    """
    ring, seen = _Ring(nesting, deadline), set()
    mirror = _Ring(Nesting(nesting.walls[:, ::-1], nesting.points[::-1]), deadline)
    for start in _starts(ring, mirror, min(k, len(ring.corners))) if k >= 3 else ():
        vertices = ring.lap(start, k)
        if vertices and frozenset(vertices) not in seen:
            seen.add(frozenset(vertices))
            yield _columns(vertices)


def greedy_path(nesting: Nesting, start: Any, k: int) -> tuple[Exact, bool]:
    """The k + 1 points of k greedy steps from `start`, and whether the steps get all the way round.

    `start` is a homogeneous point on the boundary of P_out. Each step grazes P_in, keeping it on the left.
    """
    ring, point = _Ring(nesting), _integers(exact(start))
    if not any(point) or min(_dot(wall, point) for wall in ring.walls) != 0:
        raise ValueError("start must lie on the boundary of P_out")
    return _columns([step.start for step in islice(ring.walk(point), k + 1)]), bool(ring.lap(point, k))


def outlines(nesting: Nesting) -> tuple[Exact, Exact]:
    """The vertices of P_in and of P_out, counterclockwise."""
    ring = _Ring(nesting)
    return _columns(ring.pivots), _columns(ring.corners)


def polygon_to_factors(nesting: Nesting, polygon: Exact) -> tuple[Exact, Exact]:
    """A, W >= 0 with A W = nesting.matrix, from a nested counterclockwise polygon: one term per vertex."""
    vertices = [[fmpq(x.numerator, x.denominator) for x in column] for column in exact(polygon).T]
    spokes = [_cross(vertices[0], vertex) for vertex in vertices]
    W = np.zeros((len(vertices), nesting.points.shape[1]), dtype=object)
    for j, column in enumerate(nesting.points.T):
        point = [fmpq(x.numerator, x.denominator) for x in column]
        # The spokes from vertex 0 cut the polygon into triangles; Cramer's rule gives the weights in one.
        i = next((i for i in range(1, len(vertices) - 2) if _dot(spokes[i + 1], point) <= 0), len(W) - 2)
        sides = _cross(vertices[i], vertices[i + 1]), _cross(vertices[i + 1], vertices[0]), spokes[i]
        W[[0, i, i + 1], j] = [_dot(side, point) / _dot(spokes[i], vertices[i + 1]) for side in sides]
    return matmul(nesting.walls, polygon), exact(W)


class _Ring:
    """The region between the polygons. Wall j runs from corner j, at position j, to corner j + 1."""

    def __init__(self, nesting: Nesting, deadline: float = inf) -> None:
        if len(nesting.points) != 3:
            raise ValueError(f"nested polygons need a matrix of rank 3; got rank {len(nesting.points)}")
        walls = [_integers(wall) for wall in nesting.walls if wall.any()]
        points = [_integers(point) for point in nesting.points.T if point.any()]
        self.deadline = deadline
        self.walls, self.pivots = _hull(walls, points), _hull(points, walls)
        self.corners = [_reduced(_cross(self.walls[j - 1], wall)) for j, wall in enumerate(self.walls)]
        self.sides = [_reduced(_cross(self.pivots[i - 1], pivot)) for i, pivot in enumerate(self.pivots)]

    def walk(self, point: Triple) -> Iterator[_Step]:
        """Greedy steps without end. The pivot and the wall only move forward, so a lap costs O(m + n)."""
        i = j = 0
        while monotonic() <= self.deadline:
            i = _last_before_rise(self.sides, point, i)
            chord = _cross(point, self.pivots[i])
            j = _last_before_rise(self.corners, chord, j)
            yield _Step(point, self.pivots[i], chord, self.walls[j])
            point = _cross(chord, self.walls[j])
        raise TimeoutError("the nested-polygon search ran out of time")

    def lap(self, start: Triple, k: int) -> list[Triple]:
        """The vertices of the walk from `start` if it closes within k steps, and otherwise none."""
        vertices = []
        for step in islice(self.walk(start), k):
            vertices.append(step.start)
            if len(vertices) > 2 and _dot(step.chord, start) <= 0:
                return [_reduced(vertex) for vertex in vertices]
        return []

    def position(self, point: Triple) -> fmpq:
        slack = [_dot(wall, point) for wall in self.walls]
        j = max(range(len(slack)), key=lambda j: (slack[j] == 0, slack[j - 1] == 0))
        after = (j + 1) % len(slack)
        ahead = slack[j - 1] * _dot(self.walls[after], self.corners[j])
        behind = slack[after] * _dot(self.walls[j - 1], self.corners[after])
        return j + fmpq(ahead, ahead + behind)

    def point(self, position: fmpq) -> Triple:
        j = int(position.floor())
        return _between(self.corners[j], self.corners[(j + 1) % len(self.corners)], position - j)


def _starts(ring: _Ring, mirror: _Ring, k: int) -> Iterator[Triple]:
    """Boundary points such that, if any start closes within k steps, one of these does."""
    yield from ring.corners  # not needed, but their laps have the shortest fractions
    # If a start closes, so do its successors, and one of them lands on the arc of any one step.
    first, second = islice(ring.walk(ring.corners[0]), 2)
    marks = {fmpq(0), ring.position(second.start)}
    # A step changes its wall at a corner, and its pivot where it runs along a side of P_in.
    exits = [_cross(side, ring.walls[_last_before_rise(ring.corners, side, 0)]) for side in ring.sides]
    for event in ring.corners + exits:
        for step in islice(mirror.walk(event[::-1]), k + 1):  # backward is forward in a mirror
            if _dot(first.chord, step.start[::-1]) <= 0:
                marks.add(ring.position(step.start[::-1]))
    ends = [ring.point(mark) for mark in sorted(marks)]
    yield from ends
    for u, v in pairwise(ends):
        if (s := _best_fraction(ring, u, v, k)) is not None:
            yield _between(u, v, s)


def _best_fraction(ring: _Ring, u: Triple, v: Triple, k: int) -> fmpq | None:
    """The s in (0, 1), if any, at which the gap left by k steps from (1 - s) u + s v is stationary.

    Between neighbouring marks every start meets the same pivots and walls, so the gap is a quadratic.
    """
    *steps, last = islice(ring.walk(_between(u, v, fmpq(1, 2))), k)
    a, b = u, v
    for step in steps:
        a, b = (_cross(_cross(end, step.pivot), step.wall) for end in (a, b))
    a, b = _cross(a, last.pivot), _cross(b, last.pivot)
    at_u, mixed, at_v = _dot(a, u), _dot(a, v) + _dot(b, u), _dot(b, v)
    descent, curvature = 2 * at_u - mixed, 2 * (at_u - mixed + at_v)
    return fmpq(descent, curvature) if 0 < descent < curvature else None


def _last_before_rise(cycle: list[Triple], other: Triple, i: int) -> int:
    """The one index with cycle[i] . other <= 0 < cycle[i + 1] . other, looked for from i onward."""
    was_positive = _dot(cycle[i], other) > 0
    while True:
        after = (i + 1) % len(cycle)
        is_positive = _dot(cycle[after], other) > 0
        if is_positive and not was_positive:
            return i
        i, was_positive = after, is_positive


def _hull(rays: list[Triple], duals: list[Triple]) -> list[Triple]:
    """The extreme rays, counterclockwise, by the monotone chain. The sum of `duals` is positive on all."""
    height = [sum(column) for column in zip(*duals, strict=True)]
    ordered = sorted(set(rays), key=lambda ray: [fmpq(x, _dot(height, ray)) for x in ray])
    hull: list[Triple] = []
    for sweep in ordered, ordered[::-1]:
        chain: list[Triple] = []
        for ray in sweep:
            while len(chain) > 1 and _dot(_cross(chain[-2], chain[-1]), ray) <= 0:
                chain.pop()
            chain.append(ray)
        hull += chain[:-1]
    return hull


def _cross(a: Sequence[Any], b: Sequence[Any]) -> tuple[Any, ...]:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def _dot(a: Sequence[Any], b: Sequence[Any]) -> Any:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def _between(u: Triple, v: Triple, s: fmpq) -> Triple:
    return tuple((s.q - s.p) * x + s.p * y for x, y in zip(u, v, strict=True))


def _reduced(ray: Triple) -> Triple:
    divisor = ray[0].gcd(ray[1]).gcd(ray[2]) or 1
    return tuple(x // divisor for x in ray)


def _integers(ray: Exact) -> Triple:
    scale = lcm(*(x.denominator for x in ray))
    return _reduced(tuple(fmpz(x.numerator * (scale // x.denominator)) for x in ray))


def _columns(rays: list[Triple]) -> Exact:
    return exact(rays).T
