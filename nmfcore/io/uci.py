"""UCI's bag-of-words format: lines with D, V and the number of entries, then "document word count" lines."""

import re
from io import StringIO, TextIOWrapper
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import scipy.sparse as sp
from pyarrow import csv

from .._engine.arrays import Array
from .._engine.threads import thread_map
from .arrays import require_sparse
from .decode import open_bytes, read_start

_NUMBER_ALONE = r"[ \t]*(\d+)(?:\.0*)?[\s,;]*\n"
_ENTRY = r"[ \t]*[\d.]+[ \t]*?([,;]|[ \t](?![ \t]*[,;]))[ \t]*[\d.]+[ \t,;]+[-\d]"
HEADER = re.compile(rf"^{_NUMBER_ALONE * 3}(?={_ENTRY})", re.MULTILINE)
PIECE = 2**20  # characters parsed at a time


def read_uci(path: Path) -> sp.csr_array:
    """The counts (documents x words) in a plain or gzipped file. One thread unpacks while others parse."""
    start, encoding = read_start(path)
    if not (header := HEADER.search(start) or re.match(rf"{_NUMBER_ALONE * 3}()", start)):
        raise ValueError(
            "it lacks UCI's header: three lines with the numbers of documents, words and entries"
        )
    D, V, n_entries = map(int, header.groups()[:3])
    require_sparse(D, V, n_entries)
    separator = header[4] or " "

    def parse(piece: str) -> tuple[Array, Array, Array]:
        """Runs of one document number take the place of a third long array."""
        entries = _entries(piece, separator, D, V)
        firsts = np.flatnonzero(np.diff(entries[0], prepend=np.int32(0)))
        entries[:2] -= 1
        return entries[0, firsts], np.diff(firsts, append=entries.shape[1]), entries[1:]

    words, counts = np.empty(n_entries, np.int32), np.empty(n_entries, np.int32)
    runs, n = [np.zeros((2, 0), np.int32)], 0
    with TextIOWrapper(open_bytes(path), encoding, "replace") as text:
        for _ in range(start.count("\n", 0, header.end())):
            text.readline()
        for documents, lengths, rest in thread_map(
            parse, iter(lambda: text.read(PIECE) + text.readline(PIECE + 100), "")
        ):
            first, n = n, n + rest.shape[1]
            if n <= n_entries:
                words[first:n], counts[first:n] = rest
                runs.append(np.array([documents, lengths], np.int32))
    if n != n_entries:
        raise ValueError(f"the header promises {n_entries:,} entries, but the file has {n:,}")

    documents, lengths = np.hstack(runs)
    if (np.diff(documents) < 0).any():
        return sp.csr_array((counts, (np.repeat(documents, lengths), words)), shape=(D, V))
    starts = np.bincount(documents + 1, lengths, D + 1).cumsum().astype(np.int32 if n < 2**31 else np.int64)
    matrix = sp.csr_array((counts, words, starts), shape=(D, V))
    matrix.sum_duplicates()
    return matrix


def _entries(piece: str, separator: str, D: int, V: int) -> Array:
    """Whole lines of the body as three checked rows: documents, words and counts."""
    names = "document", "word", "count"
    try:
        columns = csv.read_csv(
            pa.BufferReader(piece.encode()),
            csv.ReadOptions(column_names=names, use_threads=False, block_size=4 * PIECE),
            csv.ParseOptions(delimiter=separator, quote_char=False),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.int32()), null_values=[]),
        )
        entries = np.array([column.to_numpy() for column in columns])
    except pa.ArrowInvalid:  # a rarer spelling, such as 1e3, or a fault to be named
        if not piece.replace(separator, "").strip():
            return np.zeros((3, 0), np.int32)
        table = pd.read_csv(StringIO(piece), sep=separator.strip() or r"\s+", header=None, dtype=float)
        entries = table.dropna(how="all").dropna(how="all", axis=1).to_numpy().T
    if len(entries) != 3:
        raise ValueError(f"each entry must be 'document word count'; got {len(entries)} numbers on a line")
    for name, values, least, most in zip(names, entries, (1, 1, 0), (D, V, 10**9), strict=True):
        good = (values >= least) & (values <= most) & (values.dtype.kind == "i" or values == np.floor(values))
        if not good.all():
            entry = " ".join(f"{x:.12g}" for x in entries[:, np.argmin(good)] if not np.isnan(x))
            raise ValueError(
                f"in the entry '{entry}', the {name} must be a whole number from {least} to {most:,}"
            )
    return entries.astype(np.int32, copy=False)
