"""Refusing, before any work, what cannot fit in memory."""

import psutil

_INSTALLED = psutil.virtual_memory().total


def require(n_bytes: float, what: str) -> None:
    """Raise a ValueError that gives the size, if `what` needs more memory than the machine has."""
    if n_bytes > _INSTALLED:
        raise ValueError(
            f"{what} would need {n_bytes / 1e9:,.1f} GB of memory; "
            f"this machine has {_INSTALLED / 1e9:,.1f} GB"
        )
