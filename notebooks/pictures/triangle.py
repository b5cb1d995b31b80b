"""Weights on three things, as points of a triangle."""

import numpy as np
from numpy.typing import ArrayLike

from nmfcore._engine.arrays import Floats

CORNERS = np.array([[0, 0], [1, 0], [0.5, np.sqrt(3) / 2]])


def plane(weights: ArrayLike) -> Floats:
    """The x and the y of a row of three weights, or of each of several rows."""
    rows = np.asarray(weights, dtype=float)
    return (rows / rows.sum(axis=-1, keepdims=True) @ CORNERS).T
