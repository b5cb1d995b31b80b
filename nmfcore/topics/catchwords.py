"""Thresholded SVD (Bansal, Bhattacharyya and Kannan 2014): topics from catchwords and nearly pure documents.

A catchword is much likelier in one topic than in any other, but may occur in all. In return for that weaker
demand on words, each document must have a dominant topic, and some must have almost no other.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp

from .._engine.arrays import Flags, Floats, Indices
from ._blocks import as_counts
from .lowrank import check_n_topics


@dataclass(frozen=True, eq=False)
class CatchwordFit:
    A: Floats  # (V, K), columns sum to 1
    catchwords: Flags  # (V, K); a word is a catchword of at most one topic


def tsvd(counts: Any, K: int, *, seed: int = 0) -> CatchwordFit:
    """Cluster the documents (rows) by dominant topic, find catchwords, and average the purest documents.

    The constants suit topics of about equal size. Unlike the moment methods, this needs the counts in memory.
    """
    counts = as_counts(counts)
    lengths = counts.sum(axis=1, dtype=float)
    counts, lengths = counts[lengths > 0], lengths[lengths > 0]
    if not len(lengths):
        raise ValueError("every document is empty")
    check_n_topics(K, min(counts.shape))
    F, per_topic = sp.diags_array(1 / lengths, dtype=np.float32) @ counts, len(lengths) / K
    clusters = _cluster(threshold(F * float(lengths.mean()), per_topic / 2), K, seed)

    members = [F[clusters == k] for k in range(K)]
    levels = np.array([_nth_largest(rows, int(per_topic / 6)) for rows in members]).T
    caught = levels > 1.1 * (np.sort(levels)[:, -2:-1] if K > 1 else 0)  # a tenth above the runner-up

    mass = (F @ sp.csr_array(caught)).toarray()
    purest = np.argsort(-mass, axis=0, kind="stable")[: max(1, int(per_topic / 2))]
    chosen = [F[purest[:, k]] if caught[:, k].any() else members[k] for k in range(K)]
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
    from sklearn.cluster import KMeans
    from sklearn.utils.extmath import randomized_svd

    used = np.diff(B.indptr) > 0
    B = B[used]
    if (patterns := len(np.unique(B @ np.random.default_rng(0).random(B.shape[1])))) < K:
        raise ValueError(f"thresholding leaves {patterns} different document(s), too few for {K} topics")
    B.indices, B.indptr = (
        B.indices.astype(np.int32),
        B.indptr.astype(np.int32),
    )  # scikit-learn takes only int32
    left, values, right = randomized_svd(B, K, n_iter=2, random_state=seed)
    start = KMeans(K, n_init=max(1, 30 // K), random_state=seed).fit(left * values).cluster_centers_ @ right
    clusters = np.full(len(used), -1)
    clusters[used] = KMeans(K, init=start, max_iter=3).fit(B).labels_
    return clusters


def _nth_largest(rows: sp.csr_array, n: int) -> Floats:
    """Each column's n-th largest entry, or its smallest if it has fewer."""
    n = max(1, min(n, rows.shape[0]))
    levels = np.zeros(rows.shape[1])
    common = np.flatnonzero(np.bincount(rows.indices, minlength=len(levels)) >= n)
    levels[common] = np.sort(rows[:, common].toarray(), axis=0)[-n]
    return levels
