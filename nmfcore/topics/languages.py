"""Topics that line up across two languages, from two corpora and a partial dictionary (Yuan et al. 2018)."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from .._engine.arrays import Floats
from ..corpus import Corpus, Tokenizer
from ._fit.spectral import embed_words
from .anchors import anchor_candidates
from .cooccurrence import CooccurrenceOperator
from .model import TopicModel

Dictionary = Mapping[str, str] | Iterable[tuple[str, str]]


def aligned_topics(
    first: Corpus, second: Corpus, dictionary: Dictionary, K: int, *, seed: int = 0, **options: Any
) -> tuple[TopicModel, TopicModel]:
    """A model of each corpus, in which topic k has a dictionary pair as its two anchors.

    No document need be a translation. `dictionary` pairs words of the first corpus with words of the second;
    pairs with an unknown or rare word are left out. Options go to `TopicModel`.
    """
    corpora, rng = (first, second), np.random.default_rng(seed)
    if any(getattr(corpus, "vocabulary", None) is None for corpus in corpora):
        raise ValueError("both corpora need a vocabulary, in which to look up the dictionary's words")
    Qs = [CooccurrenceOperator(corpus.counts) for corpus in corpora]
    left, right = (_common_words(corpus, Q, K) for corpus, Q in zip(corpora, Qs, strict=True))
    entries = dictionary.items() if isinstance(dictionary, Mapping) else dictionary
    pairs = [(_look_up(a, left), _look_up(b, right)) for a, b in entries]
    sides = np.array([pair for pair in pairs if None not in pair], dtype=np.intp).reshape(-1, 2).T
    if not 1 <= K <= sides.shape[1]:
        raise ValueError(
            f"K must be from 1 to {sides.shape[1]}, the number of dictionary pairs "
            f"whose words are both common in their corpora; got {K}"
        )
    points = [embed_words(Q.matmat, Q.p, K, rng)[words] for Q, words in zip(Qs, sides, strict=True)]
    picked = _farthest_pairs(points, _agreement(*points), K)
    one, other = (
        TopicModel(K, anchors=words[picked].tolist(), random_state=seed, **options).fit(corpus)
        for corpus, words in zip(corpora, sides, strict=True)
    )
    return one, other


def _common_words(corpus: Any, Q: CooccurrenceOperator, K: int) -> dict[str, int]:
    return {corpus.vocabulary[i]: i for i in anchor_candidates(Q.spread, Q.n_documents, K) if Q.p[i] > 0}


def _look_up(word: str, numbers: dict[str, int]) -> int | None:
    return numbers.get(word, numbers.get(Tokenizer.fold(word)))


def _agreement(first: Floats, second: Floats) -> Floats:
    """For each pair, whether its two words resemble the same other pairs: a correlation, cut off at 0.

    A mistranslation can join the anchors of two different topics, and would look like a perfect corner.
    """
    X, Y = first - first.mean(axis=0), second - second.mean(axis=0)
    both, one, other = (np.sum(A @ (A.T @ B) * B, axis=1) for A, B in [(X, Y), (X, X), (Y, Y)])
    return np.maximum(both / np.sqrt(one * other + 1e-300), 1e-3)


def _farthest_pairs(points: list[Floats], trust: Floats, K: int) -> list[int]:
    """The greedy vertex search in both languages at once: a pair is as far as the nearer of its words."""
    residuals, picked = [side / np.linalg.norm(side) for side in points], list[int]()
    for _ in range(K):
        distances = np.min([np.linalg.norm(side, axis=1) for side in residuals], axis=0)
        picked.append(best := int(np.argmax(trust**2 * distances)))
        if not distances[best] > 1e-9:
            raise ValueError(f"the dictionary's words span only {len(picked) - 1} topics; {K} were asked for")
        for side in residuals:
            side -= np.outer(side @ side[best], side[best] / (side[best] @ side[best]))
    return picked
