"""Systems of polynomial inequalities that say rank+(M) <= r, built in full and decided by z3."""

from dataclasses import dataclass
from math import ceil, inf
from typing import Any, Literal

import numpy as np
import z3

from .nesting import matrix_to_nesting
from .rational import Exact, column_basis, exact, inverse, nonnegative_matrix, rank, row_basis

MAX_TERMS = 5_000  # of m n r, the number of products in A W
MAX_DETERMINANT_RANK = 5
MAX_EXPANDED_ROWS = 7

Verdict = Literal["sat", "unsat", "unknown"]


@dataclass(frozen=True, eq=False)
class System:
    """Constraints on `unknowns`, and the factors that a solution stands for. All hold z3 terms."""

    unknowns: list[Any]
    constraints: list[Any]
    A: Exact
    W: Exact


@dataclass(frozen=True, eq=False)
class Decision:
    verdict: Verdict  # "unknown" proves nothing
    A: Exact | None = None  # exact factors, if the verdict is "sat" and z3's solution is rational
    W: Exact | None = None


def cohen_rothblum_system(M: Any, r: int) -> System:
    """Every entry of A and W is unknown: m r + n r unknowns, for any r."""
    M, context = _checked(M, r), z3.Context()
    A, W = _unknowns("a", len(M), r, context), _unknowns("w", r, M.shape[1], context)
    return System([*A.flat, *W.flat], _nonnegative(A, W) + _equal(A @ W, _terms(M, context)), A, W)


def basis_system(M: Any) -> System:
    """For r = rank(M): A = M[:, J] S and W = T M[I, :] on bases I and J, with 2 r^2 unknowns in S and T."""
    M, context = _checked(M), z3.Context()
    rows, columns = row_basis(M), column_basis(M)
    r = len(rows)
    S, T = _unknowns("s", r, r, context), _unknowns("t", r, r, context)
    A, W = _terms(M[:, columns], context) @ S, T @ _terms(M[rows], context)
    core = _terms(inverse(M[np.ix_(rows, columns)]), context)
    return System([*S.flat, *T.flat], _nonnegative(A, W) + _equal(S @ T, core), A, W)


def simplex_system(M: Any) -> System:
    """For r = rank(M): the r (r - 1) coordinates of an intermediate simplex S, and no equations.

    W = S^-1 points, and Cramer's rule clears the inverse. Swapping two vertices makes det S positive.
    """
    nesting, context = matrix_to_nesting(_checked(M)), z3.Context()
    r = len(nesting.points)
    if r > MAX_DETERMINANT_RANK:
        raise ValueError(f"the simplex system is limited to rank {MAX_DETERMINANT_RANK}; got rank {r}")
    coordinates = _unknowns("s", r, r - 1, context).T
    S = np.vstack([coordinates, _terms(np.ones((1, r), dtype=int), context)])
    A, scaled_W = _terms(nesting.walls, context) @ S, adjugate(S) @ _terms(nesting.points, context)
    volume = _expand(S)
    W = np.array([[entry / volume for entry in row] for row in scaled_W])
    # z3 meets the unknowns one vertex at a time; in other orders it stalls on 4 x 4 matrices.
    return System([*coordinates.flat], [*_nonnegative(A.T, scaled_W), volume > 0], A, W)


def decide(system: System, *, time_limit: float = 10) -> Decision:
    """Run z3's complete procedure for real arithmetic, for at most about `time_limit` seconds."""
    verdict, model = check(system.constraints, time_limit=time_limit)
    if verdict != "sat" or not all(z3.is_rational_value(model.eval(x, True)) for x in system.unknowns):
        return Decision(verdict)
    A, W = (
        exact([[model.eval(entry, True).as_fraction() for entry in row] for row in factor])
        for factor in (system.A, system.W)
    )
    return Decision(verdict, A, W)


def check(constraints: list[Any], *, time_limit: float = 10) -> tuple[Verdict, Any]:
    """Whether some real point meets all these z3 constraints, and z3's model if one does."""
    if not 0 < time_limit < inf:
        raise ValueError(f"time_limit must be a positive, finite number of seconds; got {time_limit}")
    solver = z3.Tactic("qfnra-nlsat", constraints[0].ctx).solver()
    solver.set(timeout=min(ceil(1000 * time_limit), 2**31))
    solver.add(constraints)
    answer = solver.check()
    if answer == z3.sat:
        return "sat", solver.model()
    return ("unsat" if answer == z3.unsat else "unknown"), None


def adjugate(R: Exact) -> Exact:
    """det(R) R^-1 by Cramer's rule, using only sums and products, so that the entries may be unknowns."""
    if len(R) > MAX_EXPANDED_ROWS:
        raise ValueError(f"determinants are expanded for at most {MAX_EXPANDED_ROWS} rows; got {len(R)}")
    indices = range(len(R))
    return np.array(
        [[(-1) ** (i + j) * _expand(np.delete(np.delete(R, j, 0), i, 1)) for j in indices] for i in indices],
        dtype=object,
    )


def _expand(R: Exact) -> Any:
    """The determinant, expanded along the first row."""
    if len(R) == 0:
        return 1
    return sum((-1) ** j * R[0, j] * _expand(np.delete(R[1:], j, 1)) for j in range(len(R)))


def _checked(M: Any, r: int | None = None) -> Exact:
    """M as an exact matrix, if its system is small enough. By default r is its rank."""
    n_entries = np.size(M)
    if r is None:
        r = rank(nonnegative_matrix(M)) if n_entries <= MAX_TERMS else 1
    if r < 1:
        raise ValueError(f"r must be at least 1; got {r}")
    if n_entries * r > MAX_TERMS:
        raise ValueError(
            f"polynomial systems are limited to m n r <= {MAX_TERMS}; got {n_entries * r} or more"
        )
    return nonnegative_matrix(M)


def _unknowns(letter: str, m: int, n: int, context: Any) -> Exact:
    names = [z3.Real(f"{letter}_{i}_{j}", context) for i in range(m) for j in range(n)]
    return np.array(names, dtype=object).reshape(m, n)


def _terms(M: Any, context: Any) -> Exact:
    return np.array([[z3.RealVal(str(x), context) for x in row] for row in M], dtype=object)


def _nonnegative(*matrices: Exact) -> list[Any]:
    return [entry >= 0 for matrix in matrices for entry in matrix.flat]


def _equal(left: Exact, right: Exact) -> list[Any]:
    return [a == b for a, b in zip(left.flat, right.flat, strict=True)]
