"""Pictures for the notebook on local search."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nmfcore._engine.arrays import Floats
from nmfcore.plots import BLUE, GREY, subplots

from .triangle import CORNERS

GLYPH_SHAPE = (13, 8)


def strokes() -> Floats:
    """The seven strokes of a digital display, as the columns of a pixels x 7 matrix. They share corners."""
    images = np.zeros((7, *GLYPH_SHAPE))
    for k, row in enumerate((1, 6, 11)):
        images[k, row, 1:7] = 1
    for k, (row, column) in enumerate([(1, 1), (1, 6), (6, 1), (6, 6)], 3):
        images[k, row : row + 6, column] = 1
    return images.reshape(7, -1).T


def draw_glyphs(rows: Mapping[str, Floats], title: str, width: int = 10) -> Figure:
    """A strip of images for each pixels x n matrix, each image scaled to its own peak."""
    figure, axes = subplots(len(rows), size=(8, 0.5 + 1.5 * len(rows)), squeeze=False)
    height, step = GLYPH_SHAPE[0], GLYPH_SHAPE[1] + 1
    for ax, (name, images) in zip(axes[:, 0], rows.items(), strict=True):
        strip = np.full((height, width * step - 1), np.nan)
        for k, image in enumerate(images.T[:width]):
            strip[:, k * step : (k + 1) * step - 1] = image.reshape(GLYPH_SHAPE) / (abs(image).max() or 1)
        signed = images.min() < 0
        ax.imshow(
            strip, cmap="RdBu_r" if signed else "cividis", vmin=-signed.item(), vmax=1, interpolation="none"
        )
        ax.set_title(name, loc="left", fontsize=12)
        ax.set_axis_off()
    figure.suptitle(title)
    return figure


def draw_runs(
    ax: Axes, runs: Mapping[str, Any], *, lane: float = 0, width: float = 0.56, **style: Any
) -> None:
    """A row of dots for each name, `lane` below it, and spread over `width` so that ties can be counted."""
    for row, values in enumerate(runs.values()):
        spread = lane + np.linspace(-width / 2, width / 2, np.size(values)) * (np.size(values) > 1)
        label = style.pop("label", None)
        ax.scatter(values, row + spread, **{"color": BLUE, "s": 18, "label": label, **style})
    ax.set(yticks=range(len(runs)), yticklabels=list(runs), ylim=(len(runs) - 0.5, -0.5))


def draw_mixtures(samples: Mapping[str, Floats], title: str) -> Figure:
    """Mixtures of three topics as points of a triangle, one triangle for each model."""
    figure, axes = subplots(1, len(samples), size=(10, 3.1))
    for ax, (name, theta) in zip(axes, samples.items(), strict=True):
        ax.fill(*CORNERS.T, fill=False, color=GREY)
        points, repeats = np.unique(theta @ CORNERS, axis=0, return_counts=True)
        ax.scatter(*points.T, s=7 * repeats**0.6, alpha=0.5, linewidths=0, rasterized=True)
        for k, (x, y) in enumerate(CORNERS):
            ax.text(x, y + (0.1 if y else -0.13), str(k + 1), ha="center", va="center")
        ax.set(title=name, aspect="equal", xlim=(-0.1, 1.1), ylim=(-0.2, 1.05))
        ax.set_axis_off()
    figure.suptitle(title)
    return figure
