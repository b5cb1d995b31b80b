"""Raw text to word counts."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import count

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from ..corpus import Corpus, Tokenizer

# scikit-learn's list holds some content words, and lacks some auxiliaries and stubs such as "don" and "ve".
_CONTENT = "amount bill bottom cry detail fill fire front interest mill sincere system thick thin top"
_FUNCTION = (
    "aren couldn did didn does doesn doing don hadn hasn haven having isn just ll shall shouldn ve wasn"
)
STOP_WORDS = (ENGLISH_STOP_WORDS - set(_CONTENT.split())) | {*_FUNCTION.split(), "weren", "wouldn"}
MAX_WORDS = 30_000


def count_words(texts: Iterable[str], *, vocabulary: Iterable[str] | None = None) -> Corpus:
    """Count the words of each text. Every text gets a row, even if none of its words is kept.

    With a `vocabulary`, exactly those words are counted. Otherwise English stop words go, as do
    words in too few documents to have a co-occurrence pattern (under 2, rising to under 10 from
    10,000 documents), words in over 90% of 100 or more documents, and all but the 30,000 commonest.
    """
    if isinstance(texts, str):
        raise ValueError("texts must be a list of documents, not one string")
    # Splitting at spaces is cheap, and leaves the tokenizer each distinct piece to look at once.
    tokenizer = Tokenizer()
    piece_counts, pieces = _tally(texts, str.split)
    spellings, words = _tally(pieces, tokenizer)
    counts = piece_counts @ spellings
    if vocabulary is not None:
        wanted = np.array(list(vocabulary), dtype=object)
        folded = np.array([tokenizer.fold(word) for word in wanted], dtype=object)
        return Corpus(Corpus(counts, words).counts_of(folded).sorted_indices(), wanted, tokenizer=tokenizer)

    if len(words) == 0:
        raise ValueError("the text has no words")
    D = np.count_nonzero(np.diff(counts.indptr))  # blank lines must not change what is kept
    spread = np.bincount(counts.indices, minlength=len(words))
    useful = (spread >= np.clip(D // 1000, 2, 10)) & np.array([word not in STOP_WORDS for word in words])
    if D >= 100:
        useful &= spread <= 0.9 * D
    if not useful.any():
        raise ValueError(f"no word, stop words aside, recurs across the {D:,} document(s)")
    kept = np.flatnonzero(useful)[np.argsort(words[useful])]
    kept = kept[np.sort(np.argsort(-spread[kept], kind="stable")[:MAX_WORDS])]
    return Corpus(counts[:, kept].sorted_indices(), words[kept], tokenizer=tokenizer)


def _tally(
    texts: Iterable[str], split: Callable[[str], list[str]]
) -> tuple[sp.csr_array, NDArray[np.object_]]:
    """How often each text has each part, and the parts."""
    columns: dict[str, int] = defaultdict(count().__next__)
    values, indices, starts = array("i"), array("i"), [0]
    for number, text in enumerate(texts):
        if not isinstance(text, str):
            raise ValueError(f"document {number} must be a string; got {text!r:.40}")
        parts = Counter(split(text))
        values.extend(parts.values())
        indices.extend(map(columns.__getitem__, parts))
        starts.append(len(indices))
    matrix = sp.csr_array((values, indices, starts), shape=(len(starts) - 1, len(columns)))
    return matrix, np.array(list(columns), dtype=object)
