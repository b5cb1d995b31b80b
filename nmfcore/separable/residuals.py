"""The bookkeeping under the greedy search: what is left of each row as directions are projected out."""

import numpy as np

from .._engine.arrays import Floats
from .rows import squared_lengths

_ROUND = 64  # most steps between two projections of all the rows


class Residuals:
    """Acts as if every step projected every row, but does so only once in a round of steps.

    Within a round the rows stay as they are, and Pythagoras updates their lengths from one product a step.
    Lengths only shrink, so a long search follows just the leading rows, until they fall to the rest.
    """

    def __init__(self, points: Floats) -> None:
        self._rows, self._n_steps = np.array(points, dtype=float), 0
        self._basis: Floats  # of the directions projected out in this round
        self._begin_round()

    def longest(self) -> tuple[int, float]:
        """The index of the longest residual, and its length."""
        if len(self._basis) == _ROUND or self._squares.max() < self._trusted:
            self._rows = _project(self._rows, self._basis)
            self._begin_round()
        best = self._squares.argmax()
        return self._leaders[best], self._squares[best] ** 0.5

    def move_origin_to(self, row: int) -> None:
        """Subtract one row from all, before any projection."""
        self._rows -= self._rows[row].copy()
        self._begin_round()

    def project_out(self, row: int) -> None:
        """Remove from every residual its part along that of `row`."""
        direction = self._rows[row]
        for _ in range(2):  # a second Gram-Schmidt step removes the first one's rounding
            direction = direction - self._basis @ direction @ self._basis
        self._basis = self._room[: len(self._basis) + 1]
        self._basis[-1] = direction / np.sqrt(direction @ direction)
        self._squares -= (self._leading_rows @ self._basis[-1]) ** 2
        self._n_steps += 1

    def _begin_round(self) -> None:
        squares = squared_lengths(self._rows)
        bar = np.sort(squares)[-256 - len(squares) // 16 :][0] if self._n_steps >= _ROUND else 0
        self._leaders = np.flatnonzero(squares >= bar)
        self._leading_rows = self._rows[self._leaders] if bar else self._rows
        self._squares = squares[self._leaders]
        self._trusted = max(bar, 1e-8 * squares.max())  # below that, cancellation has eaten half the digits
        self._room = np.empty((_ROUND, self._rows.shape[1]))
        self._basis = self._room[:0]


def _project(rows: Floats, basis: Floats) -> Floats:
    """The rows' parts orthogonal to the k rows of `basis`, in k fewer coordinates. Overwrites `rows`.

    A reflection takes the basis into the first k coordinates, which we then drop.
    """
    k, normals = len(basis), basis.copy()
    left, _, right = np.linalg.svd(basis[:, :k])
    normals[:, :k] += left @ right
    images = 2 * np.linalg.inv(normals @ normals.T) @ normals[:, k:]
    for part in np.array_split(rows, 1 + rows.size // 2**18):  # each stays in the cache
        part[:, k:] -= part @ normals.T @ images
    return rows[:, k:]
