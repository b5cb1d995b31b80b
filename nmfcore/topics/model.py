"""`TopicModel`: the anchor-word pipeline and its refinement, as a scikit-learn estimator."""

import sys
from numbers import Integral
from typing import Any, Literal, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, check_random_state, validate_data
from tqdm.auto import tqdm

from .._engine.arrays import Flags, Floats, Indices
from .._engine.threads import serial_blas
from ..corpus import Corpus
from . import scores
from ._blocks import Blocks, as_counts, is_dask, whole_rows
from ._fit.chosen import WordSpace, anchor_groups
from ._fit.refine import can_refine, refine_topics, require_memory, surplus_topics
from ._fit.spectral import anchor_topics
from ._fit.start import starting_topics
from .anchors import anchor_candidates, purest_words
from .cooccurrence import CooccurrenceOperator
from .how_many import count_topics


class TopicModel(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Topics from word counts (documents are rows) or a `Corpus`: anchor words first, then refinement.

    Parameters
    ----------
    n_topics : the number of topics, K, or "auto" to read it from the spectrum of the co-occurrences.
    anchors : for the first topics, in order, a word, a column number or a list of these. The other topics
        are found. A chosen word belongs to its topic alone.
    refine : passes of refinement over the documents. 0 keeps the anchor topics as they are,
        and so does a corpus of documents with under four words.
    random_state : seeds the search for anchors. One seed gives one result, on any number of threads.
    progress : whether to show a progress bar. By default a terminal gets one, and so does a long
        fit in a notebook.

    Attributes
    ----------
    components_ : (K, V) topics: the chosen ones, then the others from the largest down. Rows sum to 1.
    anchors_ : (K,) word numbers; of a chosen group, the first. Refinement moves the topics, so after it
        a found topic's anchor is the common word that belongs to it most nearly alone.
    chosen_ : the word numbers of each chosen anchor, as a list of lists.
    spectrum_ : with "auto", rows of (eigenvalue, the bar it must clear); otherwise None.
    shares_ : (K,) each topic's share of the corpus.
    vocabulary_, tokenizer_ : those of the `Corpus`, or None after fitting bare counts.
    """

    def __init__(
        self,
        n_topics: int | Literal["auto"] = 20,
        *,
        anchors: Any = None,
        refine: int = 50,
        random_state: Any = 0,
        progress: bool | None = None,
    ) -> None:
        self.n_topics = n_topics
        self.anchors = anchors
        self.refine = refine
        self.random_state = random_state
        self.progress = progress

    def fit(self, X: Any, y: None = None) -> Self:
        """Learn the topics of X."""
        self.__dict__.pop("components_", None)  # a fit that fails must not leave old topics with new words
        with serial_blas():
            Q, used, usable, rng = self._read(X)
            groups = self._choose(used, usable)
            K = self._count_topics(Q, rng, at_least=len(groups))
            n_passes = int(self.refine) if can_refine(Q) else 0
            surplus = surplus_topics(K, n_passes)
            require_memory(Q.blocks, K + surplus, n_passes)
            hidden = None if self.progress is None else not self.progress  # None: tqdm hides it from logs
            if hidden is None and Q.blocks.n_entries * K < 1e8 and not sys.stderr.isatty():
                hidden = True  # a fit this quick needs no widget in a notebook

            with tqdm(total=1 + n_passes, desc="topics", unit="pass", disable=hidden, leave=False) as bar:
                anchors, blend = np.arange(0), 0.0
                if groups:
                    anchors, tokens = WordSpace(Q, K + surplus, rng).topics(groups, K, surplus)
                elif n_passes:
                    tokens, blend = starting_topics(Q, K, surplus=surplus, rng=rng)
                else:
                    anchors, tokens = anchor_topics(Q, K, rng=rng)
                bar.update()
                if n_passes:
                    tokens = refine_topics(Q, tokens, K, n_passes, bar.update, pinned=groups, blend=blend)
                    purest = purest_words(tokens, anchor_candidates(Q.spread, Q.n_documents, K))
                    anchors = np.r_[anchors[: len(groups)], purest[len(groups) :]]
        return self._keep(anchors, tokens, used)

    def transform(self, X: Any) -> Floats:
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

    def top_words(self, n: int = 10, vocabulary: Any = None) -> list[list[Any]]:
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
        anchors = self.anchor_names()
        width = max(map(len, ["anchor", *anchors]))
        lines = [
            f"{k:5}  {anchors[k]:<{width}}  {self.shares_[k]:6.1%}  {' '.join(map(str, words))}"
            for k, words in enumerate(lists)
        ]
        return "\n".join([f"topic  {'anchor':<{width}}   share  top words", *lines])

    def anchor_names(self) -> list[str]:
        """Each topic's anchor as text, with a + between the words of a group."""
        names = getattr(self, "feature_names_in_", self.vocabulary_)
        groups = [*self.chosen_, *self.anchors_[len(self.chosen_) :, None]]
        return ["+".join(str(word if names is None else names[word]) for word in group) for group in groups]

    def _read(self, X: Any) -> tuple[CooccurrenceOperator, Flags, Flags, np.random.Generator]:
        """Q for the words in use, which those are, which of them could be anchors, and the random numbers."""
        if not (_is_whole(self.n_topics, 1) or (isinstance(self.n_topics, str) and self.n_topics == "auto")):
            raise ValueError(f"n_topics must be 'auto' or a whole number, 1 or more; got {self.n_topics!r}")
        if not _is_whole(self.refine, 0):
            raise ValueError(f"refine must be a whole number, 0 or more; got {self.refine!r}")
        rng = self.random_state
        if not isinstance(rng, np.random.Generator):
            rng = np.random.default_rng(check_random_state(rng).randint(2**31 - 1))
        Q = CooccurrenceOperator(self._counts(X, reset=True))
        self.vocabulary_, self.tokenizer_ = (
            (X.vocabulary, X.tokenizer) if isinstance(X, Corpus) else (None, None)
        )
        return Q.without_unused_words(), Q.spread > 0, Q.p > 0, rng

    def _choose(self, used: Flags, usable: Flags) -> list[Indices]:
        """Each chosen anchor's words, numbered among those in use."""
        self.chosen_ = anchor_groups(
            self.anchors, getattr(self, "feature_names_in_", self.vocabulary_), usable
        )
        if self.n_topics != "auto" and len(self.chosen_) > self.n_topics:
            raise ValueError(f"there are {len(self.chosen_)} anchors, but n_topics={self.n_topics}")
        return [np.searchsorted(np.flatnonzero(used), group) for group in self.chosen_]

    def _count_topics(self, Q: CooccurrenceOperator, rng: np.random.Generator, at_least: int) -> int:
        self.spectrum_: Floats | None
        K, self.spectrum_ = count_topics(Q, rng) if self.n_topics == "auto" else (int(self.n_topics), None)
        if min(Q.n_documents, np.count_nonzero(Q.p)) < (K := max(K, at_least)):
            raise ValueError(
                f"n_topics={K} is more than the data can support: it has only "
                f"n_samples={Q.n_documents} documents of two or more words, "
                f"which use n_features={np.count_nonzero(Q.p)} words"
            )
        return K

    def _keep(self, anchors: Indices, tokens: Floats, used: Flags) -> Self:
        """Set the fitted topics from the tokens of each word in use (rows) in each topic (columns)."""
        sizes, n_chosen = tokens.sum(axis=0), len(self.chosen_)
        order = np.r_[:n_chosen, n_chosen + np.argsort(-sizes[n_chosen:], kind="stable")]
        self.anchors_ = np.flatnonzero(used)[anchors[order]]
        self.shares_ = sizes[order] / sizes.sum()
        # An unused word is as likely as a topic's rarest one, unless such words are the majority.
        topics = np.full((len(order), len(used)), tokens.min() * min(1, used.sum() / max(1, np.sum(~used))))
        topics[:, used] = tokens.T[order]
        self.components_ = topics / topics.sum(axis=1, keepdims=True)
        return self

    def _counts(self, X: Any, *, reset: bool) -> Any:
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
        if isinstance(X, Blocks) or is_dask(X):
            X = X if isinstance(X, Blocks) else whole_rows(X)
            return validate_data(self, X, reset=reset, skip_check_array=True)
        return as_counts(
            validate_data(self, X, reset=reset, accept_sparse=("csr", "coo"), ensure_all_finite=False)
        )

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags


def _is_whole(value: Any, least: int) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= least
