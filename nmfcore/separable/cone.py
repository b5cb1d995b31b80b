"""How well the cone of some vertices explains the rows."""

import numpy as np

from .._engine.arrays import Floats, Indices
from .greedy import squared_lengths
from .mixtures import mixture_weights


def cone_fit(points: Floats, vertices: Floats, *, polish: bool = False) -> tuple[Floats, Floats]:
    """The A >= 0 that minimizes ||points - A vertices||, and each row's squared error.

    `polish` wins back the Gram matrix's rounding.
    """
    lengths = np.linalg.norm(vertices, axis=1) + 1e-300
    rays = vertices / lengths[:, None]
    gram, products, squares = rays @ rays.T, points @ rays.T, squared_lengths(points)
    weights = mixture_weights(gram, products, convex=False)
    misfits = squares + np.einsum("ij,ij->i", weights, weights @ gram - 2 * products)
    # That difference spares us the residuals, but has few digits left for a row that fits closely.
    if len(close := np.flatnonzero(misfits < 1e-5 * squares)):
        residuals = points[close] - weights[close] @ rays
        misfits[close] = squared_lengths(residuals)
        if polish:
            corrected = np.maximum(weights[close] + residuals @ np.linalg.pinv(rays), 0)
            left = squared_lengths(points[close] - corrected @ rays)
            better = left < misfits[close]
            weights[close[better]], misfits[close[better]] = corrected[better], left[better]
    return weights / lengths, misfits


def cone_residuals(points: Floats, vertices: Floats, *, polish: bool = False) -> Floats:
    """What is left of each row after its best nonnegative combination of `vertices`."""
    return points - cone_fit(points, vertices, polish=polish)[0] @ vertices if len(vertices) else points


def is_clear_cut(points: Floats, anchors: Indices, margin: float = 30) -> bool:
    """Is each anchor `margin` times farther from the others' cone than any row is from the whole cone?"""
    vertices, gap = points[anchors], np.inf
    misfit = cone_fit(points[:: 1 + len(points) // 200], vertices, polish=True)[
        1
    ].max()  # a sample may say no
    for k in range(len(anchors)):
        gap = min(gap, np.sum(cone_residuals(vertices[k : k + 1], np.delete(vertices, k, axis=0)) ** 2))
        if gap <= margin**2 * misfit:
            return False
    return bool(gap > margin**2 * cone_fit(points, vertices, polish=True)[1].max())
