"""Pictures for the notebook on certified rank."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Polygon

from nmfcore.plots import BLUE, GREY, ORANGE, SKY, VERMILION, subplots


def draw_shadow(corners: np.ndarray, faces: np.ndarray, tilt: float) -> Figure:
    """A solid above its shadow, seen from `tilt` degrees up. A row of `faces` marks a facet's corners."""
    corners = corners.copy()
    corners[:, 2] = 1.2 + 1.3 * (corners[:, 2] - corners[:, 2].min()) / np.ptp(corners[:, 2])

    up, turn = np.radians(tilt), 0.3
    right = np.array([np.cos(turn), np.sin(turn), 0])
    top = np.array([-np.sin(turn) * np.sin(up), np.cos(turn) * np.sin(up), np.cos(up)])
    solid, floor = (points @ np.column_stack([right, top]) for points in (corners, corners * [1, 1, 0]))

    figure, ax = subplots(size=(6, 5))
    ax.add_patch(Polygon(_in_order(floor), facecolor=ORANGE, edgecolor=VERMILION, alpha=0.5, linewidth=2))
    for face in faces:
        ax.add_patch(Polygon(_in_order(solid[face]), facecolor=(SKY, 0.25), edgecolor=BLUE, linewidth=2))
    ax.vlines(solid[:, 0], floor[:, 1], solid[:, 1], color=GREY, linestyle=":", linewidth=1.3)
    ax.plot(*solid.T, "o", color=BLUE)
    ax.set(xlim=(-1.9, 1.9), ylim=(-1.1, 2.8), aspect="equal")
    ax.set_title(f"A solid with {len(faces)} facets casts a shadow with {len(corners)} sides")
    ax.set_axis_off()
    return figure


def _in_order(points: np.ndarray) -> np.ndarray:
    x, y = (points - points.mean(axis=0)).T
    return points[np.argsort(np.arctan2(y, x))]
