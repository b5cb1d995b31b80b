"""Who holds the documents: memory, disk or Dask."""

from .counts import as_counts, in_tokens, is_dask, refuse_text, token_sizes
from .disk import as_blocks, whole_rows
from .memory import Block, Blocks

__all__ = [
    "Block",
    "Blocks",
    "as_blocks",
    "as_counts",
    "in_tokens",
    "is_dask",
    "refuse_text",
    "token_sizes",
    "whole_rows",
]
