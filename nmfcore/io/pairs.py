"""LDA-C and SVMlight: a line per document, with a first number and then "word:count" pairs.

The first number is the number of pairs in LDA-C, and a label in SVMlight. Neither format states V.
"""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import scipy.sparse as sp

from .._engine.threads import thread_map
from .arrays import require_sparse
from .decode import kind_of, read_text

LDA_C, SVMLIGHT = (".ldac", ".lda-c", ".lda_c", ".blei"), (".svmlight", ".svm", ".libsvm")
_BATCH = 4096  # lines parsed at a time
_NUMBER = r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?"
# Comments and empty documents, then a line of pairs, perhaps cut off.
START = re.compile(
    rf"(\s*+(#.*|[-+.,\d]+ *)\n)*+\s*[-+.,\deE]+([ \t]+(qid|\d+):{_NUMBER})+[-+\deE \t]*:?(#|\n|\Z)"
)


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
                "count from 0 or from 1; say which with zero_based=True or zero_based=False"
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
    text = re.sub(r"#.*|[ \t]qid:\d+", "", text) if "#" in text or "qid" in text else text
    if ":" not in text:
        raise ValueError("it has no word:count pairs")
    lines = pc.ascii_trim_whitespace(pa.array(text.split("\n"), pa.large_string()))
    good = pc.match_substring_regex(lines, rf"^({_NUMBER}(\s+\d{{1,10}}:{_NUMBER})*)?$")
    if (bad := pc.index(good, False).as_py()) >= 0:
        if re.match(r"\d+(,\d+)+(\s|$)|\d+:", lines[bad].as_py()):
            raise ValueError(f"line {bad + 1} has several labels or none; multilabel SVMlight is not read")
        raise ValueError(
            f"line {bad + 1} is not a number and then word:count pairs; the file may be truncated"
        )
    lines = lines.filter(pc.not_equal(lines, ""))

    def parse(first: int) -> tuple[Any, ...]:
        fields = pc.ascii_split_whitespace(pc.replace_substring(lines[first : first + _BATCH], ":", " "))
        numbers, starts = np.asarray(fields.values.cast(pa.float64())), np.asarray(fields.offsets)
        return numbers[starts[:-1]], np.diff(starts) // 2, np.delete(numbers, starts[:-1])

    parts = zip(*thread_map(parse, range(0, len(lines), _BATCH)), strict=True)
    firsts, lengths, pairs = map(np.concatenate, parts)
    return tuple(map(_whole_if_so, [firsts, np.r_[0, lengths.cumsum()], pairs[::2], pairs[1::2]]))


def _whole_if_so(numbers: Any) -> Any:
    if np.abs(numbers).max(initial=0) < 2**31 and np.array_equal(whole := numbers.astype(np.int32), numbers):
        return whole
    return numbers.copy()
