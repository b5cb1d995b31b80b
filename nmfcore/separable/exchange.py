"""Better anchors for noisy data: exchange one at a time, for as long as the fit to all the rows improves.

Greedy rules pick the most extreme row, which in real data is the noisiest one, or an outlier.
"""

import numpy as np

from .._engine.arrays import Floats, Indices
from .._engine.subspace import subspace_iteration
from .cone import cone_fit, cone_residuals
from .outliers import FAR
from .rows import squared_lengths

_SAMPLE = 1500


def exchange(points: Floats, anchors: Indices) -> Indices:
    """Anchors whose cone is closer, in the Frobenius norm, to a weighted sample of the nonzero `points`."""
    sample, anchors = _sample(points, anchors), anchors.copy()
    rays = points / (np.linalg.norm(points, axis=1, keepdims=True) + 1e-300)

    def loss(rows: Indices) -> float:
        return float(cone_fit(sample, rays[rows])[1].sum() ** 0.5)

    best = loss(anchors)
    for _ in range(np.clip(50 // len(anchors), 1, 4)):  # a sweep costs about r³
        before = best
        for k in range(len(anchors)):
            for row in _candidates(rays, rays[np.delete(anchors, k)], sample):
                trial = anchors.copy()
                trial[k] = row
                if row not in anchors and (value := loss(trial)) < best:
                    anchors, best = trial, value
        if best > 0.995 * before:
            break
    return anchors


def denoise(points: Floats, vertices: Floats) -> Floats:
    """The vertices projected on the rows' leading subspace, which holds the signal and little noise."""
    misfit = cone_fit(points, vertices)[1][:, None] + 1e-300
    trust = np.minimum(1, FAR * np.median(misfit) / misfit)  # outliers must not tilt the subspace
    start = np.linalg.qr(vertices.T)[0]  # so that a rare vertex keeps its direction
    basis, _ = subspace_iteration(lambda X: points.T @ (trust * (points @ X)), start, 4)
    return vertices @ basis @ basis.T


def _sample(points: Floats, anchors: Indices) -> Floats:
    """Rows scaled so that their squared error estimates the whole's. Anchors and misfits are favoured."""
    if len(points) <= _SAMPLE:
        return points
    misfit = cone_fit(points, points[anchors])[1] + 1e-300
    chance = np.minimum(1, _SAMPLE / 2 * (1 / len(points) + misfit / misfit.sum()))
    chance[anchors] = 1
    taken = np.random.default_rng(0).random(len(points)) < chance
    return points[taken] / np.sqrt(chance[taken, None])


def _candidates(rays: Floats, others: Floats, sample: Floats) -> Indices:
    """Rows to complete `others`: of the 1, 3, 9, ... purest in what those miss, the least noisy."""
    missed = cone_residuals(sample, others)
    direction = missed.sum(axis=0)
    for _ in range(5):  # the power method
        direction = missed @ direction @ missed
        direction /= np.linalg.norm(direction) + 1e-300
    purity = rays @ direction
    inside = rays @ np.linalg.qr(others.T)[0]
    novelty = np.sqrt(np.maximum(1 - squared_lengths(inside), 1e-12))
    order = np.argsort(-purity, kind="stable")
    clarity = (purity / novelty)[order]
    sizes = 3 ** np.arange(int(np.log(len(rays)) / np.log(3)) + 2)
    return np.unique([order[np.argmax(clarity[:size])] for size in sizes])
