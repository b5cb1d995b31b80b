"""UCI's bag-of-words format: lines with D, V and the number of entries, then "document word count" lines."""

import re
from io import StringIO, TextIOWrapper
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.sparse as sp

from .decode import best_decoding, open_bytes

MAX_DOCUMENTS, MAX_WORDS = 100_000_000, 10_000_000
_NUMBER_ALONE = r"[ \t]*(\d+)[\s,;]*\n"
_HEADER = re.compile(rf"^{_NUMBER_ALONE * 3}(?=[ \t]*\d+[ \t]*([ \t,;])[ \t]*\d|\s*\Z)", re.MULTILINE)


def read_uci(path: Path) -> sp.csr_array | None:
    """The counts (documents x words) in a plain or gzipped file, or None if it has no UCI header."""
    with open_bytes(path) as file:
        head = best_decoding(file.read(4096))  # None if the cut splits a letter, and UCI files are digits
        if head is None or not (header := _HEADER.search(StringIO(str(head), newline=None).read())):
            return None
        D, V, n_entries = map(int, header.groups()[:3])
        if D > MAX_DOCUMENTS or V > MAX_WORDS:
            raise ValueError(
                f"the header gives {D:,} documents and {V:,} words; "
                f"the limits are {MAX_DOCUMENTS:,} and {MAX_WORDS:,}"
            )
        file.seek(0)
        text = TextIOWrapper(file, head.encoding)
        for _ in range(header.string.count("\n", 0, header.end())):
            text.readline()
        if header[4] is None:
            raise ValueError(f"the header promises {n_entries:,} entries, but the file has 0")
        separator = header[4].strip() or r"\s+"
        with pd.read_csv(text, sep=separator, header=None, dtype=float, chunksize=2**21) as tables:
            entries = np.hstack([_checked(table, D, V) for table in tables])

    if entries.shape[1] != n_entries:
        raise ValueError(f"the header promises {n_entries:,} entries, but the file has {entries.shape[1]:,}")
    return sp.csr_array((entries[2], (entries[0], entries[1])), shape=(D, V))


def _checked(table: pd.DataFrame, D: int, V: int) -> np.ndarray:
    """A piece of the body as three int32 rows, with documents and words numbered from 0."""
    entries = table.dropna(how="all").dropna(how="all", axis=1).to_numpy().T
    if len(entries) != 3:
        raise ValueError(f"each entry must be 'document word count'; got {len(entries)} numbers on a line")
    for name, values, least, most in zip(
        ("document", "word", "count"), entries, (1, 1, 0), (D, V, 10**9), strict=True
    ):
        good = (values >= least) & (values <= most) & (values == np.floor(values))
        if not good.all():
            entry = " ".join(
                f"{number:.12g}" for number in entries[:, np.argmin(good)] if not np.isnan(number)
            )
            raise ValueError(
                f"in the entry '{entry}', the {name} must be a whole number from {least} to {most:,}"
            )
    return entries.astype(np.int32) - np.array([[1], [1], [0]], dtype=np.int32)
