"""Bounds from the picture in which M's columns, scaled to sum 1, lie inside the hull of A's columns."""

from collections.abc import Callable, Iterator
from itertools import count
from math import comb, inf

import numpy as np

from ..nesting import Nesting, matrix_to_nesting
from ..polygons import polygon_to_factors, smallest_polygon
from ..rational import exact, matmul
from .core import Core, Finding, Proof


def most_facets(r: int) -> int:
    """The most facets that a polytope with r vertices can have, by the upper bound theorem."""
    cyclic = (comb(r - (d + 1) // 2, d // 2) + comb(r - d // 2 - 1, (d - 1) // 2) for d in range(2, r))
    return max(cyclic, default=r)


def fewest_vertices(n_facets: int) -> int:
    return next(r for r in count() if most_facets(r) >= n_facets)


def segment(core: Core) -> tuple[np.ndarray, np.ndarray]:
    """Factors when the rank is at most 2: the scaled columns lie on a segment, whose ends form A."""
    M = core.M if core.tolerance else exact(core.M)
    sums = M.sum(axis=0)
    points = M / sums
    if core.rank < 2:
        return points.mean(axis=1, keepdims=True), sums[None]
    place = max(points, key=np.ptp)
    weight = (place - place.min()) / np.ptp(place)
    return points[:, [place.argmin(), place.argmax()]], np.array([1 - weight, weight]) * sums


def nested_polygons(core: Core, deadline: float = inf) -> Iterator[Finding]:
    """At rank 3, the plane of the columns cuts the hull of A in a polygon between P_in and P_out."""
    if core.tolerance:
        # A smaller P_in can only lower the count; the margin covers how far an error can tilt the plane.
        singular = np.linalg.svd(core.B, compute_uv=False)
        loose = _shrunken(core.B, core.tolerance * np.sqrt(core.B.size) * singular[0] / singular[2], np.min)
        tight = _shrunken(core.B, core.tolerance / 4, np.max)
    else:
        loose = tight = matrix_to_nesting(core.M)
    if loose is not None:
        polygon = smallest_polygon(loose, deadline=deadline)
        k = polygon.shape[1]
        r = fewest_vertices(k)
        cut = f"no polygon with fewer than {k} sides fits between the inner and outer polygons"
        yield Proof(r, cut + (f", and no polytope with under {r} vertices has {k} facets" if r < k else ""))
    if tight is not None:
        polygon = polygon if tight is loose else smallest_polygon(tight, deadline=deadline)
        yield from core.verified(*polygon_to_factors(tight, polygon / np.abs(polygon).max(axis=0)))


def _shrunken(B: np.ndarray, margin: float, which: Callable[..., float]) -> Nesting | None:
    """An exact nesting near B, with P_in pulled in so that the min or max rise of an entry is `margin`."""
    U, singular, V = np.linalg.svd(B, full_matrices=False)
    walls, points = U[:, :3] * singular[:3], V[:3]
    pull = margin / which(np.outer(B.sum(axis=1), B.sum(axis=0)))
    walls, points = exact(walls), exact(points + pull * np.outer(points.sum(axis=1), B.sum(axis=0)))
    return Nesting(walls, points) if (matmul(walls, points) > 0).all() else None


def facet_bound(core: Core) -> Proof:
    """A facet of P_in that lies in a wall of P_out is a facet of everything between them."""
    if not (core.zero | (core.low > 0)).all():  # some entry is neither clearly zero nor clearly positive
        return Proof(0, "")
    k, side = max(
        (sum(core.rank_of(M[:, on]) == core.rank - 1 for on in np.unique(zero, axis=0) if on.any()), side)
        for M, zero, side in [(core.M, core.zero, "columns"), (core.M.T, core.zero.T, "rows")]
    )
    r = fewest_vertices(k)
    return Proof(r, f"any polytope around the {side} has {k} facets or more, which takes {r} vertices")
