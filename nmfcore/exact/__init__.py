"""Rational arithmetic: pseudo-inverses, polynomial systems, covers, gadgets and certified rank."""

from typing import Any

__all__ = ["RankBounds", "nonnegative_rank"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import certified

    return getattr(certified, name)
