"""`TopicModel`: the anchor-word pipeline and its refinement, as a scikit-learn estimator."""

import sys
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data
from tqdm.auto import tqdm

from .._threads import serial_blas
from ..corpus import Corpus
from . import scores
from .anchors import anchor_candidates, purest_words
from .blocks import Blocks, as_counts, is_dask
from .cooccurrence import CooccurrenceOperator
from .refine import can_refine, refine_topics, require_memory, surplus_topics
from .spectral import anchor_topics
from .streaming import whole_rows


class TopicModel(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Topics from word counts (documents are rows) or a `Corpus`: anchor words first, then refinement.

    Parameters
    ----------
    n_topics : the number of topics, K.
    refine : passes of refinement over the documents. 0 keeps the anchor topics as they are,
        and so does a corpus of documents with under four words.
    random_state : seeds the search for anchors. One seed gives one result, on any number of threads.
    progress : whether to show a progress bar. By default a terminal gets one, and so does a long
        fit in a notebook.

    Attributes
    ----------
    components_ : (K, V) topics, largest first. Rows sum to 1.
    anchors_ : (K,) distinct word numbers. Refinement moves the topics, so after it each topic's anchor
        is the common word that belongs to it most nearly alone.
    shares_ : (K,) each topic's share of the corpus.
    vocabulary_, tokenizer_ : those of the `Corpus`, or None after fitting bare counts.
    """

    def __init__(
        self, n_topics: int = 20, *, refine: int = 50, random_state: Any = 0, progress: bool | None = None
    ) -> None:
        self.n_topics = n_topics
        self.refine = refine
        self.random_state = random_state
        self.progress = progress

    def fit(self, X: Any, y: None = None) -> Self:
        """Learn the topics of X."""
        for name, value, least in [("n_topics", self.n_topics, 1), ("refine", self.refine, 0)]:
            if not isinstance(value, Integral) or isinstance(value, bool) or value < least:
                raise ValueError(f"{name} must be a whole number, {least} or more; got {value!r}")
        K = int(self.n_topics)
        counts = self._counts(X, reset=True)
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))

        Q = CooccurrenceOperator(counts)
        used, Q = Q.spread > 0, Q.without_unused_words()
        if min(Q.n_documents, np.count_nonzero(Q.p)) < K:
            raise ValueError(
                f"n_topics={K} is more than the data can support: it has only "
                f"n_samples={Q.n_documents} documents of two or more words, "
                f"which use n_features={np.count_nonzero(Q.p)} words"
            )

        n_passes = int(self.refine) if can_refine(Q) else 0
        require_memory(Q.blocks, K + surplus_topics(K, n_passes), n_passes)
        hidden = None if self.progress is None else not self.progress  # None: tqdm hides it from logs
        if hidden is None and Q.blocks.n_entries * K < 1e8 and not sys.stderr.isatty():
            hidden = True  # a fit this quick needs no widget in a notebook
        with (
            serial_blas(),
            tqdm(total=1 + n_passes, desc="topics", unit="pass", disable=hidden, leave=False) as bar,
        ):
            anchors, tokens = anchor_topics(Q, K, surplus=surplus_topics(K, n_passes), rng=rng)
            bar.update()
            if n_passes:
                tokens = refine_topics(Q, tokens, K, n_passes, bar.update)
                anchors = purest_words(tokens, anchor_candidates(Q.spread, Q.n_documents, K))

        order = np.argsort(-tokens.sum(axis=0), kind="stable")
        self.anchors_ = np.flatnonzero(used)[anchors[order]]
        self.shares_ = tokens.sum(axis=0)[order] / tokens.sum()
        # An unused word is as likely as a topic's rarest one, unless such words are the majority.
        topics = np.full((K, len(used)), tokens.min() * min(1, used.sum() / max(1, np.sum(~used))))
        topics[:, used] = tokens.T[order]
        self.components_ = topics / topics.sum(axis=1, keepdims=True)
        self.vocabulary_, self.tokenizer_ = (
            (X.vocabulary, X.tokenizer) if isinstance(X, Corpus) else (None, None)
        )
        return self

    def transform(self, X: Any) -> NDArray[np.float64]:
        """Each document's topic mixture (D x K, rows sum to 1). An empty document gets equal shares.

        A Dask array gives a Dask array, which is computed on demand.
        """
        check_is_fitted(self, "components_")
        counts = self._counts(X, reset=False)
        return (scores.fold_in_lazily if is_dask(counts) else scores.fold_in)(self.components_, counts)

    def score(self, X: Any, y: None = None) -> float:
        """Log-likelihood per token of half of each document, given the other half. Higher is better."""
        check_is_fitted(self, "components_")
        return scores.held_out_likelihood(self.components_, self._counts(X, reset=False))

    def top_words(self, n: int = 10, *, vocabulary: Any = None) -> list[list[Any]]:
        """The n likeliest words of each topic; their numbers, if there is no vocabulary.

        After a `CountVectorizer`, pass its `get_feature_names_out()` as the vocabulary.
        """
        check_is_fitted(self, "components_")
        numbers = scores.top_word_numbers(self.components_, n)
        if vocabulary is None:
            vocabulary = getattr(self, "feature_names_in_", self.vocabulary_)
        if vocabulary is None:
            return numbers.tolist()
        if isinstance(vocabulary, dict):  # as in CountVectorizer.vocabulary_
            vocabulary = sorted(vocabulary, key=vocabulary.__getitem__)
        if len(vocabulary) != self.n_features_in_:
            raise ValueError(
                f"the vocabulary has {len(vocabulary)} words, but the model has {self.n_features_in_}"
            )
        return np.asarray(vocabulary)[numbers].tolist()

    def describe(self, n: int = 10) -> str:
        """A table with a line per topic: its number, anchor, share and n likeliest words."""
        lists = self.top_words(n)
        names = getattr(self, "feature_names_in_", self.vocabulary_)
        anchors = [str(word if names is None else names[word]) for word in self.anchors_]
        width = max(map(len, ["anchor", *anchors]))
        lines = [
            f"{k:5}  {anchors[k]:<{width}}  {self.shares_[k]:6.1%}  {' '.join(map(str, words))}"
            for k, words in enumerate(lists)
        ]
        return "\n".join([f"topic  {'anchor':<{width}}   share  top words", *lines])

    def _counts(self, X: Any, *, reset: bool) -> Any:
        if isinstance(X, Blocks) or is_dask(X):
            X = X if isinstance(X, Blocks) else whole_rows(X)
            return validate_data(self, X, reset=reset, skip_check_array=True)
        if isinstance(X, Corpus):
            known = None if reset else self.vocabulary_
            if known is None or X.vocabulary is None:
                X = X.counts
            elif set(known).isdisjoint(X.vocabulary):
                raise ValueError("the corpus has none of the model's words")
            else:
                X = X.counts_of(known)
        elif isinstance(X, list | tuple) and X and isinstance(X[0], str):
            raise ValueError("X must be counts, not text; nmfcore.count_words turns texts into counts")
        return as_counts(
            validate_data(self, X, reset=reset, accept_sparse=("csr", "coo"), ensure_all_finite=False)
        )

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags
