"""The one check of a user's counts, and what a token is where they are weights."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from ..._engine.arrays import Floats, check_entries, real_matrix
from ..._engine.kernels import compiled

MAX_COUNT = 1e9  # the kernels square counts in float32


def is_dask(X: Any) -> bool:
    return hasattr(X, "__dask_graph__")


def as_counts(counts: Any) -> sp.csr_array:
    """Counts (documents x words) as float32 CSR with sorted, distinct, positive entries."""
    if hasattr(counts, "sweep") or is_dask(counts):
        raise ValueError("this step needs its counts in memory; give it a sample of the documents")
    refuse_text(counts)
    counts = real_matrix(counts, "counts", bytes_per_entry=8 if sp.issparse(counts) else 4)
    with np.errstate(over="ignore"):  # what overflows is refused below
        if sp.issparse(counts) and counts.format == "csr":
            parts = (counts.data.astype(np.float32, copy=False), counts.indices, counts.indptr)
            matrix = sp.csr_array(parts, shape=counts.shape)
        else:
            matrix = sp.csr_array(counts.astype(np.float32))  # first, or repeated uint8 entries would wrap
    matrix.check_format(full_check=True)  # the kernels trust the indices

    if (largest := check_entries(matrix.data, "counts")) > MAX_COUNT:
        raise ValueError(f"a word may occur at most {MAX_COUNT:,.0f} times in a document; got {largest:.3g}")
    if matrix.data.min(initial=1) == 0 or not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
    return matrix


def refuse_text(counts: Any) -> None:
    if isinstance(counts, list | tuple) or getattr(counts, "ndim", None) == 1:
        counts = next(iter(counts), None)
    if isinstance(counts, str):
        raise ValueError("counts must be numbers, not text; nmfcore.count_words turns texts into counts")


def token_sizes(starts: Any, counts: Any) -> Floats:
    """What one token weighs in each document: 1 if its counts are whole, and otherwise a small entry.

    Priors are in tokens, so frequencies and tf-idf must first be brought back to about the size of counts.
    """
    return _small_entries(starts, counts) if (counts != np.rint(counts)).any() else np.ones(len(starts) - 1)


def in_tokens(starts: Any, counts: Any) -> Any:
    """The entries of each document, divided by its `token_sizes`."""
    sizes = token_sizes(starts, counts)
    return counts if (sizes == 1).all() else (counts / np.repeat(sizes, np.diff(starts))).astype(np.float32)


@compiled()
def _small_entries(starts: Any, counts: Any) -> Floats:
    """The entry at which the smallest make up a tenth of the document. In text, that is a word used once."""
    sizes = np.ones(len(starts) - 1)
    for d in range(len(sizes)):
        entries, total, whole = counts[starts[d] : starts[d + 1]], 0.0, True
        for entry in entries:
            total, whole = total + entry, whole and entry == np.rint(entry)
        if not whole:
            passed = 0.0
            for entry in np.sort(entries):
                sizes[d], passed = entry, passed + entry
                if passed >= total / 10:
                    break
    return sizes
