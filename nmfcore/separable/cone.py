"""How well the cone of some vertices explains the rows."""

import numpy as np

from .certificates import Indices
from .greedy import Floats
from .mixtures import mixture_weights


def cone_weights(points: Floats, vertices: Floats, *, polish: bool = False) -> Floats:
    """The A >= 0 that minimizes ||points - A vertices||. `polish` wins back the Gram matrix's rounding."""
    lengths = np.linalg.norm(vertices, axis=1) + 1e-300
    rays = vertices / lengths[:, None]
    weights = mixture_weights(rays @ rays.T, points @ rays.T, convex=False)
    if polish:
        residuals = points - weights @ rays
        corrected = np.maximum(weights + residuals @ np.linalg.pinv(rays), 0)
        better = np.linalg.norm(points - corrected @ rays, axis=1) < np.linalg.norm(residuals, axis=1)
        weights[better] = corrected[better]
    return weights / lengths


def cone_residuals(points: Floats, vertices: Floats, *, polish: bool = False) -> Floats:
    """What is left of each row after its best nonnegative combination of `vertices`."""
    return points - cone_weights(points, vertices, polish=polish) @ vertices if len(vertices) else points


def is_clear_cut(points: Floats, anchors: Indices, margin: float = 30) -> bool:
    """Is each anchor `margin` times farther from the others' cone than any row is from the whole cone?"""
    vertices = points[anchors]
    misfit = np.linalg.norm(cone_residuals(points, vertices, polish=True), axis=1).max()
    return all(
        np.linalg.norm(cone_residuals(vertices[k : k + 1], np.delete(vertices, k, axis=0))) > margin * misfit
        for k in range(len(anchors))
    )
