"""How a kernel fetches the rows of a V x K matrix for a document's words.

Four words at a time keep the processor busy while each one's sums finish. Indices are unsigned, since Numba
would test signed ones for counting from the end.
"""

from typing import Any

import numpy as np
from numba import njit

from .lanes import prefetch


@njit(inline="always")
def rows_ahead(matrix: Any) -> int:
    """With many words, rows come from main memory. We ask for about 5 kB of them ahead of their use."""
    return min(4 + 1024 // matrix.shape[1], 32)


@njit(inline="always")
def four_words(words: Any, j: int, last: int) -> tuple[int, int, int, int]:
    """Those from j on; past `last`, that one again."""
    return (
        words[np.uint64(min(j, last))],
        words[np.uint64(min(j + 1, last))],
        words[np.uint64(min(j + 2, last))],
        words[np.uint64(min(j + 3, last))],
    )


@njit(inline="always")
def four_counts(counts: Any, j: int, end: int) -> tuple[Any, Any, Any, Any]:
    """Those from j on; from `end`, zero."""
    return (
        counts[np.uint64(j)],
        counts[np.uint64(j + 1)] if j + 1 < end else np.float32(0),
        counts[np.uint64(j + 2)] if j + 2 < end else np.float32(0),
        counts[np.uint64(j + 3)] if j + 3 < end else np.float32(0),
    )


@njit(inline="always")
def prefetch_four(matrix: Any, rows: tuple[int, int, int, int], column: int) -> None:
    prefetch(matrix, rows[0], column)
    prefetch(matrix, rows[1], column)
    prefetch(matrix, rows[2], column)
    prefetch(matrix, rows[3], column)
