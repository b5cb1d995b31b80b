"""Pictures of nested polygons, and of the matrices that the hardness reductions build from them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from nmfcore.exact.nesting import Nesting
from nmfcore.exact.polygons import greedy_path, outlines
from nmfcore.exact.reductions import Reduction
from nmfcore.plots import BLUE, GREY, PALETTE, TRUTH, VERMILION

# A view takes homogeneous coordinates to (x, y, 1) on the page, up to scale.
PLAIN = np.eye(3)
TRIANGULAR = np.array([[-(3**0.5) / 2, 3**0.5 / 2, 0], [-0.5, -0.5, 1], [1, 1, 1]])


def round_view(nesting: Nesting) -> np.ndarray:
    """A view that scales each column of the matrix to sum 1, and spreads the points evenly about 0."""
    total, nonzero = nesting.walls.sum(axis=0), nesting.points[:, nesting.points.any(axis=0)]
    points = np.asarray(nonzero / (total @ nonzero), dtype=float)
    centre, height = points.mean(axis=1, keepdims=True), np.asarray(total, dtype=float)
    directions, spread, _ = np.linalg.svd(points - centre)
    whiten = directions[:, :2].T / spread[:2, None]
    return np.vstack([whiten @ (np.eye(3) - centre * height), height])


def draw_nesting(ax: Axes, nesting: Nesting, polygons: Sequence[Any] = (), *, view: Any = PLAIN) -> Axes:
    """P_out in black, P_in in grey with its points, and each of `polygons` in a colour."""
    inner, outer = outlines(nesting)
    ax.fill(*_on_page(outer, view), facecolor="none", edgecolor="black", lw=1.5)
    ax.fill(*_on_page(inner, view), facecolor="0.87", edgecolor=GREY)
    for k, polygon in enumerate(polygons):
        closed = np.column_stack([polygon, polygon[:, 0]])
        ax.plot(*_on_page(closed, view), "o-", color=PALETTE[k % 6], lw=1.6, ms=6)
    ax.plot(*_on_page(nesting.points, view), ".", color="black", ms=6)
    ax.set_aspect("equal")
    ax.set_axis_off()
    return ax


def draw_path(ax: Axes, nesting: Nesting, path: Any, closes: bool) -> Axes:
    """A greedy path around the origin from a marked start, with its points numbered."""
    draw_nesting(ax, nesting)
    points, colour = _on_page(path, PLAIN), BLUE if closes else VERMILION
    ax.plot(*points, "o-", color=colour, ms=5, lw=1.5)
    ax.plot(*points[:, 0], "*", color="black", ms=14)
    for k, point in enumerate(points.T):
        reach = 1.32 if k == points.shape[1] - 1 else 1.14  # the last point is often next to the first
        x, y = reach * point
        ax.text(x, y, f"$x_{k}$", ha="center", va="center")
    ax.margins(0.17)
    return ax


def draw_overshoot(ax: Axes, nesting: Nesting, starts: dict[Any, Any], *, view: Any = PLAIN) -> Axes:
    """How far three greedy steps get past each start, as an angle at the origin, against its key."""
    paths, closes = zip(*(greedy_path(nesting, start, 3) for start in starts.values()), strict=True)
    turns = [np.diff(np.angle([1, 1j] @ _on_page(path, view), deg=True)) % 360 for path in paths]
    x, overshoot = np.array(list(starts), dtype=float), np.sum(turns, axis=1) - 360
    ax.axhline(0, **TRUTH)
    ax.plot(x, overshoot, color=VERMILION, lw=1.5)
    ax.plot(x[list(closes)], overshoot[list(closes)], "o", color=BLUE, ms=5)
    ax.set(ylabel="$x_3$ past $x_0$ (degrees)", title=f"{sum(closes)} of {len(x)} starts close")
    return ax


def draw_reduction(axes: Sequence[Axes], reduction: Reduction, A: Any, W: Any) -> None:
    """M, A and W on three axes, each scaled to its largest entry. Zeros are white."""
    for ax, name, matrix in zip(axes, "MAW", (reduction.matrix, A, W), strict=True):
        values = np.asarray(matrix / matrix.max(), dtype=float)
        image = ax.imshow(np.ma.masked_equal(values, 0), vmin=0, vmax=1)
        ax.set(title=f"{name}: {len(values)} × {values.shape[1]}", xticks=[], yticks=[])
        ax.spines[:].set_visible(True)
    ax.figure.colorbar(image, ax=list(axes), shrink=0.8, label="entry / largest entry (white: 0)")


def _on_page(columns: Any, view: Any) -> np.ndarray:
    columns = columns[:, columns.any(axis=0)]
    x = view @ np.asarray(columns / abs(columns).max(axis=0), dtype=float)  # long integers overflow floats
    return x[:2] / x[2]
