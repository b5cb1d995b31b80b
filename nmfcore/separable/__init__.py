"""Separable NMF: the rows of M are points, and the anchors are the vertices of their hull."""

from .hull import hull_distance, robustness
from .loners import find_loners, find_robust_loners, ignored_radius, noise_limit
from .nmf import METHODS, SeparableFactorization, separable_nmf

__all__ = [
    "METHODS",
    "SeparableFactorization",
    "find_loners",
    "find_robust_loners",
    "hull_distance",
    "ignored_radius",
    "noise_limit",
    "robustness",
    "separable_nmf",
]
