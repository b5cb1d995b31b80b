"""One linear program for all the anchors: write M ≈ Y M, and use as few rows of M as possible."""

import cvxpy as cp
import numpy as np

from .._engine.arrays import Floats, Indices
from .certificates import l1_distances
from .descendants import snpa, unexplained
from .hull import solve_lp

MAX_ROWS = 300  # Y has a variable for every pair of rows


def self_dictionary(points: Floats, r: int, eps: float | None, *, fix_trace: bool) -> Indices:
    """Hottopixx (`fix_trace`), or Gillis and Luce's LP: the r rows with the most weight on the diagonal of Y.

    Y >= 0 rebuilds every row within 2 `eps` in ℓ1, and a row lends no more to others than Y[i, i] <= 1.
    Without `eps` we take the least one that SNPA's anchors satisfy, so that the program is feasible.
    """
    m, norms = len(points), np.abs(points).sum(axis=1)
    if m > MAX_ROWS:
        raise ValueError(f"this LP has m² variables and takes at most {MAX_ROWS} rows; got {m}")
    if eps is None:
        eps = np.abs(unexplained(points, snpa(points, r), convex=True)).sum(axis=1).max() / 2

    Y, own = cp.Variable((m, m), nonneg=True), cp.Variable(m, nonneg=True)
    above, below = cp.Variable(points.shape, nonneg=True), cp.Variable(points.shape, nonneg=True)
    loan = np.ones((m, m)) if fix_trace else np.maximum(norms[:, None] / norms, 1)
    constraints = [
        Y @ points + above - below == points,
        cp.sum(above + below, axis=1) <= 2 * eps,
        cp.multiply(1 / loan, Y) <= cp.reshape(own, (1, m), order="C"),
        cp.diag(Y) == own,
        own <= 1,
    ]
    spread = np.random.default_rng(0).uniform(-1, 1, m)  # distinct costs choose among copies
    if fix_trace:
        solve_lp((1.5 + spread) @ own, [*constraints, cp.sum(own) == r])
    else:
        solve_lp((1 + 0.005 * spread) @ own, constraints)

    # Near-copies of an anchor share its weight, so each pick collects the weight in its ball.
    diagonal = np.array(own.value)
    weight, balls = diagonal.copy(), l1_distances(points, points) <= 2 * eps + 1e-9
    chosen: list[np.intp] = []
    while len(chosen) < r and weight.max() > 1e-7:
        ball = balls[np.argmax(balls @ weight)]
        chosen.append(np.argmax(weight * ball))
        weight[ball] = 0
    chosen += [j for j in np.argsort(-diagonal) if j not in chosen and diagonal[j] > 1e-7]
    return np.array(chosen[:r], dtype=np.intp)
