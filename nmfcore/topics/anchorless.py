"""From counts (documents x words) to topics A (V x K), by the methods that find vertices among Q's rows.

`tensor.py` and `catchwords.py` have the two that do not.
"""

from typing import Any

import numpy as np

from .._engine.arrays import Floats
from .._engine.threads import serial_blas
from ..separable.faces import check_size, face_intersect
from ..separable.volume import minimum_volume
from .anchors import anchor_candidates, fast_anchor_words
from .cooccurrence import CooccurrenceOperator
from .lowrank import rectify_low_rank, whiten
from .recover import recover_l2


def rectified_topics(counts: Any, K: int, *, n_rounds: int = 50, seed: int = 0) -> Floats:
    """FastAnchorWords and RecoverL2 on the rectified Q. With no rounds, Q is only truncated to rank K."""
    Q = CooccurrenceOperator(counts)
    rectified = rectify_low_rank(Q, K, n_rounds=n_rounds, seed=seed)
    candidates = anchor_candidates(Q.spread, Q.n_documents, K)
    return recover_l2(rectified, fast_anchor_words(rectified, K, candidates=candidates, seed=seed)).A


def minimum_volume_topics(counts: Any, K: int, *, penalty: float | None = None, seed: int = 0) -> Floats:
    """The vertices of the smallest simplex around the words. The default penalty suits sampling noise."""
    Q = CooccurrenceOperator(counts)
    Y = whiten(Q, K, seed=seed)[1]
    if penalty is None:  # an entry of A rests on tokens / (K V) tokens; the 4 was tuned on planted topics
        penalty = max(5, 4 * np.sqrt(Q.frequency.sum() / (K * np.count_nonzero(Q.p))))
    with serial_blas():
        A = np.maximum(minimum_volume(Y, Q.p, penalty), 0)
    return A / A.sum(axis=0)


def face_topics(counts: Any, K: int, *, seed: int = 0) -> Floats:
    """Face-Intersect on Q, allowing for the sampling noise of the rarest word."""
    Q = CooccurrenceOperator(counts)
    check_size(len(Q.p), K)
    Y = whiten(Q, K, seed=seed)[1]
    variance = max(0, np.sum(Y**2) - Q.p @ Q.p)  # of the documents' word distributions
    A = face_intersect(np.maximum(Y @ Y.T, 0), K, eps=2 * np.sqrt(variance / Q.frequency[Q.p > 0].min())).A
    return A / A.sum(axis=0)
