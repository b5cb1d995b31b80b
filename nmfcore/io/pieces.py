"""Texts cut at spaces and punctuation, so that the tokenizer need look at each distinct piece only once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any

import numpy as np
import scipy.sparse as sp

from .._engine.kernels import compiled
from .._engine.threads import thread_map

BATCH = 2**21  # bytes counted at a time
# What each byte of UTF-8 becomes; 0 ends a piece.
AT_SPACES = bytes(33) + bytes(range(33, 256))
AT_PUNCTUATION = bytes(byte * (byte > 127 or chr(byte).isalnum()) for byte in range(256)).lower()


def count_pieces(texts: Iterable[str], table: bytes) -> tuple[sp.csr_array, list[str]]:
    """How often each text has each piece, and the pieces."""

    def count_batch(batch: list[bytes]) -> tuple[Any, ...]:
        data = np.frombuffer(b" ".join([*batch, b""]).translate(table), np.uint8)
        ends = np.cumsum([len(text) + 1 for text in batch], dtype=np.int64)
        columns, counts, latest = np.empty((3, len(data) // 2 + 1), np.int32)
        hashes, spelled = np.empty(len(latest), np.uint64), np.empty_like(data)
        starts = np.zeros(len(batch) + 1, np.int32)
        for room in len(data) // 16, len(data):  # prose repeats itself, and a small table stays in the cache
            slots = np.zeros(2 ** room.bit_length(), np.int32)
            if (size := _count(data, ends, slots, hashes, latest, spelled, counts, columns, starts)) >= 0:
                break
        return counts[: starts[-1]].copy(), columns[: starts[-1]], starts, spelled[:size].tobytes().decode()

    numbers: dict[str, int] = defaultdict(count().__next__)
    parts = []
    for counts, columns, starts, spelled in thread_map(count_batch, _batches(texts)):
        overall = np.fromiter(map(numbers.__getitem__, spelled.split("\0")[:-1]), np.int32)
        parts.append((counts, overall[columns], starts))
    matrices = [sp.csr_array(part, (len(part[2]) - 1, len(numbers))) for part in parts]
    return sp.vstack(matrices, format="csr"), list(numbers)


def _batches(texts: Iterable[str]) -> Iterator[list[bytes]]:
    batch, size = [], 0
    for text in texts:
        batch.append(text.encode(errors="replace"))
        if (size := size + len(batch[-1])) > BATCH:
            yield batch
            batch, size = [], 0
    yield batch


@compiled()
def _count(
    data: Any,
    ends: Any,
    slots: Any,
    hashes: Any,
    latest: Any,
    spelled: Any,
    counts: Any,
    columns: Any,
    starts: Any,
) -> int:
    """Fill a CSR matrix, and spell out the distinct pieces; returns their length, or -1 if out of room.

    A piece is known by its 64-bit FNV hash. `slots` is a hash table of piece numbers plus 1, and `latest`
    holds each piece's last entry plus 1.
    """
    i = n_entries = n_pieces = size = 0
    for d in range(len(ends)):
        while i < ends[d]:
            first, code = i, np.uint64(0xCBF29CE484222325)
            while data[i]:
                code = (code ^ np.uint64(data[i])) * np.uint64(0x100000001B3)
                i += 1
            i += 1
            if i == first + 1:
                continue
            slot = np.int64(code ^ (code >> np.uint64(32))) & (len(slots) - 1)
            while slots[slot] and hashes[slots[slot] - 1] != code:
                slot = (slot + 1) & (len(slots) - 1)
            if not slots[slot]:
                if 2 * n_pieces + 2 > len(slots):
                    return -1
                hashes[n_pieces], slots[slot], latest[n_pieces] = code, n_pieces + 1, 0
                n_pieces += 1
                for j in range(first, i):
                    spelled[size] = data[j]
                    size += 1
            piece = slots[slot] - 1
            if latest[piece] <= starts[d]:
                columns[n_entries], counts[n_entries], latest[piece] = piece, 0, n_entries + 1
                n_entries += 1
            counts[latest[piece] - 1] += 1
        starts[d + 1] = n_entries
    return size
