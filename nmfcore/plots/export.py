"""Writing a figure to files whose bytes repeat, as it was drawn or rearranged for a printed column."""

import re
import textwrap
from collections.abc import Sequence
from copy import deepcopy
from math import ceil
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

COLUMN = 5.6  # inches. Shrunk to a column of 3.3, the course's 12-point type is 7-point.

# TrueType rather than Type 3 fonts in PDF, outlines in SVG, and nothing that changes from run to run.
_SETTINGS: dict[Any, Any] = {"pdf.fonttype": 42, "svg.fonttype": "path", "svg.hashsalt": "nmfcore"}


def write(figure: Figure, stem: Path, caption: str, formats: Sequence[str], style: str) -> None:
    metadata = {
        "svg": {"Date": None, "Creator": None, "Description": caption},
        "pdf": {"CreationDate": None, "Creator": None, "Subject": caption},
        "png": {"Software": None, "Description": caption},
    }
    for kind in formats:
        copy = deepcopy(figure)  # saving nudges the layout, and one format must not affect the next
        options: dict[str, Any] = {"dpi": 300 if kind == "png" else 150}
        if style == "paper":
            fit_column(copy)
            options = {"dpi": 300, "bbox_inches": "tight", "pad_inches": 0.04}  # never cut a label off
        with mpl.rc_context(_SETTINGS):
            copy.savefig(f"{stem}.{kind}", metadata=metadata[kind], **options)


def fit_column(figure: Figure) -> None:
    """Narrow a figure to COLUMN and keep the size of its type: stack the panels, and wrap the titles."""
    width, height = figure.get_size_inches()
    panels: list[Any] = [ax for ax in figure.axes if ax.get_subplotspec()]
    n_rows, n_columns = panels[0].get_subplotspec().get_geometry()[:2]
    across = min(n_columns, max(1, int(n_columns * COLUMN / width + 0.4)))
    if across < n_columns:
        transpose = n_rows == across > 1  # panels that stood above one another stay together
        down = ceil(len(panels) / across)
        grid = figure.add_gridspec(down, across)
        for ax in panels:
            row, column = divmod(ax.get_subplotspec().num1, n_columns)
            row, column = (column, row) if transpose else divmod(row * n_columns + column, across)
            ax.set_subplotspec(grid[row, column:] if ax is panels[-1] and n_rows == 1 else grid[row, column])
            if ax.get_subplotspec().is_first_col():
                ax.tick_params(labelleft=True)  # a shared axis had its labels on a neighbour
        height *= 0.85 * down / n_rows
    figure.set_size_inches(COLUMN, height)

    if len(panels) == 1 and not figure.get_suptitle():  # a title may then use the margins too
        figure.suptitle(panels[0].get_title())
        panels[0].set_title("")
    for ax in panels:
        ax.title.set_text(_wrapped(ax.get_title(), 46 // across))
        ax.xaxis.label.set_text(_wrapped(ax.get_xlabel(), 46 // across))
    for text in figure.texts:
        if not text.get_rotation():
            text.set_text(_wrapped(text.get_text(), 52))
    for legend in list(figure.legends):
        labels = [text.get_text() for text in legend.get_texts()]
        handles: list[Any] = legend.legend_handles
        figure.legends.remove(legend)  # in a copied figure, legend.remove() would act on the original
        n_abreast = max(1, 58 // (max(map(len, labels)) + 7))
        figure.legend(handles, labels, loc="outside lower center", ncols=n_abreast)


def _wrapped(text: str, n_letters: int) -> str:
    """Lines of about equal length. A formula stays whole, and counts as a third of its source."""
    formulas = re.findall(r"\$.*?\$", text)
    lines = []
    for line in re.sub(r"\$.*?\$", lambda match: "$" + "~" * (len(match[0]) // 3), text).splitlines():
        even = len(line) // ceil(len(line) / n_letters or 1) + 6
        lines.append(textwrap.fill(line, min(n_letters, even), break_long_words=False))
    return re.sub(r"\$~*", lambda _: formulas.pop(0) if formulas else "$", "\n".join(lines))
