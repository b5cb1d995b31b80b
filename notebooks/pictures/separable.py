"""Pictures of hulls, loners and unmixed scenes, for notebooks 04 and 05."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from mpl_toolkits.mplot3d.art3d import Poly3DCollection
from scipy.spatial import ConvexHull

from nmfcore._engine.arrays import Array
from nmfcore.plots import BLUE, GREEN, GREY, ORANGE, PURPLE, SKY, TRUTH, VERMILION, draw_median, subplots

from .triangle import plane

_METHODS = {
    "auto": ("default", BLUE, "o"),
    "spa": ("SPA", VERMILION, "s"),
    "snpa": ("SNPA", GREEN, "^"),
    "xray": ("XRAY", ORANGE, "v"),
    "preconditioned_spa": ("preconditioned SPA", PURPLE, "D"),
    "smoothed_spa": ("smoothed SPA", SKY, "X"),
    "gillis_luce": ("Gillis–Luce LP", "black", "P"),
    "hottopixx": ("Hottopixx", GREY, "*"),
}


def _outline(rows: Array) -> Array:
    points = plane(rows).T
    order = ConvexHull(points, qhull_options="QJ").vertices if len(points) > 2 else np.arange(len(points))
    return points[np.r_[order, order[:1]]].T


def draw_simplex(ax: Axes, M: Array, marked: Array, *, hull_of: Array, label: str = "loners") -> Axes:
    """The normalized rows of a three-column M, with the `marked` ones in colour and one hull shaded."""
    ax.plot(*_outline(np.eye(3)), color=GREY, linewidth=0.8)
    ax.fill(*_outline(hull_of), color=SKY, alpha=0.25, linewidth=0)
    ax.plot(*plane(M), "o", color=GREY, markersize=4)
    ax.plot(*plane(M[marked]), "o", color=VERMILION, markersize=6, label=label)
    ax.set(aspect="equal", xlim=(-0.03, 1.03), ylim=(-0.05, 0.9))
    ax.set_axis_off()
    return ax


def draw_test(ax: Axes, x: Array, nearest: Array | None = None, radius: float = 0) -> None:
    """The row under test, with its nearest mixture or its ignored ℓ1 ball, which is a hexagon."""
    if radius:
        moves = (np.eye(3)[:, None] - np.eye(3))[~np.eye(3, dtype=bool)]
        ball = _outline(x + radius / 2 * moves)
        ax.fill(*ball, color=ORANGE, alpha=0.35, linewidth=0, zorder=1, label="ignored ball")
    if nearest is not None:
        ax.plot(*plane([x, nearest]), color="black", label="to the nearest mixture")
    ax.plot(*plane(x), "*", color=BLUE, markersize=15, label="row under test")
    ax.legend(loc="upper left", bbox_to_anchor=(0.68, 1))


def draw_matrices(title: str, matrices: dict[str, Array], columns: list[Any]) -> Figure:
    """Small matrices side by side, with their entries written in and their columns named."""
    figure, axes = subplots(1, len(matrices), size=(9, 3))
    for ax, (name, matrix), names in zip(axes, matrices.items(), columns, strict=True):
        pure = (matrix > 0) & (np.count_nonzero(matrix, axis=0) == 1)
        ax.imshow(0.15 * (matrix > 0) + 0.85 * pure, cmap="Blues", vmin=0, vmax=1.3)
        for (i, j), value in np.ndenumerate(matrix):
            ax.text(j, i, f"{value:g}", ha="center", va="center", color="white" if pure[i, j] else "black")
        ax.set(title=name, yticks=[], xlabel="column of $H$")
        ax.set_xticks(range(len(names)), names)
        ax.spines[:].set_visible(False)
    figure.suptitle(title)
    return figure


def draw_cone(M: Array, anchors: Array) -> Figure:
    """Three-column rows as rays of a cone, and the same rows after normalization."""
    figure, (unused, flat) = subplots(1, 2, size=(9.5, 4.5))
    unused.remove()
    space = figure.add_subplot(1, 2, 1, projection="3d", elev=18, azim=-20)
    for j, row in enumerate(M):
        color = VERMILION if j in anchors else GREY
        space.plot(*np.c_[np.zeros(3), row], "-o", color=color, markevery=[1])
        space.text(*(row + 0.25), str(j))
        flat.annotate(str(j), tuple(plane(row)), (7, 5), textcoords="offset points")
    rim = M[anchors] / M[anchors].sum(axis=1, keepdims=True) * M.sum(axis=1).max()
    for a, b in zip(rim, np.roll(rim, 1, axis=0), strict=True):
        space.add_collection3d(Poly3DCollection([[0 * a, a, b]], color=SKY, alpha=0.15))
    space.set(xlim=(0, 6), ylim=(0, 6), zlim=(0, 6), xticks=[0, 5], yticks=[0, 5], zticks=[0, 5])
    space.set(xlabel="$x_0$", ylabel="$x_1$", zlabel="$x_2$")
    space.set_box_aspect(None, zoom=0.9)
    space.grid(False)
    draw_simplex(flat, M, anchors, hull_of=M[anchors])
    figure.suptitle("Three rays span a cone that holds the rest; normalized, they are its vertices")
    return figure


def draw_robustness(table: Any) -> Figure:
    """The share of anchors found against noise: a panel for each benchmark, a curve for each method."""
    figure, axes = subplots(2, 2, size=(10, 7.2), sharey=True)
    for ax, ((kind, condition), panel) in zip(axes.flat, table.groupby(["kind", "condition"]), strict=True):
        for method, (label, color, marker) in _METHODS.items():
            if len(rows := panel[panel.method == method]):
                ax.semilogx(rows.delta, rows.found, color=color, marker=marker, label=label, linewidth=1.4)
        name = "Dirichlet mixtures" if kind == "dirichlet" else "Middle points"
        ax.set(title=name + (", condition number 1,000" if condition else ""), xlabel="noise level δ")
        ticks = np.sort(panel.delta.unique())[[0, 2, 4, 6]]
        ax.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
        ax.minorticks_off()
    figure.supylabel("share of true anchors found (mean)", fontsize=12)
    figure.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    figure.suptitle("No method wins on every benchmark (recorded)")
    return figure


def draw_scene(title: str, A: Array, W: Array, spectra: dict[str, Array]) -> Figure:
    """Above, each material's share of a square image. Below, its spectrum W, and each method's estimate."""
    figure, axes = subplots(2, len(W), size=(11, 5.8), sharey="row")
    side = round(np.sqrt(len(A)))
    for k, (top, bottom) in enumerate(axes.T):
        image = top.imshow((A[:, k] / A.sum(axis=1).clip(1e-12)).reshape(side, side), vmin=0, vmax=1)
        top.set(title=f"material {k}", xticks=[], yticks=[])
        for method, found in spectra.items():
            label, color, _ = _METHODS[method]
            bottom.plot(found[k] / found[k].mean(), color=color, label=label, linewidth=1.5)
        bottom.plot(W[k] / W[k].mean(), label="truth", **TRUTH)
        bottom.set(xlabel="band")
    axes[1, 0].set(ylabel="reflectance / its mean")
    figure.colorbar(image, ax=axes[0], label="share of the pixel's light")
    figure.legend(*axes[1, 0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    figure.suptitle(title)
    return figure


def draw_errors(levels: Array, errors: dict[str, Array], bound: Array) -> Figure:
    """Errors (runs × levels) against the noise as a share of the guarantee's limit, beside their bound."""
    figure, ax = subplots(size=(8, 4.8))
    ax.set(xscale="log", yscale="log")
    for (name, values), color in zip(errors.items(), [VERMILION, BLUE, GREEN], strict=False):
        draw_median(ax, levels, values, shade=0.2, marker="o", color=color, label=name)
    ax.plot(levels, bound, label="bound 10ε/α + 4ε", **TRUTH)
    ax.axvspan(1, levels[-1], color=GREY, alpha=0.15, linewidth=0, label="no guarantee")
    ax.set(xlabel="ε / largest ε that the guarantee allows", ylabel="largest ℓ1 error of a row")
    ax.set(title="The bound holds, and recovery breaks down soon after it ends")
    ax.legend(loc="upper left")
    return figure
