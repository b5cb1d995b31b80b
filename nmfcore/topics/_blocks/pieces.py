"""A corpus that arrives in pieces of any size, cut afresh into the blocks that it would have in memory.

With the same blocks, and sums in the same order, a fit on disk or on a cluster gives the same bits.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .counts import as_counts
from .memory import Block, Blocks, as_block, cuts


class Outline(NamedTuple):
    """All that the planner needs to know of a piece."""

    n_words: int
    starts: NDArray[np.int64]


def load_piece(counts: Any) -> tuple[Outline, Block] | tuple[None, None]:
    if np.shape(counts)[:1] == (0,):
        return None, None
    matrix = as_counts(counts)
    block = as_block(matrix)
    return Outline(matrix.shape[1], block.starts), block


def plan_blocks(blocks: Blocks, outlines: Sequence[Outline]) -> list[list[tuple[int, int, int]]]:
    """Give `blocks` its sizes, and list each block's (piece, first document, last document)."""
    if not outlines:
        raise ValueError("the corpus has no documents")
    widths = sorted({outline.n_words for outline in outlines})
    if len(widths) > 1:
        raise ValueError(
            f"all parts of a corpus need the same words; one has {widths[0]:,} and another {widths[-1]:,}"
        )
    starts = _joined_starts([outline.starts for outline in outlines])
    blocks.n_documents, blocks.n_words, blocks.n_entries = len(starts) - 1, widths[0], int(starts[-1])
    edges = np.cumsum([0, *(len(outline.starts) - 1 for outline in outlines)]).tolist()
    return [
        [
            (piece, max(first - edges[piece], 0), min(last, edges[piece + 1]) - edges[piece])
            for piece in range(bisect_right(edges, first) - 1, bisect_left(edges, last))
        ]
        for first, last in cuts(starts, widths[0])
    ]


def join(*parts: Block) -> Block:
    starts, words, counts = zip(*parts, strict=True)
    return Block(_joined_starts(starts), np.concatenate(words), np.concatenate(counts))


def _joined_starts(starts: Sequence[NDArray[np.int64]]) -> NDArray[np.int64]:
    return np.cumsum(np.concatenate([[0], *map(np.diff, starts)]))
