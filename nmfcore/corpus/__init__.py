"""A corpus: word counts, the words they count, and how text became them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy.sparse as sp
from numpy.typing import NDArray

from .words import Tokenizer

__all__ = ["Corpus", "Tokenizer"]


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
