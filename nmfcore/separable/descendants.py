"""Relatives of SPA. Each returns the indices of up to r rows, and fewer if those already explain the rest."""

from collections.abc import Callable

import numpy as np

from .._engine.arrays import Floats, Indices
from .greedy import farthest_points
from .mixtures import mixture_weights
from .rows import squared_lengths

_NEGLIGIBLE = 1e-10  # a residual's length, relative to the longest row


def snpa(points: Floats, r: int) -> Indices:
    """SNPA: take the row farthest from the hull of the origin and the rows so far. W may lack full rank."""
    lengths = np.linalg.norm(points, axis=1)

    def choose(residuals: Floats, distances: Floats) -> np.intp:
        # A whole face can be equally far; its longest point is a vertex.
        return np.argmax(lengths * (distances >= (1 - 1e-12) * distances.max()))

    return _grow(points, r, choose, convex=True)


def xray(points: Floats, r: int) -> Indices:
    """XRAY (max): take the ray that leans farthest towards the largest residual from the cone so far."""
    sums, lengths = np.abs(points).sum(axis=1) + 1e-300, np.linalg.norm(points, axis=1)

    def choose(residuals: Floats, distances: Floats) -> np.intp:
        lean = points @ residuals[np.argmax(distances)] / sums
        return np.argmax(lengths / sums * (lean >= lean.max() - 1e-12 * abs(lean.max())))

    return _grow(points, r, choose, convex=False)


def _grow(points: Floats, r: int, choose: Callable[[Floats, Floats], np.intp], *, convex: bool) -> Indices:
    chosen, residuals = np.empty(0, dtype=np.intp), points
    negligible = _NEGLIGIBLE * np.linalg.norm(points, axis=1).max()
    while len(chosen) < r:
        distances = np.linalg.norm(residuals, axis=1)
        if distances.max() <= negligible or (row := choose(residuals, distances)) in chosen:
            break
        chosen = np.append(chosen, row)
        residuals = unexplained(points, chosen, convex=convex)
    return chosen


def unexplained(points: Floats, chosen: Indices, *, convex: bool) -> Floats:
    """Each row less the nearest point in the cone of the chosen rows, or in their hull with the origin."""
    vertices = np.vstack([points[chosen], np.zeros(points.shape[1])])
    return points - mixture_weights(vertices @ vertices.T, points @ vertices.T, convex=convex) @ vertices


def preconditioned_spa(points: Floats, r: int) -> Indices:
    return farthest_points(precondition(points, r), r)


def precondition(points: Floats, r: int, *, tol: float = 1e-3) -> Floats:
    """The rows in r coordinates in which the smallest centred ellipsoid around them is the unit ball.

    On exact data the anchors become orthonormal, whatever the condition number of W was.
    """
    U, singular_values, _ = np.linalg.svd(points, full_matrices=False)
    Y = U[:, : min(r, np.count_nonzero(singular_values > _NEGLIGIBLE * singular_values[0]))]
    k = Y.shape[1]
    mass = np.zeros(len(Y))
    mass[farthest_points(Y, k)] = 1 / k
    for _ in range(1000 * k):  # Frank-Wolfe with away steps: shift mass to the rows that stick out
        Z = Y @ np.linalg.inv(np.linalg.cholesky(k * (Y[mass > 0].T * mass[mass > 0]) @ Y[mass > 0])).T
        reach = squared_lengths(Z)
        outer, inner = np.argmax(reach), np.argmin(np.where(mass > 0, reach, np.inf))
        if reach[outer] <= 1 + tol:
            break
        j = outer if reach[outer] - 1 >= 1 - reach[inner] else inner
        step = max((reach[j] - 1) / max(k * reach[j] - 1, 1e-12), -mass[j] / (1 - mass[j]))
        mass *= 1 - step
        mass[j] += step
    return Z


def smoothed_spa(points: Floats, r: int, p: int) -> tuple[Indices, Floats]:
    """SPA in which each vertex is the median of the p rows that reach farthest along the largest residual.

    Returns the row nearest to each vertex, and the vertices.
    """
    residuals, negligible = points.copy(), _NEGLIGIBLE * np.linalg.norm(points, axis=1).max()
    anchors: list[np.intp] = []
    vertices = np.empty((0, points.shape[1]))
    while len(anchors) < r and (distances := np.linalg.norm(residuals, axis=1)).max() > negligible:
        crowd = np.argsort(-(residuals @ residuals[np.argmax(distances)]), kind="stable")[:p]
        vertices = np.vstack([vertices, np.median(points[crowd], axis=0)])
        gaps = np.linalg.norm(points[crowd] - vertices[-1], axis=1)
        anchors.append(crowd[np.argmin(np.where(np.isin(crowd, anchors), np.inf, gaps))])
        basis = np.linalg.qr(vertices.T)[0]
        residuals = points - points @ basis @ basis.T
    return np.array(anchors, dtype=np.intp), vertices
