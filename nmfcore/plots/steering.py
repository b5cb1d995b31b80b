"""Pictures for choosing K, and for topics through time."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from .._engine.arrays import Floats
from ..topics.history import Prevalence
from .style import BLUE, GREY, TRUTH, VERMILION


def draw_spectrum(ax: Axes, spectrum: Floats, K: int) -> Axes:
    """A model's `spectrum_`, with its first K eigenvalues picked out. The first, near 1, is left out."""
    ranks, (values, bars) = np.arange(2, len(spectrum) + 1), spectrum[1:].T
    ax.scatter(ranks, values, s=14, c=[BLUE if k <= K else GREY for k in ranks])
    ax.plot(ranks, bars, color=VERMILION, linewidth=1.5, label="the bar")
    ax.set(xlabel="rank", ylabel="eigenvalue", ylim=(0, None))
    ax.locator_params(axis="x", integer=True)
    ax.legend(loc="upper right")
    return ax


def draw_estimates(ax: Axes, runs: Any, title: str) -> Axes:
    """A table's `estimate` against its true `K`, with a band of 10% around the truth."""
    ends, ticks = np.array([4, 125]), [5, 10, 20, 50, 100]
    ax.fill_between(ends, 0.9 * ends, 1.1 * ends, color=GREY, alpha=0.3, linewidth=0)
    ax.plot(ends, ends, **TRUTH)
    ax.plot(runs["K"], runs["estimate"], "o", color=BLUE, alpha=0.6)
    ax.set(xscale="log", yscale="log", xlabel="true K", title=title)
    ax.set_xticks(ticks, list(map(str, ticks)))
    ax.set_yticks(ticks, list(map(str, ticks)))
    ax.minorticks_off()
    return ax


def draw_prevalence(ax: Axes, history: Prevalence, k: int, color: str, label: str) -> Axes:
    """Topic k's share of each period, in percent, and its band."""
    low, high = 100 * history.low[:, k], 100 * history.high[:, k]
    ax.fill_between(history.periods, low, high, color=color, alpha=0.3, linewidth=0)
    ax.plot(history.periods, 100 * history.mean[:, k], color=color, label=label)
    return ax
