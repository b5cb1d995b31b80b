"""Loners and robust loners (Arora, Ge, Kannan and Moitra, as presented by Rohban). Points are rows."""

import warnings
from typing import Any

import numpy as np

from .._engine.arrays import Floats, Indices
from .._engine.threads import serial_blas
from .certificates import CROWDED, LONER, OPEN, certify, l1_distances
from .greedy import farthest_points
from .hull import hull_distance
from .rows import as_matrix, normalize_rows, squared_lengths
from .simplex import l1_weights

# The ball of copies is this many times the tolerance. Were the two equal, rows just outside
# the ball could bring their hull within the tolerance, and hide an anchor.
COPY_RADIUS = 100


def find_loners(M: Any, *, tol: float | None = None) -> Indices:
    """The sorted indices of the rows of M >= 0 that lie outside the hull of the rows that differ from them.

    Rows are normalized first, and zero rows are never loners. If M = AW with A separable and W
    simplicial, these are the anchors, copies included. "Outside" means farther than `tol` in ℓ1
    (1e-9, or 1e-6 for float32), and rows within 100 `tol` of each other are copies.
    """
    M, rounding = as_matrix(M, signed=False)
    tol = rounding if tol is None else tol
    if not 1e-12 <= tol <= 1e-3:
        raise ValueError(f"tol must be between 1e-12 and 1e-3; got {tol}")
    return hull_vertices(M, tol)


def find_robust_loners(M: Any, eps: float, alpha: float) -> Indices:
    """The sorted indices of the rows of M >= 0 farther than 2ε from the hull of the rows beyond 10ε/α + 2ε.

    Distances are ℓ1, between normalized rows. If each is within ε of a separable matrix whose W is
    α-robust, every anchor is a robust loner, and every robust loner is within 10ε/α + 3ε of a row of W.
    Warns unless 40ε/α + 12ε < α, without which the loners of different anchors may run together.
    """
    M, rounding = as_matrix(M, signed=False)
    if not 0 <= eps < np.inf:
        raise ValueError(f"eps must be finite and >= 0; got {eps}")
    if not 0 < alpha <= 2 + rounding:
        raise ValueError(f"alpha is an ℓ1 distance between normalized rows, so in (0, 2]; got {alpha}")
    if eps >= noise_limit(alpha):
        message = f"no guarantee: alpha={alpha:.3g} needs eps < {noise_limit(alpha):.3g}; got {eps:.3g}"
        warnings.warn(message, stacklevel=2)
    radius = max(ignored_radius(eps, alpha), COPY_RADIUS * rounding)
    return loners_beyond(M, radius, max(2 * eps + 1e-12, rounding))  # exactly 2ε is not a loner


def ignored_radius(eps: float, alpha: float) -> float:
    """Rohban's d."""
    return 10 * eps / alpha + 2 * eps


def noise_limit(alpha: float) -> float:
    """The ε at which 40ε/α + 12ε reaches α, and the guarantee ends."""
    return alpha**2 / (40 + 12 * alpha)


def loners_beyond(M: Floats, radius: float, threshold: float) -> Indices:
    """The normalized rows of M >= 0 farther than `threshold` from the hull of those beyond `radius`."""
    rows, _, verdicts = _tested(M, radius, threshold)
    return rows[verdicts == LONER]


def hull_vertices(M: Floats, tol: float) -> Indices:
    """The loners of M >= 0, with any corner so flat that rows just outside its ball of copies hide it."""
    radius = COPY_RADIUS * tol
    rows, points, verdicts = _tested(M, radius, tol)
    is_vertex, suspects = verdicts == LONER, np.flatnonzero(verdicts == CROWDED)
    if len(suspects) == 0:
        return rows[is_vertex]
    is_vertex[squared_lengths(points).argmax()] |= not is_vertex.any()  # the longest row is always one
    known = points[is_vertex]
    few = known[farthest_points(known, 256, tol=radius)]  # without their copies, these clear most suspects
    suspects = suspects[_outside(points[suspects], few) > 2 * radius]
    while len(suspects):  # the row farthest from the hull of the known vertices is one more
        distances = _outside(points[suspects], points[is_vertex])
        if distances.max() <= 2 * radius:
            break
        ties = points[suspects[distances >= distances.max() - 1e-12]]  # of a face, the longest is a corner
        is_vertex |= l1_distances(ties[[squared_lengths(ties).argmax()]], points)[0] <= radius
        suspects = suspects[(distances > 2 * radius) & ~is_vertex[suspects]]
    return rows[is_vertex]


def _outside(points: Floats, vertices: Floats) -> Floats:
    """Each row's ℓ1 distance to the hull of the vertices."""
    return np.abs(points - l1_weights(points, vertices) @ vertices).sum(axis=1)


def _tested(M: Floats, radius: float, threshold: float) -> tuple[Indices, Floats, Indices]:
    """The indices of the nonzero rows, those rows normalized, and the verdict on each."""
    rows = np.flatnonzero(M.any(axis=1))
    if len(rows) == 0:
        return rows, M[rows], rows
    points = normalize_rows(M if len(rows) == len(M) else M[rows])
    with serial_blas():
        verdicts = certify(points, float(radius), float(threshold))
    for j in np.flatnonzero(verdicts == OPEN):
        far = np.abs(points - points[j]).sum(axis=1) > radius
        verdicts[j] = LONER if hull_distance(points[j], points[far]) > threshold else CROWDED
    return rows, points, verdicts


def one_per_group(points: Floats, loners: Indices, reach: float) -> Indices:
    """Of each group of loners within `reach` of each other, the one farthest from the mean row."""
    outward = np.linalg.norm(points[loners] - points.mean(axis=0), axis=1)
    free, kept = loners[np.argsort(-outward.round(14), kind="stable")], []
    while len(free):
        kept.append(free[0])
        free = free[l1_distances(points[free[:1]], points[free])[0] > reach]
    return np.sort(np.array(kept, dtype=np.intp))
