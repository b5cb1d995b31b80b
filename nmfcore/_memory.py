"""Refusing, before any work, what cannot fit in memory."""

import psutil


def require(n_bytes: float, what: str) -> None:
    """Raise a ValueError that gives the size, if `what` needs more memory than the machine has."""
    if n_bytes > (installed := psutil.virtual_memory().total):
        raise ValueError(
            f"{what} would need {n_bytes / 1e9:,.1f} GB of memory; this machine has {installed / 1e9:,.1f} GB"
        )
