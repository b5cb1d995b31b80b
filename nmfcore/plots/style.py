"""The course's look: Okabe and Ito's colour-blind-safe palette, in type that a back row can read."""

from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.rcsetup import cycler

BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY = "#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9"
GREY = "#999999"
TRUTH: dict[str, Any] = {"color": "black", "linestyle": "--", "linewidth": 1.3}

_METHODS = {
    "nmfcore": (BLUE, "o"),
    "anchors only": (SKY, "s"),
    "MALLET": (VERMILION, "D"),
    "tomotopy": (ORANGE, "^"),
    "scikit-learn": (GREEN, "v"),
    "anchortopics": (PURPLE, "P"),
    "Recover": (ORANGE, "X"),
    "RecoverL2": (GREEN, "s"),
    "RecoverKL": (PURPLE, "^"),
    "Gibbs": (VERMILION, "o"),
}

_STYLE: dict[Any, Any] = {
    "font.size": 12,
    "axes.titlesize": 13,
    "figure.titlesize": 14,
    "axes.prop_cycle": cycler(color=[BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY]),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "image.cmap": "cividis",
    "legend.frameon": False,
    "lines.linewidth": 2,
}


def subplots(
    n_rows: int = 1, n_columns: int = 1, *, size: tuple[float, float] = (7, 4.2), **options: Any
) -> tuple[Figure, Any]:
    """Like `plt.subplots`, but switches to the course's style, and shows nothing until `show` is called."""
    mpl.rcParams.update(_STYLE)
    figure = Figure(figsize=size, layout="constrained")
    return figure, figure.subplots(n_rows, n_columns, **options)


def method_style(name: str) -> dict[str, Any]:
    """The colour, marker and label that a topic-model method has in every figure."""
    color, marker = _METHODS[name]
    return {"color": color, "marker": marker, "label": name}


def label_end(line: Line2D, text: str | None = None, *, lift: float = 0) -> None:
    """Name a curve at its last point, `lift` points higher. The default name is its label."""
    assert isinstance(line.axes, Axes)
    end = tuple(np.asarray(line.get_xydata())[-1])
    name, color = text or str(line.get_label()), line.get_color()
    line.axes.annotate(name, end, (7, lift), textcoords="offset points", va="center", color=color)
