"""One look for every figure, and the two calls that put a figure in a notebook."""

from .display import explore, show
from .style import BLUE, GREEN, GREY, ORANGE, PURPLE, SKY, TRUTH, VERMILION, label_end, method_style, subplots

__all__ = [
    "BLUE",
    "GREEN",
    "GREY",
    "ORANGE",
    "PURPLE",
    "SKY",
    "TRUTH",
    "VERMILION",
    "explore",
    "label_end",
    "method_style",
    "show",
    "subplots",
]
