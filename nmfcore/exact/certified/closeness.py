"""Float factors that are close to M in its own units too, and not only once it is balanced."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from scipy.optimize import nnls

from ..._engine.arrays import Flags, Floats
from .newton import evened, flat, polish


def allowed_errors(M: Floats, scales: Floats, tolerance: float) -> Floats:
    """How far each entry of A W may be from M, where M / `scales` is balanced.

    Balancing can give a zero a scale far above every entry of M. So an error must also be small beside M's
    largest entry, and may exceed its own entry only by a little of its row's and column's largest.
    """
    nearby = np.minimum.outer(M.max(axis=1), M.max(axis=0))
    return np.minimum(tolerance * np.minimum(scales, M.max()), M + tolerance * nearby)


def refits(B: Floats, A: Floats, W: Floats, allowed: Floats) -> Iterator[tuple[Floats, Floats]]:
    """Factors near A and W, for the caller to check. Those that keep every zero of B come first."""
    weights = np.where(B == 0, 1e3, 1) / np.fmax(allowed / allowed.max(), 1e-9)
    fits = [(A, W)]
    with suppress(RuntimeError):  # NNLS gave up
        for _ in range(4):
            snapped = _snapped(*evened(A, W), B == 0)
            yield snapped
            yield polish(B, *snapped, flat(*snapped) > 0)[:2]
            W = _refit(B, A, weights)
            A = _refit(B.T, W.T, weights.T).T
            fits.append((A, W))
    yield from fits


def _snapped(A: Floats, W: Floats, zero: Flags) -> tuple[Floats, Floats]:
    """At each zero, every term loses the smaller of its two factors."""
    for a, w in zip(A.T, W, strict=True):
        smaller = a[:, None] <= w
        a[(zero & smaller).any(axis=1)], w[(zero & ~smaller).any(axis=0)] = 0, 0
    return A, W


def _refit(B: Floats, A: Floats, weights: Floats) -> Floats:
    """The W >= 0 with the least weighted squared error."""
    return np.column_stack([nnls(w[:, None] * A, w * b)[0] for b, w in zip(B.T, weights.T, strict=True)])
