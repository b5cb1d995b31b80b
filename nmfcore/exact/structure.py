"""The structure theorem: a stable factorization follows from M and at most 2 r^2 of its own entries."""

from dataclasses import dataclass
from itertools import combinations
from math import comb
from typing import Any

import numpy as np

from .rational import (
    Exact,
    column_basis,
    det,
    exact,
    inverse,
    is_factorization,
    matmul,
    nonnegative_matrix,
    row_basis,
)

MAX_SUBSETS = 2_000


@dataclass(frozen=True, eq=False)
class NormalForm:
    rows: list[int]  # a basis of the rows of A
    columns: list[int]  # a basis of the columns of W
    X: Exact  # A[rows], of shape (rank A, r)
    Y: Exact  # W[:, columns], of shape (r, rank W)


def simplex_maps(X: Any) -> dict[tuple[int, ...], Exact]:
    """For X (s, r) with independent rows, the map T (r, s) of each basis S of its columns.

    T is the inverse of X[:, S] in the rows S and 0 elsewhere, so w = T b solves X w = b using S alone.
    """
    X = exact(X)
    s, r = X.shape
    if comb(r, s) > MAX_SUBSETS:
        raise ValueError(f"limited to {MAX_SUBSETS} column subsets; {s} out of {r} gives {comb(r, s)}")
    maps = {}
    for subset in combinations(range(r), s):
        if det(X[:, subset]) != 0:
            maps[subset] = exact(np.zeros((r, s), dtype=int))
            maps[subset][list(subset)] = inverse(X[:, subset])
    return maps


def first_solutions(X: Any, B: Any) -> Exact | None:
    """For each column b of B, the w >= 0 with X w = b that has the first support; None if some b has no w.

    Supports are ordered by size, then as in a dictionary. The first one indexes independent columns, so it
    extends to a basis, and one of the `simplex_maps` finds it.
    """
    candidates = [matmul(T, B) for T in simplex_maps(X).values()]
    solutions = []
    for j in range(np.shape(B)[1]):
        allowed = [W[:, j] for W in candidates if min(W[:, j]) >= 0]
        if not allowed:
            return None
        solutions.append(min(allowed, key=lambda w: (np.count_nonzero(w), np.flatnonzero(w).tolist())))
    return np.column_stack(solutions)


def stabilize(A: Any, W: Any) -> tuple[Exact, Exact]:
    """Factors with the same product in which every column of W and row of A has the first support.

    Supports only ever move earlier, so the alternation ends.
    """
    A, W = nonnegative_matrix(A, "A"), nonnegative_matrix(W, "W")
    if A.shape[1] != len(W):
        raise ValueError(f"A must have as many columns as W has rows; got {A.shape} and {W.shape}")
    M = nonnegative_matrix(matmul(A, W), "A W")
    while True:
        new_W = _first_given(A, M)
        new_A = _first_given(new_W.T, M.T).T
        if np.array_equal(new_A, A) and np.array_equal(new_W, W):
            return A, W
        A, W = new_A, new_W


def encode(A: Any, W: Any) -> NormalForm:
    """The r (rank A + rank W) entries that determine a stable factorization, given its product."""
    stable_A, stable_W = stabilize(A, W)
    if not (np.array_equal(stable_A, exact(A)) and np.array_equal(stable_W, exact(W))):
        raise ValueError("only a stable factorization can be encoded; call stabilize(A, W) first")
    rows, columns = row_basis(A), column_basis(W)
    return NormalForm(rows, columns, stable_A[rows], stable_W[:, columns])


def decode(M: Any, form: NormalForm) -> tuple[Exact, Exact] | None:
    """The nonnegative factors of M that `form` stands for, or None. Any form is safe to try."""
    M = nonnegative_matrix(M)
    W = first_solutions(form.X, M[form.rows])
    At = first_solutions(form.Y.T, M[:, form.columns].T)
    return (At.T, W) if W is not None and At is not None and is_factorization(M, At.T, W) else None


def _first_given(A: Exact, M: Exact) -> Exact:
    rows = row_basis(A)
    W = first_solutions(A[rows], M[rows])
    assert W is not None  # the factor being replaced is itself a solution
    return W
