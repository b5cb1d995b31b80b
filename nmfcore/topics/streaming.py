"""Corpora that do not fit in memory."""

from ._blocks.disk import DiskBlocks, shard_blocks

__all__ = ["DiskBlocks", "shard_blocks"]
