"""Refusing, before any work, what cannot fit in memory."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil


def require(n_bytes: float, what: str) -> None:
    """Raise a ValueError that gives the size, if `what` needs more memory than this process may use."""
    if n_bytes > LIMIT:
        raise ValueError(
            f"{what} would need {n_bytes / 1e9:,.1f} GB of memory; this machine allows {LIMIT / 1e9:,.1f} GB"
        )


def container_limits(root: Path = Path("/")) -> Iterator[int]:
    """The limits of this process's Linux control group, and of the groups that hold it, in bytes."""
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            if controllers in ("", "memory"):  # versions 2 and 1
                file, group = "memory.limit_in_bytes" if controllers else "memory.max", Path(name.lstrip("/"))
                for folder in (group, *group.parents):
                    with suppress(OSError, ValueError):  # not visible from here, or "max"
                        yield int((root / "sys/fs/cgroup" / controllers / folder / file).read_text())


LIMIT = min([psutil.virtual_memory().total, *container_limits()])
