"""Thresholded SVD (Bansal, Bhattacharyya and Kannan 2014): topics from catchwords and nearly pure documents.

A catchword is much likelier in one topic than in any other, but may occur in all. In return for that weaker
demand on words, each document must have a dominant topic, and some must have almost no other.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from .._engine.arrays import Flags, Floats, Indices
from ._blocks import as_counts
from .lowrank import check_n_topics

_SMALLEST = 0.2  # of the average topic's size; the paper's thresholds are told the smallest topic's


@dataclass(frozen=True, eq=False)
class CatchwordFit:
    A: Floats  # (V, K), columns sum to 1
    catchwords: Flags  # (V, K); a word is a catchword of at most one topic


def tsvd(counts: Any, K: int, *, seed: int = 0) -> CatchwordFit:
    """Cluster the documents (rows) by dominant topic, find catchwords, and average the purest documents.

    Unlike the moment methods, this needs the counts in memory.
    """
    counts = as_counts(counts)
    lengths = counts.sum(axis=1, dtype=float)
    counts, lengths = counts[lengths > 0], lengths[lengths > 0]
    if not len(lengths):
        raise ValueError("every document is empty")
    check_n_topics(K, min(counts.shape))
    F, per_topic = sp.diags_array(1 / lengths, dtype=np.float32) @ counts, len(lengths) / K
    clusters = _cluster(threshold(F * float(lengths.mean()), _SMALLEST * per_topic / 2), K, seed)

    members = [F[clusters == k] for k in range(K)]
    sizes = [int(min(rows.shape[0], per_topic)) for rows in members]  # a larger cluster may hold two topics
    levels = np.array([_nth_largest(members[k], sizes[k] // 6) for k in range(K)]).T
    caught = levels > 1.1 * (np.sort(levels)[:, -2:-1] if K > 1 else 0)  # a tenth above the runner-up

    mass = (F @ sp.csr_array(caught)).toarray()
    purest = np.argsort(-mass, axis=0, kind="stable")
    chosen = [F[purest[: max(1, sizes[k] // 2), k]] if caught[:, k].any() else members[k] for k in range(K)]
    A = np.array([rows.sum(axis=0) for rows in chosen], dtype=float).T
    return CatchwordFit(A / A.sum(axis=0), caught)


def threshold(X: sp.csr_array, enough: float) -> sp.csr_array:
    """sqrt(z) where a word's rounded count reaches its threshold z, and 0 elsewhere.

    z is the largest count that `enough` documents reach and at most `enough` hit exactly, or else 1.
    """
    rounded = np.rint(X.data).astype(np.int64)
    z, reached = np.zeros((2, X.shape[1]))
    order = np.argsort(rounded, kind="stable")
    ranked, words, levels = rounded[order], X.indices[order], np.unique(rounded)
    for level in np.unique([levels, levels - 1])[::-1]:  # z is a count that occurs, or just below one
        hit = np.bincount(
            words[np.searchsorted(ranked, level) : np.searchsorted(ranked, level + 1)], None, len(z)
        )
        reached += hit
        z[(z == 0) & (reached >= enough) & (hit <= enough)] = level
    z = np.maximum(z, 1).astype(np.float32)[X.indices]
    B = sp.csr_array((np.sqrt(z) * (rounded >= z), X.indices, X.indptr), shape=X.shape, copy=True)
    B.eliminate_zeros()
    return B


def _cluster(B: sp.csr_array, K: int, seed: int) -> Indices:
    """k-means on the rank-K projection of B's rows, then Lloyd's steps on B. Zero rows get -1."""
    used = np.diff(B.indptr) > 0
    B = B[used]
    if (patterns := len(np.unique(B @ np.random.default_rng(0).random(B.shape[1])))) < K:
        raise ValueError(f"thresholding leaves {patterns} different document(s), too few for {K} topics")
    B.indices, B.indptr = sp.safely_cast_index_arrays(B, np.int32)  # scikit-learn takes no other kind
    left, values, _ = randomized_svd(B, K, n_iter=2, random_state=seed)
    # By direction alone, or a large topic is split by its rows' lengths before a small one gets a cluster.
    labels = KMeans(K, n_init=max(1, 30 // K), random_state=seed).fit_predict(normalize(left * values))
    start = normalize(np.eye(K, dtype=B.dtype)[labels].T, "l1") @ B
    clusters = np.full(len(used), -1)
    clusters[used] = KMeans(K, init=start, max_iter=3).fit(B).labels_
    return clusters


def _nth_largest(rows: sp.csr_array, n: int) -> Floats:
    """Each column's n-th largest entry; for n = 0, its largest."""
    n = max(1, n)
    levels = np.zeros(rows.shape[1])
    common = np.flatnonzero(np.bincount(rows.indices, minlength=len(levels)) >= n)
    levels[common] = np.sort(rows[:, common].toarray(), axis=0)[-n]
    return levels
