"""The picture that compares ways of choosing K."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from nmfcore.plots import BLUE, GREY, TRUTH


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
