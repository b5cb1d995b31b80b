"""Finding anchor words: the vertices among the rows of Q, once each row is scaled to sum to 1."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment

from .._engine.arrays import Array, Floats, Indices
from ..separable.greedy import clean_up, farthest_points


def word_probabilities(Q: Any) -> Floats:
    """p = Q 1, for a dense Q or an operator."""
    if Q.ndim != 2 or Q.shape[0] != Q.shape[1]:
        raise ValueError(f"Q must be square; got shape {Q.shape}")
    p = Q.sum(axis=1) if isinstance(Q, np.ndarray) else Q.p
    if not np.isfinite(p).all() or p.min() < 0:
        raise ValueError("Q must be finite and nonnegative")
    return p


def rows_of(Q: Any, words: Indices) -> Floats:
    """Q[words], for a dense Q or an operator."""
    if isinstance(Q, np.ndarray):
        return Q[words]
    units = np.zeros((Q.shape[0], len(words)))
    units[words, np.arange(len(words))] = 1
    return np.maximum((Q @ units).T, 0, order="C")


def anchor_candidates(spread: Array, n_documents: int, K: int) -> Indices:
    """The words that occur in enough documents (`spread`) for their rows of Q to be trusted.

    Enough is 100 documents and 2% of them all. The bar drops until it admits a quarter of the words
    in use, and at least 5 K of them.
    """
    ranked = np.sort(spread[spread > 0])[::-1]
    last_admitted = min(max(len(ranked) // 4, 5 * K), len(ranked)) - 1
    return np.flatnonzero(spread >= min(max(100, n_documents / 50), ranked[last_admitted]))


def fast_anchor_words(
    Q: Any,
    K: int,
    *,
    candidates: ArrayLike | None = None,
    dimensions: int = 1000,
    clean: bool = False,
    seed: int = 0,
) -> Indices:
    """FastAnchorWords (Arora et al. 2013): K words, each the farthest from the affine hull of those before.

    Q (V x V) is dense or an operator. Only `candidates` (word numbers; default all) may be anchors.
    Rows are first projected at random to `dimensions` coordinates, if V is larger; a `LowRank` Q has exact
    ones. `clean` adds the paper's clean-up round. On the exact Q of a separable model the result has one
    anchor per topic.
    """
    p = word_probabilities(Q)
    V = len(p)
    allowed = np.arange(V) if candidates is None else np.unique(np.arange(V)[np.asarray(candidates)])
    allowed = allowed[p[allowed] > 0]
    if not 1 <= K <= len(allowed):
        raise ValueError(f"K must be from 1 to {len(allowed)}, the number of candidate words; got {K}")

    if hasattr(Q, "row_basis"):
        projection = Q.row_basis()
    elif (dimensions := max(dimensions, K)) < V:
        projection = np.random.default_rng(seed).standard_normal((V, dimensions))
    else:
        projection = np.eye(V)
    exact = isinstance(Q, np.ndarray)
    points = (Q[allowed] @ projection if exact else (Q @ projection)[allowed]) / p[allowed, None]
    vertices = farthest_points(points, K, affine=True, tol=1e-10 if exact else 1e-5)
    if len(vertices) < K:
        raise ValueError(f"the rows of Q have room for only {len(vertices)} anchors; {K} were asked for")
    return allowed[clean_up(points, vertices) if clean else vertices]


def purest_words(joint: Floats, candidates: Indices) -> Indices:
    """Anchors for given topics: a different candidate for each, with P(topic | word) as high as can be.

    `joint` (V x K) is proportional to P(word, topic).
    """
    purity = joint[candidates] / joint[candidates].sum(axis=1, keepdims=True)
    return candidates[linear_sum_assignment(purity.T, maximize=True)[1]]
