"""Who holds the documents: memory, disk or Dask."""

from .disk import as_blocks, whole_rows
from .memory import Block, Blocks, as_counts, is_dask

__all__ = ["Block", "Blocks", "as_blocks", "as_counts", "is_dask", "whole_rows"]
