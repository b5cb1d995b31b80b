"""A matrix without what rank+ ignores: zero and proportional rows and columns, and their scales."""

from fractions import Fraction
from functools import cached_property
from math import gcd, lcm, log
from typing import Any, NamedTuple

import numpy as np

from .. import rational
from .closeness import allowed_errors, refits


class Proof(NamedTuple):
    bound: int
    reason: str


class Factors(NamedTuple):
    A: np.ndarray
    W: np.ndarray


Finding = Proof | Factors


class Core:
    """The distinct `rows` and `columns` of a nonzero matrix, rescaled. A tolerance of 0 means exact.

    `M` holds integers if exact. `B` is M balanced, in floats; otherwise the two are the same. Proofs may rely
    on the entries marked `zero`, and on each of the others lying between `low` and `high`.
    """

    @np.errstate(over="ignore", invalid="ignore")  # `verified` rejects what overflows
    def __init__(self, M: np.ndarray, tolerance: float) -> None:
        self.tolerance, self._original = tolerance, M
        self.rows, self._row_of, self._row_scale, M = _distinct_rows(M)
        self.columns, self._column_of, self._column_scale, M = _distinct_rows(M.T)
        self.M = M.T
        self.B, self.log_rows, self.log_columns = balance(self.M)
        if tolerance:
            self.M = self.B
            self._row_scale = self._row_scale * np.exp(self.log_rows)[self._row_of]
            self._column_scale = self._column_scale * np.exp(self.log_columns)[self._column_of]
            # Near-zeros do not forbid a term, but they keep it under sqrt(tolerance * largest entry).
            leak = min(M.shape) * np.sqrt(2 * tolerance * (self.B.max() + tolerance)) + tolerance
            self.zero, self.low, self.high = tolerance >= self.B, self.B - leak, self.B + tolerance
        else:
            self.zero, self.low, self.high = self.M == 0, self.B * (1 - 1e-6), self.B * (1 + 1e-6) + 1e-100

    @cached_property
    def rank(self) -> int:
        return self.rank_of(self.M)

    def rank_of(self, block: np.ndarray) -> int:
        """For floats: a rank that no change within the tolerance can lower."""
        if not self.tolerance:
            return rational.rank(block)
        return int(np.linalg.matrix_rank(block, tol=self.tolerance * np.sqrt(block.size)))

    @np.errstate(over="ignore", invalid="ignore", divide="ignore")
    def verified(self, A: np.ndarray, W: np.ndarray) -> list[Factors]:
        """Factors of the original matrix if A W is the core, and none if not. Every result passes here."""
        if self.tolerance:
            return self._close(A.astype(float), W.astype(float))
        if not rational.is_factorization(self.M, A, W):
            return []
        A, W = self._expanded(rational.exact(A), rational.exact(W))
        units = np.array([_content(column) or 1 for column in A.T])
        return [Factors(A / units, W * units[:, None])]

    def _close(self, A: np.ndarray, W: np.ndarray) -> list[Factors]:
        if min(A.min(), W.min()) < 0 or not np.abs(A @ W - self.B).max() <= 10 * self.tolerance:
            return []
        scales, block = np.outer(self._row_scale, self._column_scale), np.ix_(self.rows, self.columns)
        allowed = allowed_errors(self._original, scales, self.tolerance)
        for pair in refits(self.B, A, W, np.nan_to_num(allowed[block] / scales[block])):
            found = self._expanded(*pair)
            if (np.abs(found.A @ found.W - self._original) <= allowed).all():
                return [found]
        return []

    def _expanded(self, A: np.ndarray, W: np.ndarray) -> Factors:
        return Factors(A[self._row_of] * self._row_scale[:, None], W[:, self._column_of] * self._column_scale)


def trivial(M: np.ndarray) -> Factors:
    """One term for each nonzero row, or for each nonzero column if those are fewer."""
    rows, columns = (np.flatnonzero(M.astype(bool).any(axis=axis)) for axis in (1, 0))
    if len(rows) < len(columns):
        return Factors(((np.arange(len(M))[:, None] == rows) * 1).astype(M.dtype), M[rows])
    return Factors(M[:, columns], ((columns[:, None] == np.arange(M.shape[1])) * 1).astype(M.dtype))


def balance(M: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """B, u, v with M[i, j] = B[i, j] exp(u[i] + v[j]), where B's positive entries average 1 in every line.

    B is the same however M was scaled. Unlike equal sums, these averages can be met for any pattern of zeros.
    """
    if M.shape[1] > len(M):
        B, by_column, by_row = balance(M.T)
        return np.ascontiguousarray(B.T), by_row, by_column
    L, positive = _logarithms(M), M.astype(bool)
    m, n = positive.sum(axis=0), positive.sum(axis=1)
    # Start from the least-squares fit of the logarithms, which removes any scaling in one step.
    finite, share = np.where(positive, L, 0), positive / n[:, None]
    laplacian = np.diag(m) - positive.T @ share
    v: Any = np.linalg.lstsq(laplacian, finite.sum(axis=0) - finite.sum(axis=1) @ share, rcond=1e-11)[0]
    for _ in range(min(2000, 20 + 10**7 // L.size)):
        u = np.logaddexp.reduce(L - v, axis=1) - np.log(n)
        v, before = np.logaddexp.reduce(L - u[:, None], axis=0) - np.log(m), v
        if np.abs(v - before).max() < 1e-13:
            break
    return np.ascontiguousarray(np.exp(L - u[:, None] - v)), u, v


def _distinct_rows(M: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """kept, index, scale and R, one row for each of M[kept], with M = scale[:, None] * R[index]."""
    if M.dtype == object:
        scale = np.array([_content(row) for row in M])
        R = np.array([_divided(row, unit or Fraction(1)) for row, unit in zip(M, scale, strict=True)], object)
        keys = list(map(tuple, R))
    else:
        L, scale, R = _logarithms(M), M.max(axis=1), M
        keys = [(np.round(row - row.max(), 11) + 0.0).tobytes() if row.max() > -np.inf else () for row in L]
    first: dict[object, int] = {}
    leader = np.array([first.setdefault(key, i) if scale[i] else -1 for i, key in enumerate(keys)])
    kept = np.array(list(first.values()))
    index = np.searchsorted(kept, leader)
    if M.dtype != object:
        scale = scale / scale[kept][index]
    return kept, index, scale, R[kept]


def _content(row: np.ndarray) -> Fraction:
    """The largest number of which all entries are whole multiples."""
    return Fraction(gcd(*(x.numerator for x in row)), lcm(*(x.denominator for x in row)))


def _divided(row: np.ndarray, unit: Fraction) -> list[int]:
    top, bottom = unit.as_integer_ratio()
    return [x.numerator // top * (bottom // x.denominator) for x in row]


def _logarithms(M: np.ndarray) -> np.ndarray:
    if M.dtype == object:  # these integers may be beyond the range of floats
        return np.array([[log(x) if x else -np.inf for x in row] for row in M])
    return np.log(M, out=np.full(M.shape, -np.inf), where=M > 0)
