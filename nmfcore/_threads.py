"""Threads for kernels that release the GIL. NUMBA_NUM_THREADS sets how many; the default is every core."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, TypeVar

import numba
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

_libraries = cache(ThreadpoolController)  # finding them takes milliseconds


def thread_map(function: Callable[[Item], Result], items: Iterable[Item], ahead: int = 2) -> Iterator[Result]:
    """`map` on all threads. Results come in order, and only `ahead` per thread wait in memory."""
    n_threads = numba.config.NUMBA_NUM_THREADS
    with ThreadPoolExecutor(n_threads) as pool:
        running: deque[Future[Result]] = deque()
        for item in items:
            running.append(pool.submit(function, item))
            if len(running) > ahead * n_threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def serial_blas() -> AbstractContextManager[Any]:
    """Hold BLAS to one thread. More would compete with ours, and make rounding depend on their number."""
    return _libraries().limit(limits=1, user_api="blas")
