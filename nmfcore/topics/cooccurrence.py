"""Q, the probability that two tokens drawn from one document are the words i and j.

A document with counts h and length n has n(n - 1) ordered pairs of different tokens, which h h^T - diag(h)
counts. Averaging over documents gives an unbiased estimate of A R A^T (Arora et al. 2013). Documents
without a pair are left out. A fractional count below 1 is never paired with itself.
"""

from typing import Any

import numpy as np
import scipy.sparse as sp
from numba import njit
from numpy.typing import NDArray
from scipy.sparse.linalg import LinearOperator

from .. import _lanes
from .._lanes import LANES, load, prefetch, store
from .._threads import thread_map
from .blocks import Block, Blocks, as_counts

Floats = NDArray[np.float64]
MAX_DENSE_WORDS = 30_000  # 7.2 GB


class CooccurrenceOperator(LinearOperator):
    """Q for counts (documents x words), never formed: `Q @ X` is one pass over the documents, in float32.

    `p` is Q's row sums, `frequency` each word's number of tokens and `spread` its number of documents.
    """

    def __init__(self, counts: Any) -> None:
        self.blocks = counts if isinstance(counts, Blocks) else Blocks(counts)
        V = self.blocks.n_words
        super().__init__(np.float64, (V, V))
        sums, self.weights = self.blocks.sweep(lambda block, _: _tally(*block, V))
        self.frequency, self.spread, p, self_pairs = sums.T
        self.n_documents = round(p.sum())  # each document with a pair adds 1
        if self.n_documents == 0:
            raise ValueError("no document has two or more words, so there is no co-occurrence to learn from")
        self.p, self.self_pairs = p / self.n_documents, self_pairs / self.n_documents

    def with_self_pairs(self, X: NDArray[Any]) -> NDArray[np.float32]:
        """(Q + diag(self_pairs)) X: the biased estimate, which is positive semidefinite."""
        sums, _ = self.blocks.sweep(_multiply_block, _lanes.padded(X), states=self.weights)
        return sums[:, : X.shape[1]] / self.n_documents

    def _matmat(self, X: NDArray[Any]) -> Floats:
        return self.with_self_pairs(X) - self.self_pairs[:, None] * X

    def _adjoint(self) -> "CooccurrenceOperator":
        return self


def cooccurrence(counts: Any) -> Floats:
    """Q as a dense V x V array in float64, for counts (documents x words) of at most 30,000 words."""
    counts = as_counts(counts)
    if (V := counts.shape[1]) > MAX_DENSE_WORDS:
        raise ValueError(
            f"a dense Q of {V:,} words needs {8e-9 * V * V:.0f} GB; the limit is {MAX_DENSE_WORDS:,} words. "
            "Use CooccurrenceOperator."
        )
    operator = CooccurrenceOperator(counts)
    weights = sp.diags_array(np.concatenate(operator.weights) / operator.n_documents)
    M, Q = sp.csr_array(counts.T @ weights), np.empty((V, V))

    def fill_rows(start: int) -> None:
        (M[start : start + 256] @ counts).toarray(out=Q[start : start + 256])

    counts = counts.astype(float)
    list(thread_map(fill_rows, range(0, V, 256)))
    np.fill_diagonal(Q, np.maximum(Q.diagonal() - operator.self_pairs, 0))  # rounding can leave -1e-20
    return Q


@njit(cache=True, nogil=True, error_model="numpy")
def _tally(starts: Any, words: Any, counts: Any, V: int) -> tuple[Floats, Floats]:
    """Per word: tokens, documents, share of pairs and of self-pairs. Per document: 1 / pairs."""
    sums, weights = np.zeros((V, 4)), np.zeros(len(starts) - 1)
    for d in range(len(weights)):
        length, own = 0.0, 0.0
        for j in range(starts[d], starts[d + 1]):
            h = np.float64(counts[j])
            length += h
            own += min(h, h * h)
        if length**2 - own > 1e-12:
            weights[d] = 1 / (length**2 - own)
        for j in range(starts[d], starts[d + 1]):
            h = np.float64(counts[j])
            sums[words[j], 0] += h
            sums[words[j], 1] += 1
            sums[words[j], 2] += weights[d] * (h * length - min(h, h * h))
            sums[words[j], 3] += weights[d] * min(h, h * h)
    return sums, weights


def _multiply_block(
    block: Block, weights: Floats, X: NDArray[np.float32]
) -> tuple[NDArray[np.float32], Floats]:
    product = _lanes.zeros(*X.shape)
    _multiply(*block, weights, X, _lanes.zeros(1, X.shape[1]), product)
    return product, weights


@njit(cache=True, nogil=True, error_model="numpy")
def _multiply(starts: Any, words: Any, counts: Any, weights: Any, X: Any, y: Any, product: Any) -> None:
    """product += weight * h (h^T X), for each document h."""
    width, last = X.shape[1], len(words) - 1
    for d in range(len(weights)):
        for k in range(0, width, LANES):
            store(y, 0, k, _lanes.fill(0))
        for j in range(starts[d], starts[d + 1]):
            word, soon, h = words[j], words[min(j + 4, last)], counts[j]
            for k in range(0, width, LANES):
                store(y, 0, k, load(y, 0, k) + load(X, word, k) * h)
                prefetch(X, soon, k)
        for j in range(starts[d], starts[d + 1]):
            word, soon, h = words[j], words[min(j + 4, last)], counts[j] * weights[d]
            for k in range(0, width, LANES):
                store(product, word, k, load(product, word, k) + load(y, 0, k) * h)
                prefetch(product, soon, k)
