"""A corpus: word counts, the words they count, and how text became them."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
import regex
import scipy.sparse as sp
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas as pd

_compiled = cache(regex.compile)
_HAN, _KATAKANA = r"\p{Han}", r"\p{Katakana}ー"
_THAI = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_UNSPACED = rf"{_HAN}{_KATAKANA}\p{{Hiragana}}{_THAI}"
_LETTER = rf"[^\P{{L}}{_UNSPACED}]"
# With no dictionary, overlapping pairs or triples of letters stand in for words. Hiragana is mostly grammar.
_UNSPACED_PATTERN = (
    rf"(?|(?=({_HAN}{{2}})).|([{_KATAKANA}]{{2,}})|(?=((?:(?=\p{{L}})[{_THAI}]\p{{M}}*+){{3}})).|"
    rf"(?<!{_LETTER}|[\p{{M}}\d])({_LETTER}(?:{_LETTER}|\p{{M}})+))"
)


@dataclass(frozen=True)
class Tokenizer:
    """Cuts a text into lower-case words: by default, runs of two or more letters of any script."""

    pattern: str = r"(?<![\p{L}\p{M}\d])\p{L}[\p{L}\p{M}]+"  # but not the "th" of "4th"

    def __call__(self, text: str) -> list[str]:
        pattern = _compiled(self.pattern)
        word = min(pattern.groups, 1)  # not findall, which gives tuples for a group in some releases of regex
        return [match[word] for match in pattern.finditer(self.fold(text))]

    @property
    def is_built_in(self) -> bool:
        """If so, ASCII punctuation always ends a word, and a run of ASCII letters is one."""
        return self.pattern in (Tokenizer.pattern, _UNSPACED_PATTERN)

    @classmethod
    def suited_to(cls, pieces: Sequence[str]) -> Tokenizer:
        """The default, unless the text between spaces is clauses of Chinese, Japanese or Thai."""
        sample = " ".join(piece[:1000] for piece in pieces[:: 1 + len(pieces) // 2000])
        lengths = [
            len(run) for run in _compiled(rf"[{_UNSPACED}]+").findall(_compiled(r"\p{M}").sub("", sample))
        ]
        in_clauses = sum(length for length in lengths if length > 5)
        return cls(_UNSPACED_PATTERN) if in_clauses > max(sum(lengths) / 2, len(sample) / 100) else cls()

    @staticmethod
    def fold(text: str) -> str:
        """One spelling for every case, ligature and way of storing an accent."""
        return unicodedata.normalize("NFKC", text).lower()


@dataclass(frozen=True, eq=False)
class Corpus:
    """Word counts with documents as rows, as in scikit-learn. The lectures' M is `counts.T`."""

    counts: sp.csr_array  # (D, V)
    vocabulary: NDArray[np.object_] | None = None  # (V,) strings
    metadata: pd.DataFrame | None = None  # a row per document
    tokenizer: Tokenizer | None = None  # set if the counts came from text
    excerpts: list[str] | None = None  # how each text begins
    notes: tuple[str, ...] = ()  # how the file was read, and which lines were skipped

    def __post_init__(self) -> None:
        n_documents, n_words = self.counts.shape
        if self.vocabulary is not None and len(self.vocabulary) != n_words:
            raise ValueError(
                f"the vocabulary has {len(self.vocabulary)} words, but the counts have {n_words}"
            )
        if self.metadata is not None and len(self.metadata) != n_documents:
            raise ValueError(f"the metadata has {len(self.metadata)} rows for {n_documents} documents")

    def counts_of(self, vocabulary: NDArray[np.object_]) -> sp.csr_array:
        """The counts with a column for each word of another vocabulary. Other words are left out."""
        if self.vocabulary is None:
            raise ValueError("this corpus has no vocabulary")
        if np.array_equal(vocabulary, self.vocabulary):
            return self.counts
        column = {word: number for number, word in enumerate(vocabulary)}
        shared = [(old, column[word]) for old, word in enumerate(self.vocabulary) if word in column]
        shape, places = (
            (len(self.vocabulary), len(vocabulary)),
            np.array(shared, dtype=np.int32).reshape(-1, 2),
        )
        return self.counts @ sp.csr_array((np.ones(len(shared), np.int32), tuple(places.T)), shape)

    def summary(self) -> str:
        n_documents, n_words = self.counts.shape
        size = f"{n_documents:,} documents, {n_words:,} words"
        if hasattr(self.counts, "n_entries"):  # blocks on disk or a cluster
            return f"{size}, {self.counts.n_entries:,} nonzero counts"
        return f"{size}, {self.counts.data.sum(dtype=float):,.0f} tokens"

    def __repr__(self) -> str:
        return f"Corpus({self.summary()})"
