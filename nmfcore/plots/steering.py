"""Pictures for choosing K, and for topics through time."""

import numpy as np
from matplotlib.axes import Axes

from .._engine.arrays import Floats
from ..topics.history import Prevalence
from .curves import draw_band
from .style import BLUE, GREY, VERMILION


def draw_spectrum(ax: Axes, spectrum: Floats, K: int) -> Axes:
    """A model's `spectrum_`, with its first K eigenvalues picked out. The first, near 1, is left out."""
    ranks, (values, bars) = np.arange(2, len(spectrum) + 1), spectrum[1:].T
    ax.scatter(ranks, values, s=14, c=[BLUE if k <= K else GREY for k in ranks])
    ax.plot(ranks, bars, color=VERMILION, linewidth=1.5, label="the bar")
    ax.set(xlabel="rank", ylabel="eigenvalue", ylim=(0, None))
    ax.locator_params(axis="x", integer=True)
    ax.legend(loc="upper right")
    return ax


def draw_prevalence(ax: Axes, history: Prevalence, k: int, color: str, label: str) -> Axes:
    """Topic k's share of each period, in percent, and its band."""
    mean, low, high = (100 * shares[:, k] for shares in (history.mean, history.low, history.high))
    draw_band(ax, history.periods, mean, low, high, shade=0.3, color=color, label=label)
    return ax
