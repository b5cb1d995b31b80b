"""Vavasis' equivalence: rank+(M) = rank(M) exactly when a simplex fits between two nested polytopes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import linprog

from .rational import Exact, exact, matmul, nonnegative_matrix, rank, row_basis, solve


@dataclass(frozen=True, eq=False)
class Nesting:
    """Polytopes P_in inside P_out, of dimension r - 1, in homogeneous coordinates.

    The point p is the column (p, 1), or any positive multiple of it. Both matrices have rank r.
    """

    walls: Exact  # (m, r): P_out is where walls @ x >= 0
    points: Exact  # (r, n): P_in is the hull of these columns

    @property
    def matrix(self) -> Exact:
        """The slack of every point at every wall: a nonnegative matrix of rank r."""
        return matmul(self.walls, self.points)


def matrix_to_nesting(M: Any) -> Nesting:
    """The nested polytopes of M >= 0, whose `matrix` is M again.

    The first r = rank(M) independent rows determine the others, so they serve as coordinates. The last
    coordinate is replaced by the sum of all r, which is positive on P_out. Scaling by that sum, rather
    than by whole column sums, changes the picture by a perspective and keeps the fractions short.
    """
    M = nonnegative_matrix(M)
    points = M[row_basis(M)]
    points[-1] = points.sum(axis=0)
    return Nesting(solve(points.T, M.T).T, points)


def polytopes_to_nesting(points: Any, normals: Any, offsets: Any) -> Nesting:
    """P_in = the hull of the rows of `points`, inside a bounded P_out = {x : normals @ x <= offsets}."""
    points, normals, offsets = exact(points), exact(normals), exact(offsets)
    if points.ndim != 2 or normals.shape != (offsets.size, points.shape[1]):
        shapes = points.shape, normals.shape, offsets.shape
        raise ValueError(f"points, normals and offsets must have shapes (n, d), (m, d), (m,); got {shapes}")
    nesting = Nesting(np.column_stack([-normals, offsets]), homogeneous(points))
    if rank(nesting.points) < len(nesting.points):
        raise ValueError("P_in must be full-dimensional; its points lie in one hyperplane")
    if (nesting.matrix < 0).any():
        raise ValueError("P_in must lie inside P_out; one of its points is outside")
    # Bounded means that the normals span the space, and that positive weights balance them.
    directions = np.array([row / max(abs(row)) for row in normals if row.any()], dtype=float)
    d = points.shape[1]
    balance = {"A_eq": directions.T, "b_eq": np.zeros(d), "bounds": (1, None)}
    if rank(normals) < d or not linprog(np.zeros(len(directions)), **balance).success:
        raise ValueError("P_out must be bounded")
    return nesting


def simplex_to_factors(nesting: Nesting, vertices: Any) -> tuple[Exact, Exact]:
    """A, W with A W = nesting.matrix, from r vertices (homogeneous columns).

    A >= 0 says that the simplex is inside P_out, and W >= 0 that it holds P_in.
    """
    return matmul(nesting.walls, vertices), solve(vertices, nesting.points)


def factors_to_simplex(nesting: Nesting, A: Any) -> Exact:
    """The vertices (homogeneous columns) whose slacks are the columns of A, a left factor with r columns."""
    return solve(nesting.walls, A)


def homogeneous(points: Any) -> Exact:
    """Points as rows (n, d), turned into columns (d + 1, n) that end in 1."""
    return exact(np.vstack([exact(points).T, np.ones(len(points), dtype=int)]))


def affine(columns: Any) -> Exact:
    """Homogeneous columns (d + 1, n), turned into points as rows (n, d)."""
    columns = exact(columns)
    return (columns[:-1] / columns[-1]).T
