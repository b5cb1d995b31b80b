"""Pictures for the notebook on certified rank."""

from itertools import combinations

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Polygon

from .style import BLUE, GREY, ORANGE, SKY, VERMILION, subplots


def draw_shadow(normals: np.ndarray, offsets: np.ndarray, tilt: float) -> Figure:
    """The solid {p : normals p <= offsets} above its shadow on the floor, seen from `tilt` degrees up."""
    triples = [
        list(t) for t in combinations(range(len(normals)), 3) if abs(np.linalg.det(normals[list(t)])) > 1e-9
    ]
    corners = np.array([np.linalg.solve(normals[t], offsets[t]) for t in triples])
    corners = corners[(corners @ normals.T <= offsets + 1e-9).all(axis=1)]
    faces = np.abs(normals @ corners.T - offsets[:, None]) < 1e-9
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
