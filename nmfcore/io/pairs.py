"""LDA-C and SVMlight: a line per document, with a first number and then "word:count" pairs.

The first number is the number of pairs in LDA-C, and a label in SVMlight. Neither format states V.
"""

import re
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp

from .arrays import require_sparse
from .decode import kind_of, read_text
from .integers import parse_integers

LDA_C, SVMLIGHT = (".ldac", ".lda-c", ".lda_c", ".blei"), (".svmlight", ".svm", ".libsvm")
# Comments and empty documents, then a line of pairs, perhaps cut off.
START = re.compile(r"(\s*(#.*|[-+]?\d+ *)\n)*\s*[-+]?[\d.]+([ \t]+(qid|\d+):[\d.]+)+[\d \t]*:?(#|\n|\Z)")


def read_pairs(path: Path, n_words: int | None, zero_based: bool | None) -> tuple[sp.csr_array, Any]:
    """The counts (documents x words), and SVMlight's labels or None. `n_words` is the vocabulary's length."""
    firsts, starts, words, counts = _parse(read_text(path))
    agree = firsts == np.diff(starts)
    lda_c = kind_of(path) in LDA_C or (kind_of(path) not in SVMLIGHT and agree.mean() >= 0.5)
    if lda_c and not agree.all():
        d = agree.argmin()
        raise ValueError(
            f"document {d + 1} promises {firsts[d]:g} different words, but lists {np.diff(starts)[d]}"
        )
    least, most = int(words.min()), int(words.max())
    if zero_based is None:
        zero_based = lda_c or least == 0
        if not zero_based and n_words is not None and most < n_words:
            raise ValueError(
                f"its word numbers, {least} to {most:,}, fit a vocabulary of {n_words:,} whether they "
                "count from 0 or from 1; say which with --zero-based or --one-based"
            )
    first = 0 if zero_based else 1
    if least < first:
        raise ValueError(f"words are numbered from {first}, but it has a word {least}")
    shape = len(firsts), max(most + 1 - first, n_words or 0)
    require_sparse(*shape, len(words))
    matrix = sp.csr_array((counts, words - first, starts), shape)
    matrix.sum_duplicates()
    return matrix, None if lda_c else firsts


def _parse(text: str) -> tuple[Any, ...]:
    """Each line's first number, and the pairs as the three arrays of a CSR matrix."""
    if ":" not in text:
        raise ValueError("it has no word:count pairs")
    if parsed := parse_integers(text, ":"):
        numbers, starts = parsed
        pairs = np.delete(numbers, starts[:-1])
        if (np.diff(starts) % 2).all() and len(pairs) == 2 * text.count(":"):
            rows = (starts - np.arange(len(starts), dtype=np.int32)) // 2
            return numbers[starts[:-1]], rows, pairs[::2], pairs[1::2].copy()
    from sklearn.datasets import load_svmlight_file

    try:  # weights, comments and query numbers, or a fault
        matrix, firsts = load_svmlight_file(BytesIO(text.encode()), zero_based=True)
    except (ValueError, OverflowError) as error:
        raise ValueError(
            f"a line is not a number and then word:count pairs; the file may be truncated ({error})"
        ) from error
    return firsts, matrix.indptr, matrix.indices, matrix.data
