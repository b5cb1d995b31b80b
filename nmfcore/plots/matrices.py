"""Small matrices as pictures."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike


def draw_entries(ax: Axes, M: ArrayLike, title: str, *, top: float, rows: Sequence[str] = ()) -> Axes:
    """A small matrix with its positive entries written in. Colours run from 0 to `top`."""
    values = np.asarray(M, dtype=float)
    ax.imshow(values, vmin=0, vmax=top)
    for i, j in np.argwhere(values > 0):
        ink = "black" if values[i, j] > 0.6 * top else "white"
        ax.text(j, i, f"{values[i, j]:.2g}", ha="center", va="center", color=ink)
    ax.set(title=title, xticks=[])
    ax.set_yticks(range(len(rows)), rows)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return ax
