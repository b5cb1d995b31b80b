"""How every kernel is compiled: without the GIL, on first use, and into a cache on disk."""

import ast
import sys
from collections.abc import Callable, Iterator
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from numba import njit


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`njit(cache=True, nogil=True, **options)`, compiled afresh when any source that it rests on changes.

    Numba watches only a kernel's own file, although it builds in functions and constants from others.
    It files machine code under the kernel's name, so we put a digest of those sources in the name.
    """

    def decorate(function: Callable[..., Any]) -> Any:
        function.__qualname__ += "_" + _digest(Path(str(sys.modules[function.__module__].__file__)))
        try:
            return njit(cache=True, nogil=True, **options)(function)
        except RuntimeError:  # no folder can be written to, so each process compiles for itself
            return njit(nogil=True, **options)(function)

    return decorate


@cache
def _digest(source: Path) -> str:
    """Of a module, and of all that it reaches by relative imports."""
    reached = [source]
    for path in reached:
        reached += [other for other in _imported_by(path) if other not in reached]
    return sha256(b"".join(path.read_bytes() for path in reached)).hexdigest()[:12]


@cache
def _imported_by(source: Path) -> list[Path]:
    def candidates() -> Iterator[Path]:
        for node in ast.parse(source.read_bytes()).body:
            if isinstance(node, ast.ImportFrom) and node.level:
                module = source.parents[node.level - 1].joinpath(*(node.module or "").split("."))
                yield from (module.with_suffix(".py"), module / "__init__.py")
                yield from (module / f"{alias.name}.py" for alias in node.names)

    return [path for path in dict.fromkeys(candidates()) if path.is_file()]
