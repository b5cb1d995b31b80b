"""`factorize`: choose a start, a solver and a precision, and decide when to stop."""

from contextlib import nullcontext
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
import scipy.sparse as sp

from .._engine.arrays import Floats
from .._engine.memory import require
from .._engine.threads import serial_blas
from .frobenius import extrapolated_hals
from .multiplicative import extrapolated_kl, lee_seung
from .problem import Problem
from .starts import start

_WINDOW = 5  # iterations over which progress is judged
# Early iterations can linger near a saddle, and that must not pass for convergence.
_PATIENCE = {"fast": 25, "multiplicative": 150}
_TOL = {"frobenius": 1e-4, "kl": 3e-4}
_SINGLE_RESOLVES = {"frobenius": 5e-5, "kl": 1e-6}  # below these relative losses, float32 sees only rounding


@dataclass(frozen=True, eq=False)
class Factorization:
    A: Floats  # (m, r)
    W: Floats  # (r, n)
    errors: Floats  # relative; at the start, then after each iteration
    converged: bool  # False if max_iter came first


def factorize(
    M: Any,
    r: int,
    loss: str = "frobenius",
    mask: Any = None,
    seed: int = 0,
    *,
    init: Any = "svd",
    solver: str = "fast",
    max_iter: int = 500,
    tol: float | None = None,
) -> Factorization:
    """Fit a dense or sparse M >= 0 (m, n) as A W, with A (m, r) and W (r, n) >= 0, by local search.

    `loss` is "frobenius", with errors ||M - A W||_F / ||M||_F, or "kl", with errors
    sum(M log(M / A W) - M + A W) / sum(M). The error never rises, but may settle above the optimum.
    Only entries where `mask` is True count; the rest may hold anything. The factors are not normalized.

    `init` is "svd", "random", "separable" (anchors are rows of M) or a pair (A, W).
    `solver` is "fast", or "multiplicative" for Lee and Seung's updates.
    The search stops when five iterations lower the root of the relative loss by less than `tol`
    (by default 1e-4, and 3e-4 for "kl") and by less than 5%. With tol=0 it runs for `max_iter` iterations.
    """
    if loss not in _TOL:
        raise ValueError(f"loss must be 'frobenius' or 'kl'; got {loss!r}")
    if solver not in ("fast", "multiplicative"):
        raise ValueError(f"solver must be 'fast' or 'multiplicative'; got {solver!r}")
    tol = _TOL[loss] if tol is None else tol
    if not (max_iter >= 0 and tol >= 0):
        raise ValueError(f"max_iter and tol must be >= 0; got {max_iter} and {tol}")
    with serial_blas():
        problem = Problem(M, mask, loss)
    m, n = problem.M.shape
    if not (isinstance(r, Integral) and 1 <= r <= min(m, n)):
        raise ValueError(f"r must be a whole number in 1..{min(m, n)} for a {m} x {n} matrix; got {r!r}")
    require(32 * int(r) * (m + n), f"factors with r = {r:,} of a {m:,} x {n:,} matrix")
    if problem.size == 0:
        return Factorization(np.zeros((m, r)), np.zeros((r, n)), np.zeros(1), True)

    steps = (
        lee_seung if solver == "multiplicative" else extrapolated_kl if loss == "kl" else extrapolated_hals
    )
    patience = _PATIENCE[solver]
    single = solver == "fast" and problem.suits_float32()
    with serial_blas() if single or sp.issparse(problem.M) else nullcontext():
        real = np.float32 if single else np.float64
        B, W = start(problem, r, init, seed, positive=steps is not extrapolated_hals, real=real)
        losses: list[float] = []
        if single:
            for value, *pair in steps(problem, *(np.ascontiguousarray(X, real) for X in (B, W))):
                single = value > _SINGLE_RESOLVES[loss] * problem.size
                if single:
                    B, W = pair
                    losses.append(value / problem.size)
                if not single or len(losses) > max_iter or _settled(losses, max(tol, 1e-5), patience):
                    break
    B, W = (np.ascontiguousarray(X, float) for X in (B, W))
    n_single = len(losses)
    if single and (tol >= 1e-5 or len(losses) > max_iter):
        with serial_blas():
            losses[-1] = problem.measure(B, W) / problem.size
    else:
        del losses[-1:]  # measured again below
        for value, *pair in steps(problem, B, W):
            B, W = pair
            losses.append(max(value, 0) / problem.size)
            if len(losses) > max_iter or _settled(losses, tol, patience):
                break
        losses[-1] = problem.measure(B, W) / problem.size

    # A loss can exceed earlier ones by their rounding. We level that much, and let a real rise show.
    rounding = np.where(np.arange(len(losses)) < n_single, 1e-5, 1e-13)
    errors = np.minimum(np.maximum.accumulate(losses[::-1])[::-1], losses + rounding)
    B, W = problem.restored(B, W)
    return Factorization(
        B.T.copy(), W, errors if loss == "kl" else np.sqrt(errors), _settled(losses, tol, patience)
    )


def _settled(losses: list[float], tol: float, patience: int) -> bool:
    if len(losses) <= patience or tol == 0:
        return False
    before, now = losses[-1 - _WINDOW] ** 0.5, losses[-1] ** 0.5
    return bool(before - now <= min(tol, 0.05 * now))
