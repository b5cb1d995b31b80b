"""Pictures of topics and of words as points."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .._engine.arrays import Array, Floats
from .style import BLUE, GREY, VERMILION, subplots


def word_bars(ax: Axes, weights: Floats, vocabulary: Array, n: int = 10) -> Axes:
    """The n words of largest weight; if some weights are negative, half come from each end."""
    order = np.argsort(-weights)
    shown = np.r_[order[: n // 2], order[-(n // 2) :]] if weights.min() < 0 else order[:n]
    ax.barh(list(vocabulary[shown]), weights[shown], color=np.where(weights[shown] < 0, VERMILION, BLUE))
    ax.axvline(0, color="black", linewidth=0.8)
    ax.invert_yaxis()
    ax.locator_params(axis="x", nbins=3)
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    return ax


def word_points(ax: Axes, points: Floats, words: Sequence[str] = (), marked: Sequence[int] = ()) -> Axes:
    """Words as points of a plane, with the `marked` ones picked out."""
    colors = [VERMILION if i in marked else GREY for i in range(len(points))]
    ax.scatter(points[:, 0], points[:, 1], c=colors, s=50, zorder=3)
    for i, word in enumerate(words):
        color = VERMILION if i in marked else "black"
        label = ax.annotate(
            word, tuple(points[i]), (0, 8), textcoords="offset points", ha="center", color=color
        )
        label.set_bbox({"facecolor": "white", "edgecolor": "none", "pad": 1})
    ax.set_aspect("equal")
    ax.margins(0.13)
    ax.axis("off")
    return ax


def topic_history(ax: Axes, years: Array, shares: Floats) -> Axes:
    """A topic's mean share of the documents in each five-year period."""
    periods, period = np.unique(years // 5 * 5 + 2, return_inverse=True)
    ax.fill_between(periods, 100 * np.bincount(period, shares) / np.bincount(period), color=BLUE, linewidth=0)
    ax.set(xlim=(periods[0], periods[-1]), ylim=(0, None))
    return ax


def word_lists(columns: dict[str, Sequence[str]], title: str, width: float = 10) -> Figure:
    """Headed columns of text. As a picture, a ranking whose tail depends on rounding is not compared."""
    n_lines = max(map(len, columns.values()))
    widths = [max(map(len, [heading, *lines])) + 3 for heading, lines in columns.items()]
    figure, axes = subplots(
        1, len(columns), size=(width, 1 + 0.28 * n_lines), width_ratios=widths, squeeze=False
    )
    for ax, (heading, lines) in zip(axes[0], columns.items(), strict=True):
        for number, line in enumerate([heading, *lines]):
            ax.text(0, number, line, va="center", color="black" if number else BLUE, parse_math=False)
        ax.set(ylim=(n_lines + 0.5, -0.5))
        ax.axis("off")
    figure.suptitle(title)
    return figure
