"""Hierarchical alternating least squares (HALS): the best row of W, given everything else, has a formula."""

import numpy as np

from .._engine.arrays import Floats
from .._engine.kernels import compiled

FLOOR = 1e-16  # a term that reached zero exactly could never come back


@compiled(error_model="numpy")
def hals(M: Floats, A: Floats, W: Floats, n_sweeps: int) -> float:
    """Improve W, then A, `n_sweeps` times in place, and return ||M - A W||_F^2.

    With all else fixed, the best row k of W is max(0, W[k] + (A^T M - A^T A W)[k] / (A^T A)[k, k]).
    Made for many runs on tiny dense matrices with entries near 1; `factorize` is for everything else.
    Entries stay at or above FLOOR. The error comes from the residual, so it is accurate near zero too.
    """
    for _ in range(n_sweeps):
        _update_rows(M, A, W)
        _update_rows(M.T, W.T, A.T)  # the same problem, transposed
    return _squared_error(M, A, W)


@compiled(error_model="numpy")
def _update_rows(M: Floats, A: Floats, W: Floats) -> None:
    """Replace each row of W in turn by its clipped least-squares fit."""
    AtA = _gram(A)
    for k in range(len(W)):
        if AtA[k, k] > 0:  # an empty column of A leaves its row free
            for j in range(W.shape[1]):
                slope = _entry(A.T, M, k, j) - _entry(AtA, W, k, j)
                W[k, j] = max(FLOOR, W[k, j] + slope / AtA[k, k])
    _even_out(A, W, AtA)


@compiled(error_model="numpy")
def _even_out(A: Floats, W: Floats, AtA: Floats) -> None:
    """A term back from the floor is tiny in A and huge in W. The floor would distort it, so rescale both."""
    for k in range(len(W)):
        if 0 < AtA[k, k] < 1e-8:
            length = AtA[k, k] ** 0.5
            for i in range(len(A)):
                A[i, k] /= length
            for j in range(W.shape[1]):
                W[k, j] = max(FLOOR, W[k, j] * length)


@compiled()
def _squared_error(M: Floats, A: Floats, W: Floats) -> float:
    error = 0.0
    for i, j in np.ndindex(M.shape):
        error += (M[i, j] - _entry(A, W, i, j)) ** 2
    return error


@compiled(inline="always")
def _gram(A: Floats) -> Floats:
    """A^T A. At these sizes loops beat a call to BLAS."""
    AtA = np.empty((A.shape[1], A.shape[1]))
    for k in range(len(AtA)):
        for other in range(k + 1):
            AtA[k, other] = AtA[other, k] = _entry(A.T, A, k, other)
    return AtA


@compiled(inline="always")
def _entry(X: Floats, Y: Floats, i: int, j: int) -> float:
    """(X @ Y)[i, j]."""
    total = 0.0
    for k in range(len(Y)):
        total += X[i, k] * Y[k, j]
    return total
