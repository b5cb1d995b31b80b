"""Factors from mirror symmetries, found in the matrix alone: a fold costs two terms and halves the rest."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .core import Factors, balance, trivial

MAX_SIDE = 256  # all pairs of rows are compared


class Split(NamedTuple):
    """B = A W + left @ rest @ right, all nonnegative: terms already found, and a smaller matrix to factor."""

    A: np.ndarray
    W: np.ndarray
    left: np.ndarray
    rest: np.ndarray
    right: np.ndarray

    def join(self, A: np.ndarray, W: np.ndarray) -> Factors:
        """Factors of B, from factors of the rest."""
        return Factors(np.hstack([self.A, self.left @ A]), np.vstack([self.W, W @ self.right]))

    def finished(self) -> Factors:
        return self.join(*trivial(self.rest))


def fold(M: np.ndarray) -> Factors:
    """The best factors that folding alone gives, in floats, with A's columns scaled to maximum 1.

    M must have no zero row or column.
    """
    B, u, v = balance(np.asarray(M, dtype=float))
    A, W = min(map(Split.finished, folds(B)), key=lambda factors: len(factors.W))
    A = A * np.exp(u)[:, None]
    return Factors(A / A.max(axis=0), A.max(axis=0)[:, None] * W * np.exp(v))


def folds(B: np.ndarray) -> Iterator[Split]:
    """A balanced B itself, then B folded once, twice, ... for as long as it has a mirror symmetry.

    If many pairs of rows differ by multiples of one vector d, each row is its pair's minimum plus a multiple
    of d's positive or negative part. Those two terms buy a matrix with half the rows.
    """
    m, n = B.shape
    split = Split(np.empty((m, 0)), np.empty((0, n)), np.eye(m), B, np.eye(n))
    yield split
    while max(B.shape) <= MAX_SIDE and len(pairs := _mirror_pairs(B)) >= 2:
        first, second = pairs.T
        d = B[first[0]] - B[second[0]]
        W = np.maximum([d, -d], 0)
        rest = B.copy()
        rest[first] = rest[second] = np.minimum(B[first], B[second])
        rest[rest < 1e-9] = 0
        A = (B - rest) @ W.T / (W**2).sum(axis=1)
        if np.abs(A @ W + rest - B).max() > 1e-8 or not rest.any():  # the pairs overlap, or agreed by chance
            return
        (left, rows), (right, columns) = _groups(rest), _groups(rest.T)
        B, u, v = balance(rest[np.ix_(rows, columns)])
        left, right = split.left @ left * np.exp(u), (right * np.exp(v)).T @ split.right
        yield (split := Split(*split.join(A, W), left, B, right))


def _mirror_pairs(B: np.ndarray) -> np.ndarray:
    """The largest set of pairs of rows with parallel differences."""
    i, j = np.triu_indices(len(B), 1)
    differences = B[i] - B[j]
    lengths = np.linalg.norm(differences, axis=1)
    i, j, directions = (x[lengths > 1e-6] for x in (i, j, differences / np.maximum(lengths, 1e-6)[:, None]))
    mixed = (directions.min(axis=1) < -1e-6) & (directions.max(axis=1) > 1e-6)
    keys = np.round(np.abs(directions[mixed] @ np.cos(np.arange(B.shape[1]) ** 2 + 1.0)), 9)
    values, counts = np.unique(keys, return_counts=True)
    return np.column_stack([i, j])[mixed][keys == values[counts.argmax()]] if len(keys) else np.empty((0, 2))


def _groups(M: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """G and `kept` with M = G M[kept], to rounding, where no two kept rows are proportional."""
    sums = M.sum(axis=1)
    shapes = M / np.maximum(sums, 1e-300)[:, None]
    leader = (np.abs(shapes[:, None] - shapes).max(axis=2) < 1e-8).argmax(axis=1)
    kept = np.unique(leader[sums > 0])
    return (leader[:, None] == kept) * sums[:, None] / sums[kept], kept
