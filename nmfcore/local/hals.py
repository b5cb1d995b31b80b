"""Hierarchical alternating least squares (HALS): the best row of W, given everything else, has a formula."""

import numpy as np

from .._engine.arrays import Floats
from .._engine.kernels import compiled

FLOOR = 1e-16  # a term that reached zero exactly could never come back


@compiled(error_model="numpy")
def hals(M: Floats, A: Floats, W: Floats, n_sweeps: int) -> float:
    """Improve W, then A, `n_sweeps` times in place, and return ||M - A W||_F^2.

    Made for many runs on tiny dense matrices with entries near 1; `factorize` is for everything else.
    Entries stay at or above FLOOR. The error comes from the residual, so it is accurate near zero too.
    """
    for _ in range(n_sweeps):
        _update_rows(M, A, W)
        _update_rows(M.T, W.T, A.T)
    error = 0.0
    for i in range(M.shape[0]):
        for j in range(M.shape[1]):
            residual = M[i, j]
            for k in range(len(W)):
                residual -= A[i, k] * W[k, j]
            error += residual**2
    return error


@compiled(error_model="numpy")
def _update_rows(M: Floats, A: Floats, W: Floats) -> None:
    """W[k] <- max(FLOOR, W[k] + (A^T M - A^T A W)[k] / (A^T A)[k, k]) for each k in turn."""
    (m, r), n = A.shape, W.shape[1]
    overlap = np.empty(r)
    for k in range(r):
        for other in range(r):
            total = 0.0
            for i in range(m):
                total += A[i, k] * A[i, other]
            overlap[other] = total
        if overlap[k] > 0:  # an empty column of A leaves its row free
            for j in range(n):
                slope = 0.0
                for i in range(m):
                    slope += A[i, k] * M[i, j]
                for other in range(r):
                    slope -= overlap[other] * W[other, j]
                W[k, j] = max(FLOOR, W[k, j] + slope / overlap[k])
            if overlap[k] < 1e-8:  # a term back from the floor is lopsided, and the floor would distort it
                shift = overlap[k] ** 0.5
                for i in range(m):
                    A[i, k] /= shift
                for j in range(n):
                    W[k, j] = max(FLOOR, W[k, j] * shift)
