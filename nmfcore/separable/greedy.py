"""Greedy vertex search: the successive projection algorithm (SPA), which is also FastAnchorWords."""

import numpy as np

from .._engine.arrays import Floats, Indices

_ROUND = 64  # most steps between two projections of all the rows


def farthest_points(points: Floats, r: int, *, affine: bool = False, tol: float = 1e-10) -> Indices:
    """Indices of up to r rows of `points`, each the farthest from the span of those before it.

    With `affine`, distance is to their affine hull. The first is the farthest from the origin, and ties
    go to the lowest index. If the rows are mixtures of r independent ones among them, these are
    the answer. Fewer than r come back if no row is farther than `tol` times the longest row's length.
    """
    residuals = np.array(points, dtype=float)
    distances = squared_lengths(residuals)
    negligible = tol**2 * distances.max()
    chosen = []
    if affine and r > 0:
        chosen.append(np.argmax(distances))
        residuals -= residuals[chosen[0]].copy()
        distances = squared_lengths(residuals)

    # Within a round, Pythagoras updates the distances from one product per step, leaving the rows as they
    # are. Before cancellation has eaten half of the digits, we project the rows and measure afresh.
    while len(chosen) < r and distances.max() > negligible:
        # Distances only shrink, so a long search follows just the leading rows, until they fall to the rest.
        bar = np.sort(distances)[-256 - len(distances) // 16 :][0] if len(chosen) >= _ROUND else 0
        leaders = np.flatnonzero(distances >= bar)
        rows, distances = residuals[leaders] if bar else residuals, distances[leaders]
        room, bar = np.empty((min(_ROUND, r), rows.shape[1])), max(bar, negligible, 1e-8 * distances.max())
        basis = room[:0]
        while len(chosen) < r and len(basis) < _ROUND and distances[best := distances.argmax()] >= bar:
            chosen.append(leaders[best])
            direction = rows[best]
            for _ in range(2):  # a second Gram-Schmidt step removes the first one's rounding
                direction = direction - basis @ direction @ basis
            basis = room[: len(basis) + 1]
            basis[-1] = direction / np.sqrt(direction @ direction)
            distances -= (rows @ basis[-1]) ** 2
        if len(chosen) < r:
            residuals = _project(residuals, basis)
            distances = squared_lengths(residuals)
    return np.array(chosen, dtype=np.intp)


def clean_up(points: Floats, vertices: Indices) -> Indices:
    """Replace each vertex in turn by the row farthest from the affine hull of the others.

    Volume is base times height, so the simplex never shrinks.
    """
    vertices = vertices.copy()
    for k in range(len(vertices) if len(vertices) > 1 else 0):
        origin, *others = np.delete(vertices, k)
        shifted = points - points[origin]
        basis, _ = np.linalg.qr(shifted[others].T)
        vertices[k] = np.argmax(squared_lengths(shifted - shifted @ basis @ basis.T))
    return vertices


def _project(rows: Floats, basis: Floats) -> Floats:
    """The rows' parts orthogonal to the k rows of `basis`, in k fewer coordinates. Overwrites `rows`.

    A reflection takes the basis into the first k coordinates, which we then drop.
    """
    k, normals = len(basis), basis.copy()
    left, _, right = np.linalg.svd(basis[:, :k])
    normals[:, :k] += left @ right
    images = 2 * np.linalg.inv(normals @ normals.T) @ normals[:, k:]
    for part in np.array_split(rows, 1 + rows.size // 2**18):  # each stays in the cache
        part[:, k:] -= part @ normals.T @ images
    return rows[:, k:]


def squared_lengths(rows: Floats) -> Floats:
    return np.einsum("ij,ij->i", rows, rows)
