"""Pictures of polynomial systems: their unknowns, their sign patterns and a solver's verdicts."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap

from nmfcore.plots import BLUE, GREEN, GREY, ORANGE, SKY, VERMILION


def draw_product(ax: Axes, blocks: Sequence[str | tuple[str, int, int, bool]]) -> Axes:
    """A matrix equation to scale. A block is a symbol, or (name, rows, columns, whether it is unknown)."""
    left, tallest = 0.0, 0
    for block in blocks:
        if isinstance(block, str):
            ax.text(left + 0.6, 0, block, ha="center", va="center", size=16)
            left += 2.2
            continue
        name, m, n, unknown = block
        colours = ListedColormap([ORANGE if unknown else "0.85"])
        xs, ys = left + np.arange(n + 1), np.arange(m + 1) - m / 2
        ax.pcolormesh(xs, ys, np.zeros((m, n)), cmap=colours, edgecolors="white", lw=0.5, rasterized=True)
        ax.text(left + n / 2, -m / 2 - 0.4, name, ha="center", va="top")
        left, tallest = left + n + 1, max(tallest, m)
    ax.set(aspect="equal", xlim=(0, left), ylim=(-tallest / 2 - 2, tallest / 2))
    ax.set_axis_off()
    return ax


def draw_sign_patterns(
    ax: Axes,
    polynomials: Callable[..., Sequence[Any]],
    patterns: Mapping[tuple[int, ...], Sequence[float]],
    reach: float,
) -> Axes:
    """The curves of polynomials in x and y, and one point for each pattern, marked by its number of zeros."""
    x, y = np.meshgrid(*2 * [np.linspace(-reach, reach, 161)])
    for values in polynomials(x, y):
        ax.contour(x, y, values, [0], colors=GREY, linewidths=1.5)
    kinds = [("no zero", BLUE, "s"), ("one zero", GREEN, "^"), ("two zeros", VERMILION, "o")]
    for n_zeros, (name, colour, marker) in enumerate(kinds):
        points = [point for signs, point in patterns.items() if signs.count(0) == n_zeros]
        ax.plot(*zip(*points, strict=True), marker, color=colour, label=f"{name}: {len(points)}")
    ax.set(aspect="equal", xlabel="x", ylabel="y")
    ax.legend(title="patterns with", loc="center left", bbox_to_anchor=(1, 0.5))
    return ax


def draw_weights(ax: Axes, points: Any, triangle: Any, negative: Any) -> Axes:
    """Points (2, n) and a triangle (2, 3). Crosses mark the points that were given a `negative` weight."""
    ax.fill(*triangle, facecolor="none", edgecolor="black", lw=1.3)
    ax.plot(*points[:, ~negative], ".", color=BLUE)
    ax.plot(*points[:, negative], "x", color=VERMILION, ms=5)
    ax.set_aspect("equal")
    return ax


def draw_verdicts(ax: Axes, table: Any) -> Axes:
    """The recorded table `verdicts`: "sat", "unsat" or "unknown" for each matrix and system."""
    colours = {"sat": SKY, "unsat": ORANGE, "unknown": "0.92"}
    (rows, matrices), (columns, systems) = table.matrix.factorize(), table.unknowns.factorize()
    for i, j, verdict in zip(rows, columns, table.verdict, strict=True):
        ax.barh(i, 0.96, 0.88, j - 0.48, color=colours[verdict])
        ax.text(j, i, verdict, ha="center", va="center")
    ax.set_xticks(range(len(systems)), systems)
    ax.set_yticks(range(len(matrices)), matrices)
    ax.invert_yaxis()
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return ax
