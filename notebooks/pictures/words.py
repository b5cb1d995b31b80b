"""Pictures of words as points."""

from collections.abc import Sequence

from matplotlib.axes import Axes

from nmfcore._engine.arrays import Floats
from nmfcore.plots import GREY, VERMILION


def word_points(ax: Axes, points: Floats, words: Sequence[str] = (), marked: Sequence[int] = ()) -> Axes:
    """Words as points of a plane, with the `marked` ones picked out."""
    colors = [VERMILION if i in marked else GREY for i in range(len(points))]
    ax.scatter(points[:, 0], points[:, 1], c=colors, s=50, zorder=3)
    for i, word in enumerate(words):
        color = VERMILION if i in marked else "black"
        label = ax.annotate(
            word, tuple(points[i]), (0, 8), textcoords="offset points", ha="center", color=color
        )
        label.set_bbox({"facecolor": "white", "edgecolor": "none", "pad": 1})
    ax.set_aspect("equal")
    ax.margins(0.13)
    ax.axis("off")
    return ax
