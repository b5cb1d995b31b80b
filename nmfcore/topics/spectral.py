"""The fast route to anchor topics: the lectures' geometry, inside the top K eigenvectors of Q.

The rows of an exact Q span K dimensions, so nothing is lost there, and most of the noise lies outside.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..separable.greedy import farthest_points
from ..separable.mixtures import mixture_weights
from .anchors import anchor_candidates
from .cooccurrence import CooccurrenceOperator

Floats = NDArray[np.float64]
N_PASSES = 3
_NEGLIGIBLE = 1e-5  # relative; the products are in float32


def embed_words(multiply: Callable[[Any], Any], p: Floats, K: int, rng: np.random.Generator) -> Floats:
    """Each word's row of Q / p, in at most K coordinates: one per positive eigenvalue. `multiply(X)` is Q X.

    The eigenvectors are those of Q with rows and columns divided by p^(1/4). No scaling would let common
    words rule, and the usual p^(1/2) spends dimensions on tiny, isolated clusters of rare ones.
    """
    scale = (np.where(p > 0, p, np.inf)[:, None] ** -0.25).astype(np.float32)
    image = rng.standard_normal((len(p), min(len(p), (K + 10 + 15) // 16 * 16)), dtype=np.float32)
    for step in range(N_PASSES):  # randomized subspace iteration
        basis = _orthonormal(image) if step else image
        image = scale * multiply(scale * basis)
    values, vectors = np.linalg.eigh(basis.T @ image)
    top = vectors[:, values > _NEGLIGIBLE * np.abs(values).max(initial=0)][:, -K:]
    return image @ top * np.where(p > 0, p, np.inf)[:, None] ** -0.75


def anchor_topics(
    Q: CooccurrenceOperator, K: int, *, rng: np.random.Generator
) -> tuple[NDArray[np.intp], Floats]:
    """K anchors and P(word, topic), V x K."""
    return anchor_points(Q, word_points(Q, K, 0, rng), K)


def word_points(Q: CooccurrenceOperator, K: int, surplus: int, rng: np.random.Generator) -> Floats:
    """The words in K coordinates if the data has room for them, and in up to `surplus` more."""
    # In a tiny corpus Q may lack K positive eigenvalues. With self-pairs it has as many as the counts' rank.
    for multiply in (Q.matmat, Q.with_self_pairs):
        points = embed_words(multiply, Q.p, K + surplus, rng)
        if points.shape[1] >= K:
            break
    return points


def anchor_points(Q: CooccurrenceOperator, points: Floats, K: int) -> tuple[NDArray[np.intp], Floats]:
    """`anchor_topics` for words that are already embedded, in K coordinates."""
    for candidates in (anchor_candidates(Q.spread, Q.n_documents, K), np.flatnonzero(Q.p)):
        anchors = candidates[farthest_points(points[candidates], points.shape[1], tol=_NEGLIGIBLE)]
        if len(anchors) >= K:
            break
    else:
        raise ValueError(
            f"n_topics={K} is more than the data can support: "
            f"the documents have only {len(anchors)} independent pattern(s) of words"
        )

    C = mixture_weights(points[anchors] @ points[anchors].T, points @ points[anchors].T, convex=False)
    C[anchors] = np.eye(len(anchors))
    C[~C.any(axis=1)] = 1  # a word that resembles no anchor is shared by all topics
    return anchors, C * (Q.p / C.sum(axis=1))[:, None]


def _orthonormal(columns: NDArray[Any]) -> Floats:
    """A basis of the columns' span. Two matrix products are much faster than QR, and accurate enough."""
    columns = columns.astype(float, copy=False)
    values, vectors = np.linalg.eigh(columns.T @ columns)
    kept = values > (_NEGLIGIBLE / 10) ** 2 * values.max(initial=0)
    return columns @ (vectors[:, kept] / np.sqrt(values[kept]))
