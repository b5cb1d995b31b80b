"""Curves with a band around them, and with a name at their end."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D


def draw_band(ax: Axes, x: Any, y: Any, low: Any, high: Any, *, shade: float = 0.15, **style: Any) -> Line2D:
    """The curve y, with `low` to `high` shaded in its colour."""
    (line,) = ax.plot(x, y, **style)
    ax.fill_between(x, low, high, color=line.get_color(), alpha=shade, linewidth=0)
    return line


def draw_median(ax: Axes, x: Any, runs: Any, **style: Any) -> Line2D:
    """The median of several runs, which are rows, with their range shaded."""
    return draw_band(ax, x, np.median(runs, axis=0), np.min(runs, axis=0), np.max(runs, axis=0), **style)


def label_end(line: Line2D, text: str | None = None, *, lift: float = 0) -> None:
    """Name a curve at its last point, `lift` points higher. The default name is its label."""
    assert isinstance(line.axes, Axes)
    end = tuple(np.asarray(line.get_xydata())[-1])
    name, color = text or str(line.get_label()), line.get_color()
    line.axes.annotate(name, end, (7, lift), textcoords="offset points", va="center", color=color)
