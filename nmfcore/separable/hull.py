"""The ℓ1 distance from a point to a convex hull, as a linear program in cvxpy."""

from typing import Any

import cvxpy as cp
import numpy as np

from .._engine.arrays import Floats
from .rows import as_matrix, normalize_rows
from .simplex import closest_mixture


def hull_distance(x: Floats, Y: Floats) -> float:
    """min ||x - λY||_1 over λ >= 0 that sum to 1. It is infinite if Y has no rows."""
    if len(Y) == 0:
        return np.inf
    zoom = 1e4  # HiGHS works to 1e-7, and normalized rows are told apart at 1e-9
    weights = cp.Variable(len(Y), nonneg=True)
    distance = cp.norm1(weights @ (zoom * (Y - x)))
    return solve_lp(distance, [cp.sum(weights) == 1]) / zoom


def robustness(W: Any) -> float:
    """α: the least ℓ1 distance from a normalized row of W to the hull of the others. It is at most 2."""
    points = normalize_rows(as_matrix(W)[0])
    alpha, weights, normal = 2.0, np.empty(len(points) - 1), np.empty(points.shape[1])
    for i, x in enumerate(points if len(points) > 1 else []):
        others = np.delete(points, i, axis=0)
        distance = closest_mixture(others - x, 0.0, weights, normal)
        proved = distance - max(0, ((others - x) @ normal).min()) < 1e-10  # by the dual solution
        alpha = min(alpha, distance if proved else hull_distance(x, others))
    return alpha


def solve_lp(objective: Any, constraints: list[Any]) -> float:
    """The minimum by HiGHS. Any outcome but an optimum is an error."""
    problem = cp.Problem(cp.Minimize(objective), constraints)
    try:
        with np.errstate(invalid="ignore"):  # cvxpy multiplies infinite bounds by zero
            problem.solve(solver=cp.HIGHS)
    except (cp.SolverError, ValueError) as error:
        raise RuntimeError(f"HiGHS failed on a linear program: {error}") from error
    if problem.status != cp.OPTIMAL:
        raise RuntimeError(f"HiGHS did not solve a linear program: it is {problem.status}")
    return float(objective.value)
