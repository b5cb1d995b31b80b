"""How every kernel is compiled: without the GIL, on first use, and once, into a cache on disk."""

from collections.abc import Callable
from typing import Any

from numba import njit
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`njit(cache=True, nogil=True, **options)`, with a first call that is 0.2 s quicker."""

    def decorate(function: Callable[..., Any]) -> Any:
        kernel = njit(nogil=True, **options)(function)
        kernel._cache = _Cache(function)
        return kernel

    return decorate


class _Cache(FunctionCache):
    """Numba's own cache first loads the whole compiler. Finished machine code needs only the runtime."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)
