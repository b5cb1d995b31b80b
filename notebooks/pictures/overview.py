"""Pictures for the overview: a topic through the years, and topic quality against time."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nmfcore.plots import BLUE, TRUTH, method_style, subplots
from nmfcore.topics.history import Prevalence

_LABEL_OFFSETS = {
    "anchors only": (24, -20),
    "nmfcore": (-10, 10),
    "MALLET": (0, 9),
    "tomotopy": (-38, -4),
    "scikit-learn": (10, -20),
}


def topic_history(ax: Axes, history: Prevalence, k: int) -> Axes:
    """Topic k's share of each period, in percent."""
    ax.fill_between(history.periods, 100 * history.mean[:, k], color=BLUE, linewidth=0)
    ax.set(xlim=(history.periods[0], history.periods[-1]), ylim=(0, None))
    return ax


def score_against_time(table: pd.DataFrame) -> Figure:
    """Draw the 40,000-article runs in the recorded table `topic_speed`."""
    runs = table[table.corpus == "nyt"]
    figure, ax = subplots(size=(7.5, 4.6))
    ax.axhline(runs[runs.method == "MALLET"].held_out.median(), **TRUTH)
    for method, rows in runs.groupby("method"):
        style = method_style(str(method))
        middle = rows.groupby("steps")[["seconds", "held_out"]].median()
        ax.plot(middle.seconds, middle.held_out, markersize=8, **style)
        name = "nmfcore, refine=0" if method == "anchors only" else str(method)
        if method == "nmfcore":
            name += f", {middle.index.min():g} to {middle.index.max():g} passes"
        point, offset = middle.iloc[len(middle) // 2], _LABEL_OFFSETS.get(str(method), (0, -20))
        ax.annotate(name, tuple(point), offset, textcoords="offset points", ha="center", color=style["color"])
    ax.margins(x=0.17, y=0.12)
    ax.set(xscale="log", xlabel="training time (s)", ylabel="held-out log-likelihood (nats per word)")
    ax.xaxis.set_major_formatter("{x:g}")
    ax.set_title(
        "MALLET's score in seconds, not minutes\n40,000 New York Times articles, 100 topics (recorded)"
    )
    return figure
