"""Threads for kernels that release the GIL. NUMBA_NUM_THREADS sets how many; the default is every core."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager
from functools import cache
from itertools import chain, islice
from threading import current_thread
from typing import Any, TypeVar

import numba
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

_NAME = "nmfcore-worker"


def thread_map(function: Callable[[Item], Result], items: Iterable[Item], ahead: int = 2) -> Iterator[Result]:
    """`map` on all threads. Results come in order, and only `ahead` per thread wait in memory."""
    n_threads = numba.config.NUMBA_NUM_THREADS
    if n_threads == 1 or current_thread().name.startswith(_NAME):  # a worker must not wait for the others
        yield from map(function, items)
        return
    items = iter(items)
    if len(first := list(islice(items, 2))) < 2:  # a lone item is done sooner than a thread wakes
        yield from map(function, first)
        return
    running: deque[Future[Result]] = deque()
    try:
        for item in chain(first, items):
            running.append(pool().submit(function, item))
            if len(running) > ahead * n_threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        wait([future for future in running if not future.cancel()])


def pool() -> ThreadPoolExecutor:
    """The worker threads. They are kept, since starting them takes longer than a small step."""
    return _pool(numba.config.NUMBA_NUM_THREADS, os.getpid())  # threads do not survive a fork


@cache
def _pool(n_threads: int, process: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(n_threads, _NAME)


def serial_blas() -> AbstractContextManager[Any]:
    """Hold BLAS to one thread. More would compete with ours, and make rounding depend on their number."""
    return _libraries("scipy.linalg" in sys.modules).limit(limits=1, user_api="blas")


@cache
def _libraries(with_scipy: bool) -> ThreadpoolController:
    """Finding them takes milliseconds. SciPy brings a BLAS of its own, which may be loaded later."""
    return ThreadpoolController()
