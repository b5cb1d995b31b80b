"""3-SAT and d-SUM as questions of the form rank+(M) = rank(M), by joining gadgets.

A point has one block of three coordinates per gadget, then a tail with one coordinate per constraint. A
read-out forces a tail coordinate above a linear form of one block, so each choice of triangle has a cost.
The last inner point is inside the simplex only if the costs stay within a budget.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from numbers import Integral
from typing import Any

import numpy as np

from .gadgets import Gadget, sum_gadget, variable_gadget
from .nesting import Nesting, factors_to_simplex, simplex_to_factors
from .rational import Exact, exact, is_factorization

MAX_RANK = 300

ReadOut = tuple[int, int, Exact]  # gadget, tail coordinate, linear form


@dataclass(frozen=True, eq=False)
class Reduction:
    nesting: Nesting
    gadgets: list[Gadget]
    read_outs: list[ReadOut]

    @property
    def matrix(self) -> Exact:
        return self.nesting.matrix

    @property
    def rank(self) -> int:
        return len(self.nesting.points)


def sat_reduction(clauses: Sequence[Sequence[int]]) -> Reduction:
    """A matrix of rank r = 3 variables + clauses, with rank+ = r exactly when the formula is satisfiable.

    A clause lists one to three literals: 2 is the second variable and -2 its negation. A choice is a truth
    value per variable. The construction is Vavasis', written with cones and integers.
    """
    if len(clauses) == 0:
        raise ValueError("the formula needs at least one clause")
    for clause in clauses:
        literals = all(isinstance(literal, Integral) and literal != 0 for literal in clause)
        if not (literals and 1 <= len(clause) == len(set(map(abs, clause))) <= 3):
            raise ValueError(f"a clause must be 1 to 3 nonzero integers on distinct variables; got {clause}")
    n_variables = max(abs(literal) for clause in clauses for literal in clause)
    _check_rank(3 * n_variables + len(clauses))
    read_outs = [
        (abs(literal) - 1, j, exact([-2, 2, -1] if literal > 0 else [1, -2, 0]))
        for j, clause in enumerate(clauses)
        for literal in clause
    ]
    budget = [2 * len(clause) - 1 for clause in clauses]  # a false literal costs 2 and a true one 0
    return _join([variable_gadget()] * n_variables, read_outs, height=8, centre=[4, 4, 8], budget=budget)


def sum_reduction(lists: Sequence[Sequence[Any]]) -> Reduction:
    """A matrix of rank r = 3d + 2, with rank+ = r exactly when one number from each of d lists sums to 0.

    A choice is an index into each list. The idea is Arora, Ge, Kannan and Moitra's; the coordinates are ours.
    """
    if len(lists) == 0 or any(np.ndim(numbers) != 1 or len(numbers) == 0 for numbers in lists):
        raise ValueError("d-SUM needs one or more lists, each with at least one number")
    d, values = len(lists), [exact(numbers) for numbers in lists]
    _check_rank(3 * d + 2)
    bound = max(1, *(max(abs(numbers)) for numbers in values))
    gadgets = [sum_gadget((numbers + bound) / (8 * bound)) for numbers in values]
    forms = exact([[-1, 2, -6], ["5/4", "-7/4", -6]])  # triangle t costs 3t and 3/4 - 3t
    read_outs = [(i, j, form) for i in range(d) for j, form in enumerate(forms)]
    return _join(gadgets, read_outs, height=3, centre=[3, 3, 3], budget=[Fraction(3 * d, 8)] * 2)


def choice_to_factors(reduction: Reduction, choice: Sequence[int]) -> tuple[Exact, Exact]:
    """A >= 0 and W with A W = M, from one triangle per gadget. W >= 0 exactly for the solutions."""
    sizes = [len(gadget.triangles) for gadget in reduction.gadgets]
    if len(choice) != len(sizes) or any(c not in range(size) for c, size in zip(choice, sizes, strict=True)):
        raise ValueError(f"choice must hold one index below each of {sizes}; got {choice}")
    vertices, tail = exact(np.eye(reduction.rank, dtype=int)), 3 * len(sizes)
    for i, gadget in enumerate(reduction.gadgets):
        vertices[_block(i), _block(i)] = gadget.triangles[int(choice[i])]
    for i, j, form in reduction.read_outs:  # lift each vertex just enough to be inside P_out
        vertices[tail + j, _block(i)] = np.maximum(0, form @ vertices[_block(i), _block(i)])
    return simplex_to_factors(reduction.nesting, vertices)


def factors_to_choice(reduction: Reduction, A: Any, W: Any) -> list[int]:
    """The solution held by any exact nonnegative factorization with r terms, in any order and scale."""
    if np.shape(A)[1:] != (reduction.rank,) or not is_factorization(reduction.matrix, A, W):
        raise ValueError(f"A and W must be exact nonnegative factors of M with {reduction.rank} terms")
    vertices = factors_to_simplex(reduction.nesting, A)
    return [
        [_directions(triangle) for triangle in gadget.triangles].index(_directions(vertices[_block(i)]))
        for i, gadget in enumerate(reduction.gadgets)
    ]


def _join(
    gadgets: list[Gadget], read_outs: list[ReadOut], *, height: int, centre: list[int], budget: list[Any]
) -> Reduction:
    """The gadgets' points get tails of `height`, which is high enough that they constrain no cost."""
    tail = 3 * len(gadgets)
    axes = np.eye(tail + len(budget), dtype=int).astype(object)
    walls = [gadget.nesting.walls @ axes[_block(i)] for i, gadget in enumerate(gadgets)]
    walls += [axes[tail:], *(axes[tail + j] - form @ axes[_block(i)] for i, j, form in read_outs)]
    lift = height * axes[tail:].sum(axis=0)
    points = [gadget.nesting.points.T @ axes[_block(i)] + lift for i, gadget in enumerate(gadgets)]
    points += [axes[tail:], exact(centre * len(gadgets) + budget)]
    return Reduction(Nesting(exact(np.vstack(walls)), exact(np.vstack(points)).T), gadgets, read_outs)


def _block(i: int) -> slice:
    return slice(3 * i, 3 * i + 3)


def _directions(columns: Exact) -> set[tuple[Fraction, ...]]:
    return {tuple(column / column.sum()) for column in columns.T if column.any()}


def _check_rank(r: int) -> None:
    if r > MAX_RANK:
        raise ValueError(f"reductions are limited to rank {MAX_RANK}; this one would have rank {r}")
