"""Raw text to word counts."""

from collections.abc import Iterable

import numpy as np
import scipy.sparse as sp
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

from ..corpus import Corpus, Tokenizer

# scikit-learn's list holds some content words, and lacks some auxiliaries and the stubs of "don't" and "we've".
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
    tokenizer = Tokenizer()
    if vocabulary is not None:
        words = np.array(list(vocabulary), dtype=object)
        counter = CountVectorizer(analyzer=tokenizer, vocabulary=[w.lower() for w in words], dtype=np.int32)
        return Corpus(sp.csr_array(counter.transform(texts)), words, tokenizer=tokenizer)

    counter = CountVectorizer(analyzer=tokenizer, dtype=np.int32)
    try:
        counts = sp.csr_array(counter.fit_transform(texts))
    except ValueError as error:
        if "empty vocabulary" not in str(error):
            raise
        raise ValueError("the text has no words") from error
    words = counter.get_feature_names_out()
    D = np.count_nonzero(np.diff(counts.indptr))  # blank lines must not change what is kept
    spread = np.bincount(counts.indices, minlength=len(words))
    useful = (spread >= np.clip(D // 1000, 2, 10)) & np.array([word not in STOP_WORDS for word in words])
    if D >= 100:
        useful &= spread <= 0.9 * D
    if not useful.any():
        raise ValueError(f"no word, stop words aside, recurs across the {D:,} document(s)")
    kept = np.flatnonzero(useful)
    kept = np.sort(kept[np.argsort(-spread[kept], kind="stable")[:MAX_WORDS]])
    return Corpus(counts[:, kept].sorted_indices(), words[kept], tokenizer=tokenizer)
