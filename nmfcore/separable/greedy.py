"""Greedy vertex search: the successive projection algorithm (SPA), which is also FastAnchorWords."""

import numpy as np

from .._engine.arrays import Floats, Indices
from .residuals import Residuals
from .rows import squared_lengths


def farthest_points(points: Floats, r: int, *, affine: bool = False, tol: float = 1e-10) -> Indices:
    """Indices of up to r rows of `points`, each the farthest from the span of those before it.

    With `affine`, distance is to their affine hull. The first is the farthest from the origin, and ties
    go to the lowest index. If the rows are mixtures of r independent ones among them, these are
    the answer. Fewer than r come back if no row is farther than `tol` times the longest row's length.
    """
    residuals, anchors = Residuals(points), list[int]()
    negligible = tol * residuals.longest()[1]
    while len(anchors) < r:
        farthest, distance = residuals.longest()
        if not distance > negligible:
            break
        if affine and not anchors:
            residuals.move_origin_to(farthest)
        else:
            residuals.project_out(farthest)
        anchors.append(farthest)
    return np.array(anchors, dtype=np.intp)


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
