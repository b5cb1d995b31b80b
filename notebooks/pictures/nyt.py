"""Pictures of the New York Times experiments. Each takes tidy tables, live or recorded."""

from collections.abc import Iterable
from textwrap import shorten
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import EngFormatter

from nmfcore.plots import GREY, TRUTH, draw_band, method_style, subplots

ERROR = r"mean $\ell_1$ error per topic"


def curve(ax: Axes, rows: pd.DataFrame, x: str, y: str = "l1_mean", **style: Any) -> None:
    """The median of y at each x, with its range shaded."""
    runs = rows.groupby(x)[y].agg(["median", "min", "max"])
    style = {"marker": "o", "markersize": 5, **style}
    draw_band(ax, runs.index, runs["median"], runs["min"], runs["max"], **style)


def curves(ax: Axes, rows: pd.DataFrame, by: str, x: str, y: str = "l1_mean") -> Axes:
    """A `curve` for each value of the column `by`."""
    for name, group in rows.groupby(by):
        curve(ax, group, x, y, **_style(str(name)) if by == "method" else {"label": name})
    return ax


def side_by_side(
    title: str, live: pd.DataFrame, recorded: pd.DataFrame, by: str, x: str, y: str = "l1_mean", **axis: Any
) -> tuple[Figure, Any]:
    """The `curves` of a small live experiment and of the recorded full one. `axis` goes to both panels."""
    figure, axes = subplots(1, 2, size=(10, 4.4), sharey=y == "l1_mean")
    for ax, rows, name in zip(axes, (live, recorded), ("live, small", "recorded, full size"), strict=True):
        plain_ticks(curves(ax, rows, by, x, y), title=name, **{"ylabel": ERROR, **axis})
    axes[1].set_ylabel("")
    figure.suptitle(title)
    return figure, axes


def legend_below(figure: Figure) -> Figure:
    """One legend for all the panels."""
    entries: dict[str, Any] = {}
    for ax in figure.axes:
        entries |= {label: handle for handle, label in zip(*ax.get_legend_handles_labels(), strict=True)}
    figure.legend([*entries.values()], [*entries], loc="outside lower center", ncols=min(len(entries), 4))
    return figure


def plain_ticks(ax: Axes, **settings: Any) -> Axes:
    """`ax.set`, with 1,000 for 10^3 on logarithmic axes."""
    ax.set(**settings)
    ax.minorticks_off()
    for axis in (ax.xaxis, ax.yaxis):
        if axis.get_scale() == "log":
            axis.set_major_formatter("{x:,.10g}")
    return ax


def error_boxes(errors: pd.DataFrame, floor: pd.DataFrame, methods: list[str]) -> Figure:
    """For each corpus size and for infinite data, each method's quartiles and range over the topics."""
    rows = pd.concat([errors, floor.assign(documents=np.inf)])
    sizes = sorted(set(rows.documents))
    figure, ax = subplots(size=(10, 4.6))
    for number, method in enumerate(methods):
        own, color = rows[rows.method == method], method_style(method)["color"]
        x = np.searchsorted(sizes, own.documents) + 0.8 * ((number + 0.5) / len(methods) - 0.5)
        ax.vlines(x, own.l1_p0, own.l1_p100, color=color, linewidth=1)
        ax.bar(x, own.l1_p75 - own.l1_p25, 0.7 / len(methods), own.l1_p25, color=color)
        ax.plot(x, own.l1_p50, "k_", markersize=9)
    ax.axhline(floor.set_index("method").l1_p50["RecoverKL"], **TRUTH)
    ax.set_xticks(range(len(sizes)), [EngFormatter(sep="")(size) if size < np.inf else "∞" for size in sizes])
    ax.set(xlabel="documents", ylabel=r"$\ell_1$ error of a topic", ylim=(0, 2.05))
    keys = [Patch(color=method_style(method)["color"], label=method) for method in methods]
    figure.legend(handles=keys, loc="outside lower center", ncols=len(keys))
    return figure


def topic_table(words: pd.DataFrame, topics: Iterable[int], methods: list[str], title: str) -> Figure:
    """For each of the reference's `topics`, a line per method from a table of `matched_words`."""
    table, topics = words.set_index(["topic", "method"]).fillna({"anchor": ""}), list(topics)
    pitch = len(methods) + 0.5
    figure, ax = subplots(size=(7.5, 0.9 + 0.25 * pitch * len(topics)))
    lines = [(-1.3, ("", r"$\ell_1$", "anchor", "likeliest words"), "black")]
    for block, topic in enumerate(topics):
        for line, method in enumerate(methods):
            row = table.loc[topic, method]
            cells = (
                method,
                f"{row.distance:.2f}" if line else "",
                row.anchor,
                shorten(row.top, 39, placeholder=""),
            )
            lines.append((block * pitch + line, cells, method_style(method)["color"]))
    for y, cells, color in lines:
        for x, cell in zip((0, 0.16, 0.235, 0.41), cells, strict=True):
            ax.text(x, y, cell, va="center", color=color, fontsize=11).set_in_layout(False)
    ax.set(ylim=(pitch * len(topics) - 1, -2), title=title)
    ax.axis("off")
    return figure


def paired_gaps(ax: Axes, scores: pd.DataFrame, reference: str) -> Axes:
    """Each method's held-out gap to the reference: its paired interval in colour, the unpaired in grey."""
    rows = scores[(scores.seed == 0) & (scores.method != reference)].sort_values("gap")
    ax.barh(rows.method, 2 * rows.unpaired, 0.5, rows.gap - rows.unpaired, color=GREY, alpha=0.3)
    colors = [method_style(method)["color"] for method in rows.method]
    ax.barh(rows.method, rows.gap_high - rows.gap_low, 0.5, rows.gap_low, color=colors)
    ax.axvline(0, **TRUTH)
    ax.use_sticky_edges = False
    ax.set_xlabel(f"gap to {reference} (nats per word)")
    return ax


def headline(real: pd.DataFrame, drawn: pd.DataFrame) -> Figure:
    """Quality against time, from the recorded tables nyt_real and nyt_error."""
    figure, axes = subplots(1, 2, size=(10, 4.3))
    panels = [
        (real, "held_out", f"{real.documents.max():,} real articles", "held-out log-likelihood per word"),
        (drawn[drawn.documents == 50_000], "l1_mean", "50,000 documents from known topics", ERROR),
    ]
    for ax, (rows, y, title, label) in zip(axes, panels, strict=True):
        middle = rows.groupby("method")[["seconds", y]].median()
        for method in ("RecoverL2", "RecoverKL", "nmfcore", "MALLET"):
            style, (seconds, value) = method_style(method), middle.loc[method]
            ax.plot(seconds, value, markersize=10, **style)
            text = f"{method}, {seconds:,.{int(seconds < 10)}f} s"
            side, shift = ("right", (8, 16)) if method == "MALLET" else ("left", (10, 0))
            options = {"textcoords": "offset points", "ha": side, "va": "center", "color": style["color"]}
            ax.annotate(text, (seconds, value), shift, **options)
        ax.margins(y=0.15)
        plain_ticks(ax, xscale="log", xlabel="training time (s)", ylabel=label, title=title)
    axes[1].set_ylim(axes[1].get_ylim()[1], 0)
    figure.suptitle("100 New York Times topics in seconds, on two cores (recorded; up is better)")
    return figure


def _style(method: str) -> dict[str, Any]:
    if method == "from the truth":
        return {"color": "black", "linestyle": ":", "marker": "", "label": method}
    return method_style(method)
