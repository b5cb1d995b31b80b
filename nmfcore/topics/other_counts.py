"""The two estimates of K that lose to `how_many.count_topics`: a hull in few dimensions, and prediction."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.spatial import ConvexHull
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE
from threadpoolctl import threadpool_limits

from .._engine.arrays import Floats, Indices
from ._blocks import as_counts
from .anchors import anchor_candidates, rows_of
from .cooccurrence import CooccurrenceOperator
from .model import TopicModel
from .scores import completion_scores


def embedded_hull(
    counts: Any, *, dimensions: int = 3, n_words: int = 500, seed: int = 0
) -> tuple[Indices, Floats, Indices]:
    """Lee and Mimno (2014): the words, their places under t-SNE, and the rows that are the hull's vertices.

    The vertices are the anchors, so their number is K. The words are the commonest `n_words` candidates,
    and PCA first brings their rows of Q / p down to 50 dimensions.
    """
    Q = CooccurrenceOperator(counts)
    words = anchor_candidates(Q.spread, Q.n_documents, 20)
    words = words[np.argsort(-Q.spread[words], kind="stable")[:n_words]]
    if len(words) <= 50 or dimensions not in (2, 3):
        raise ValueError(
            f"need over 50 common words and 2 or 3 dimensions; got {len(words)} and {dimensions}"
        )
    rows = PCA(50, random_state=seed).fit_transform(rows_of(Q, words) / Q.p[words, None])
    with threadpool_limits(1):  # t-SNE magnifies the rounding that threads vary
        places = TSNE(dimensions, init="random", max_iter=500, random_state=seed).fit_transform(rows)
    return words, places, ConvexHull(places).vertices


def best_predicting(counts: Any, choices: Sequence[int], *, seed: int = 0) -> tuple[int, Floats]:
    """The smallest K of `choices` that predicts within a standard error of the best, and all their scores.

    A fifth of the documents is held out. The error is that of the paired difference, over documents.
    """
    counts = as_counts(counts)
    held = np.random.default_rng(seed).permutation(counts.shape[0]) % 5 == 0
    models = (TopicModel(K, random_state=seed, progress=False).fit(counts[~held]) for K in choices)
    logs, sizes = np.stack(
        [completion_scores(m.components_, counts[held], seed=seed) for m in models], axis=1
    )
    losses = logs[logs.sum(axis=1).argmax()] - logs
    close = losses.mean(axis=1) <= losses.std(axis=1) / np.sqrt(held.sum())
    return int(np.asarray(choices)[close].min()), logs.sum(axis=1) / sizes.sum(axis=1)
