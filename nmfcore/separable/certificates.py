"""Is a point farther than a threshold from the hull of the points outside its ball? Two proofs answer.

No, if some mixture of those points is within the threshold. Yes, if some y with entries in [-1, 1]
has y·(p - x) above the threshold for each of them, since y·v <= ||v||_1.
"""

import numpy as np

from .._engine.arrays import Flags, Floats, Indices
from .._engine.kernels import compiled
from .._engine.threads import thread_map
from .greedy import farthest_points
from .mixtures import mixture_weights
from .rows import squared_lengths
from .simplex import closest_mixture

# CROWDED is INSIDE thanks to rows nearby, which may be all that hides a flat corner.
INSIDE, LONER, OPEN, CROWDED = range(4)
_NEARBY = 0.02

_MAX_CORNERS, _MAX_ROUNDS, _NEWCOMERS = 256, 100, 24


def certify(points: Floats, radius: float, threshold: float) -> Indices:
    """INSIDE, CROWDED or LONER for each row that has a proof, and OPEN for the others."""
    m, n = points.shape
    corners, rank = _corners(points, threshold)
    weights, residuals, fits = _fit(points, points[corners], rank, threshold)
    used, near = weights > 0, l1_distances(points, points[corners]) <= radius
    verdicts = np.where(fits & ~(used & near).any(axis=1), INSIDE, OPEN)

    def settle(rows: Indices) -> None:
        """Column generation: solve each row's LP on a few members, and try its dual on all the points."""
        members = np.full((len(rows), max(min(m, n + 1), len(corners)) + _NEWCOMERS), -1)
        members[:, : len(corners)] = np.where(used[rows] & ~near[rows], corners, -1)
        normals = np.where(fits[rows, None], centre - points[rows], residuals[rows])
        normals /= np.abs(normals).max(axis=1, keepdims=True) + 1e-300
        for _ in range(_MAX_ROUNDS):
            _improve(points, rows, normals @ points.T, radius, threshold, members, normals, verdicts)
            left = verdicts[rows] == OPEN
            if not left.any():
                break
            rows, members, normals = rows[left], members[left], normals[left]

    hard, centre = np.flatnonzero(verdicts == OPEN), points.mean(axis=0)
    list(thread_map(settle, [hard[start : start + 64] for start in range(0, len(hard), 64)]))
    return verdicts


def _corners(points: Floats, threshold: float) -> tuple[Indices, int]:
    """Rows whose hull probably holds most others, and the rank of the rows above the noise."""
    noise = min(0.1, 2 * threshold / np.sqrt(points.shape[1] * squared_lengths(points).max()))
    corners = farthest_points(points, 4 * _MAX_CORNERS, tol=noise)
    if len(corners) == min(*points.shape, 4 * _MAX_CORNERS):  # no low rank to find, so more would not pay
        corners = corners[:_MAX_CORNERS]
    rank, probe = len(corners), np.arange(0, len(points), max(1, len(points) // 64))
    # If W lacks full rank, corners are missing, and the residuals of a sample point at them.
    while len(points) > 256 and len(corners) < _MAX_CORNERS:
        _, residuals, fits = _fit(points[probe], points[corners], rank, threshold)
        probe, extremes = probe[~fits], np.setdiff1d(np.argmin(residuals[~fits] @ points.T, axis=1), corners)
        if not 0 < len(extremes) < 0.75 * len(probe) + 4 or np.isin(extremes, probe).mean() > 0.5:
            break  # they point at nothing new, or everywhere, as noise does
        corners = np.r_[corners, extremes]
    return corners, rank


def _fit(points: Floats, vertices: Floats, rank: int, threshold: float) -> tuple[Floats, Floats, Flags]:
    """Convex weights for each row, its residual, and whether that is within the threshold."""
    inverse = np.linalg.pinv(vertices, rcond=1e-12)
    weights = points @ inverse  # one product serves most rows
    if rank < len(vertices) < 2 * rank:  # the least move in the null space that makes the weights >= 0
        null = np.eye(len(vertices)) - vertices @ inverse
        weights += mixture_weights(null + 1e-13 * np.eye(len(null)), -weights, convex=False) @ null
    weights = np.maximum(weights, 0)
    weights[~weights.any(axis=1), 0] = 1
    weights /= weights.sum(axis=1, keepdims=True)
    residuals = weights @ vertices - points
    fits = np.abs(residuals).sum(axis=1) <= threshold
    if not fits.all():
        rest = points[~fits]
        weights[~fits] = mixture_weights(vertices @ vertices.T, rest @ vertices.T, convex=True)
        residuals[~fits] = weights[~fits] @ vertices - rest
    return weights, residuals, np.abs(residuals).sum(axis=1) <= threshold


@compiled(fastmath=True)
def _gap(X: Floats, i: int, Y: Floats, j: int) -> float:
    total = 0.0
    for k in range(X.shape[1]):
        total += abs(X[i, k] - Y[j, k])
    return total


@compiled()
def l1_distances(X: Floats, Y: Floats) -> Floats:
    """The ℓ1 distance from each row of X to each row of Y."""
    distances = np.empty((len(X), len(Y)))
    for i in range(len(X)):
        for j in range(len(Y)):
            distances[i, j] = _gap(X, i, Y, j)
    return distances


@compiled()
def _improve(
    points: Floats,
    rows: Indices,
    heights: Floats,
    radius: float,
    threshold: float,
    members: Indices,
    normals: Floats,
    verdicts: Indices,
) -> None:
    """One round for each of `rows`. `heights` is normals @ points.T, and -1 pads `members`."""
    m, n = points.shape
    chosen, weights = np.empty(members.shape[1], np.intp), np.empty(members.shape[1])
    lowest, levels = np.empty(_NEWCOMERS, np.intp), np.empty(_NEWCOMERS)
    for b in range(len(rows)):
        row, found, cutoff = rows[b], 0, np.inf
        for j in range(m):  # the lowest points outside the ball, in order
            if heights[b, j] < cutoff and _gap(points, row, points, j) > radius:
                found = min(found + 1, _NEWCOMERS)
                k = found - 1
                while k > 0 and levels[k - 1] > heights[b, j]:
                    lowest[k], levels[k] = lowest[k - 1], levels[k - 1]
                    k -= 1
                lowest[k], levels[k] = j, heights[b, j]
                cutoff = levels[-1] if found == _NEWCOMERS else np.inf
        if found == 0 or levels[0] - heights[b, row] > threshold:
            verdicts[row] = LONER
            continue

        size = 0
        for k in range(members.shape[1] + found):
            j = members[b, k] if k < members.shape[1] else lowest[k - members.shape[1]]
            if j >= 0:
                chosen[size], size = j, size + 1
        offsets = np.empty((size, n))
        for k in range(size):
            for i in range(n):
                offsets[k, i] = points[chosen[k], i] - points[row, i]
        if closest_mixture(offsets, 0.999 * threshold, weights, normals[b]) <= threshold:
            reach = 0.0
            for k in range(size):
                for i in range(n if weights[k] > 0 else 0):
                    reach += weights[k] * abs(offsets[k, i])
            verdicts[row] = CROWDED if reach < _NEARBY else INSIDE
        kept = 0
        for k in range(members.shape[1]):
            members[b, k] = -1
            if k < size and weights[k] > 0 and kept < members.shape[1] - _NEWCOMERS:
                members[b, kept], kept = chosen[k], kept + 1
