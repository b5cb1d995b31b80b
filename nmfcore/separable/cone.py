"""How well the cone of some vertices explains the rows."""

from collections.abc import Iterator

import numpy as np

from .._engine.arrays import Floats, Indices
from .mixtures import mixture_weights
from .rows import squared_lengths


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


def corner_heights(vertices: Floats) -> Iterator[float]:
    """How far each vertex is from the cone of the others."""
    for k in range(len(vertices)):
        yield float(np.linalg.norm(cone_residuals(vertices[k : k + 1], np.delete(vertices, k, axis=0))))


def is_clear_cut(points: Floats, anchors: Indices, margin: float = 30) -> bool:
    """Is each anchor `margin` times farther from the others' cone than any row is from the whole cone?"""
    vertices = points[anchors]

    def bar(rows: Floats) -> float:
        return margin * np.sqrt(cone_fit(rows, vertices, polish=True)[1].max())

    lowest, sampled_bar = np.inf, bar(points[:: 1 + len(points) // 200])  # a sample may already say no
    for height in corner_heights(vertices):
        if (lowest := min(lowest, height)) <= sampled_bar:
            return False
    return bool(lowest > bar(points))
