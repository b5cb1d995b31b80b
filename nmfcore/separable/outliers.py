"""Rows that belong to no material, such as faulty pixels. A bright one would win a place as an anchor."""

import numpy as np
from sklearn.utils.extmath import randomized_svd

from .._engine.arrays import Flags, Floats
from .rows import squared_lengths

FAR = 25  # a squared misfit this many times the median is not noise
_OWN_DIRECTION = 0.3  # the leverage at which a row, with a twin or two, has drawn the subspace to itself


def outliers(points: Floats, r: int) -> tuple[Flags, int]:
    """The few rows that lie far from the subspace of all the others, and its dimension, at most r."""
    (m, n), none = points.shape, np.zeros(len(points), dtype=bool)
    if r >= min(n, m / 4):  # any row would fit, or would stand alone
        return none, r
    lengths = np.sqrt(squared_lengths(points)) + 1e-300
    brightness = np.maximum(1, lengths / np.median(lengths))
    points = points / brightness[:, None]  # it buys no influence, and counts against a row that fits badly
    squares, left_out = squared_lengths(points), none
    for _ in range(4):
        values, axes = _signal(points[~left_out], r)
        inside = points @ axes.T
        misfits = squares - squared_lengths(inside)
        far = misfits * np.minimum(brightness, 5) > FAR * np.median(misfits) + 1e-12 * squares
        doubted = left_out | far | (squared_lengths(inside / values) > max(_OWN_DIRECTION, 4 * r / m))
        if np.array_equal(doubted, left_out):
            break
        left_out = doubted
    return far if far.mean() <= 0.1 else none, len(axes)


def _signal(points: Floats, r: int) -> tuple[Floats, Floats]:
    """Up to r singular values and axes: those before the last gap that is too wide for noise."""
    _, values, axes = randomized_svd(points, r + 1, n_iter=2, random_state=0)
    gaps = values[:-1] > (1 + 2 / np.sqrt(min(points.shape))) * values[1:] + 1e-6 * values[0]
    k = np.flatnonzero(np.r_[True, gaps])[-1]
    return values[:k], axes[:k]
