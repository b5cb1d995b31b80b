"""Looking for factors in floating point. Nothing here is trusted: `Core.verified` has the last word."""

from collections.abc import Iterable, Iterator
from itertools import cycle, islice

import numpy as np

from ...local.hals import hals
from .core import Core, Factors
from .folding import Split, folds
from .newton import MAX_UNKNOWNS, polish, turn_positive
from .rounding import roundings


def factorizations(
    core: Core, lower: int, upper: int, rng: np.random.Generator, attempts: Iterable[int]
) -> Iterator[Factors]:
    """Verified factors with ever fewer terms, from under `upper` down to `lower` while `attempts` last."""

    def accept(A: np.ndarray, W: np.ndarray) -> Iterator[Factors]:
        nonlocal upper
        if len(W) < upper:
            for pair in [(A, W)] if core.tolerance else roundings(core, A, W, rng):
                for factors in core.verified(*pair):
                    upper = len(W)
                    yield factors
                    return

    splits = list(folds(core.B))
    for A, W in sorted(map(Split.finished, splits), key=lambda factors: len(factors.W)):
        yield from accept(A, W)
    goal = max(1e-24, (core.tolerance / 4) ** 2)
    turns = _turned_singular_vectors(core.B, lower, rng)
    for attempt, split in zip(attempts, cycle(splits)):
        if upper <= lower:
            return
        if lower == core.rank and lower**2 <= MAX_UNKNOWNS:
            for A, W in islice(turns, 3 if attempt else 12):
                if np.abs(A @ W - core.B).max() < max(1e-9, core.tolerance):
                    yield from accept(A, W)
                if upper <= lower:
                    return
        # Wander only a little above the lower bound at first: on a large matrix the gap is vast.
        most = min(upper - 1, lower + 2 + attempt) - len(split.W)
        for A, W in _term_by_term(split.rest, most, rng):
            if len(W) + len(split.W) >= lower and (found := _converge(split.rest, A.copy(), W.copy(), goal)):
                yield from accept(*split.join(*found))
                if upper <= len(W) + len(split.W):
                    break


def _turned_singular_vectors(B: np.ndarray, r: int, rng: np.random.Generator) -> Iterator[Factors]:
    """Endless tries at r = rank(B), where every factorization is the SVD's in another basis."""
    U = np.linalg.svd(B, full_matrices=False)[0][:, :r]
    while True:
        A, W = rng.random((len(B), r)) / r, rng.random((r, B.shape[1]))
        hals(B, A, W, 30)
        S = U.T @ A / np.linalg.norm(A, axis=0) + 1e-3 * rng.standard_normal((r, r))
        yield Factors(*(np.maximum(X, 0) for X in turn_positive(U @ S, np.linalg.solve(S, U.T @ B))))


def _term_by_term(B: np.ndarray, r: int, rng: np.random.Generator) -> Iterator[Factors]:
    """Fits with 1, 2, ..., r terms. Each adds to the one before the best of 20 random terms."""
    m, n = B.shape
    A, W = np.empty((m, 0)), np.empty((0, n))
    for _ in range(r):
        starts = [
            (np.column_stack([A, np.arange(m) == i]), np.vstack([W, rng.random(n)]))
            for i in rng.integers(m, size=20)
        ]
        A, W = min(starts, key=lambda start: hals(B, start[0], start[1], 50))
        yield Factors(A, W)


def _converge(B: np.ndarray, A: np.ndarray, W: np.ndarray, goal: float) -> Factors | None:
    """Sweep while that pays, and let Newton's method finish. `goal` is a squared error."""
    before, error = np.inf, hals(B, A, W, 200)
    while goal < error < 0.9 * before:
        before, error = error, hals(B, A, W, 200)
    if goal < error < 1e-6 * B.size:
        A, W, error = polish(B, A, W)
    return Factors(A, W) if error <= goal * B.size else None
