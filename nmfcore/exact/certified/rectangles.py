"""Bounds from supports: each nonnegative rank-one term is positive on a rectangle that holds no zero of M."""

from collections.abc import Iterator
from itertools import count, pairwise

import numpy as np
from pysat.solvers import Cadical195

from .core import Core, Proof

MAX_SIDE = 64  # the solver sees the rows and columns with the most zeros; a submatrix's bound holds for M
MAX_REFINEMENTS = 3 * 10**6  # clauses; leaving some out can only weaken the bound

Entry = tuple[int, int]


def fooling_set(positive: np.ndarray, zero: np.ndarray, seed: int = 0) -> list[Entry]:
    """Positive entries of which no two fit in one rectangle: the largest of several greedy tries."""
    rng, best = np.random.default_rng(seed), list[Entry]()
    for _ in range(min(200, 1 + 10**5 // zero.size)):
        i, j = np.nonzero(positive)
        chosen, promise = [], (1 + zero.sum(axis=1)[i] + zero.sum(axis=0)[j]) * rng.uniform(0.5, 1, len(i))
        while len(i):
            pick = promise.argmax()
            chosen.append((int(i[pick]), int(j[pick])))
            apart = zero[i[pick], j] | zero[i, j[pick]]
            i, j, promise = i[apart], j[apart], promise[apart]
        best = max(best, chosen, key=len)
    return best


def cover_bounds(core: Core, sizes: range, seed: int, *, conflicts: int = -1) -> Iterator[Proof]:
    """Rule out each of `sizes` in turn, until the solver finds a cover that it cannot object to.

    It also stops at a question that takes more than `conflicts` conflicts; -1 sets no limit.
    """

    def solve(solver: Cadical195) -> bool | None:
        solver.conf_budget(conflicts)
        return solver.solve_limited()

    block = np.ix_(*(np.argsort(-core.zero.sum(axis=axis), kind="stable")[:MAX_SIDE] for axis in (1, 0)))
    zero, low, high = core.zero[block], core.low[block], core.high[block]
    fooling = fooling_set(low > 0, zero, seed)
    for r in sizes:
        if r >= min(zero.shape):
            return
        formula = CoverFormula(low > 0, zero, r)
        with Cadical195(bootstrap_with=formula.cover(fooling[:r])) as solver:
            reason = f"no {r} rectangles cover the positive entries and avoid the zeros"
            if covered := solve(solver):
                solver.append_formula(formula.refinement(low, high, seed))
                reason = f"every cover by {r} rectangles forces a term with unequal cross products"
                covered = solve(solver)
        if covered is not False:  # None is no answer
            return
        yield Proof(r + 1, f"{reason} (SAT)")


class CoverFormula:
    """Clauses for r rectangles. The k-th holds row i if a[i, k], column j if w[j, k], entry e if z[e, k]."""

    def __init__(self, positive: np.ndarray, zero: np.ndarray, r: int) -> None:
        self.zero, self.r, self._unused = zero, r, count(1)
        self.i, self.j = np.nonzero(positive)
        self.a, self.w, self.z = (self._variables(size) for size in (*zero.shape, len(self.i)))

    def _variables(self, n: int) -> np.ndarray:
        return np.fromiter(self._unused, int, n * self.r).reshape(n, self.r)

    def cover(self, fooling: list[Entry]) -> list[list[int]]:
        a, w, z = self.a, self.w, self.z
        i, j = np.nonzero(self.zero)
        clauses = z.tolist() + _either(-a[i], -w[j]) + _either(-z, a[self.i]) + _either(-z, w[self.j])
        # Rectangles have no order, so give the first ones to the fooling set and sort the rest.
        for k, (row, column) in enumerate(fooling):
            clauses += [[int(a[row, k])], [int(w[column, k])]]
        for left, right in pairwise(a.T[len(fooling) :].tolist()):
            tied = next(self._unused)
            clauses.append([tied])
            for x, y in zip(left, right, strict=True):
                before, tied = tied, next(self._unused)
                clauses += [[-before, x, -y], [-before, x, tied], [-before, -y, tied]]
        return clauses

    def refinement(self, low: np.ndarray, high: np.ndarray, seed: int) -> Iterator[list[int]]:
        """If M[i, j] M[p, l] > M[i, l] M[p, j], then (i, j) and (p, l) cannot both be one term's alone."""
        z, elsewhere = self.z, self._variables(len(self.z))
        for k in range(self.r):
            yield from np.column_stack([-elsewhere[:, k], np.delete(z, k, axis=1)]).tolist()
        across, blocked = high[np.ix_(self.i, self.j)], self.zero[np.ix_(self.i, self.j)]
        unequal = np.outer(low[self.i, self.j], low[self.i, self.j]) > across * across.T
        pairs = np.argwhere(np.triu(unequal & ~blocked & ~blocked.T))
        e, f = np.random.default_rng(seed).permutation(pairs)[: MAX_REFINEMENTS // self.r].T
        for k in range(self.r):
            yield from _either(elsewhere[e, k], elsewhere[f, k])


def _either(first: np.ndarray, second: np.ndarray) -> list[list[int]]:
    return np.column_stack([first.ravel(), second.ravel()]).tolist()
