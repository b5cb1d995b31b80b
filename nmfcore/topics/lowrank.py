"""Q in K dimensions: whitening, and the repair of an estimated Q that is called rectification.

An exact Q has rank K, is positive semidefinite and nonnegative, and sums to 1. An estimate is not of rank K,
and its truncation is not nonnegative. Rectification (Lee, Bindel and Mimno 2015) enforces each in turn.
"""

from numbers import Integral
from typing import Any

import numpy as np
from scipy.linalg import eigh
from scipy.sparse.linalg import LinearOperator

from .._engine.arrays import Array, Floats, Singles
from ._fit.spectral import embed_words
from .anchors import word_probabilities

MAX_DENSE_WORDS = 2000  # each round solves an eigenproblem of this size


class LowRank(LinearOperator):
    """Q = Y Y^T, never formed. The search for anchors and the recovery steps accept it in the place of Q."""

    def __init__(self, Y: Floats) -> None:
        super().__init__(np.float64, (len(Y), len(Y)))
        self.Y, self.p = Y, np.maximum(Y @ Y.sum(axis=0), 0)

    def _matmat(self, X: Array) -> Floats:
        return self.Y @ (self.Y.T @ X)

    def row_basis(self) -> Floats:
        """Orthonormal columns that span the rows."""
        return np.linalg.qr(self.Y)[0]


def check_n_topics(K: int, most: int) -> None:
    if not isinstance(K, Integral) or not 1 <= K <= most:
        raise ValueError(f"K must be a whole number from 1 to {most} for this data; got {K!r}")


def whiten(Q: Any, K: int, *, seed: int = 0) -> tuple[Floats, Floats]:
    """B and Y = Q B, both V x K, with B^T Q B = I. If Q (dense or an operator) has rank K, it is Y Y^T."""
    p = word_probabilities(Q)
    check_n_topics(K, int(np.count_nonzero(p)))
    B = embed_words(lambda X: Q @ X, p, K, np.random.default_rng(seed)) * np.sqrt(p)[:, None]
    B /= np.linalg.norm(B, axis=0)
    Y = Q @ B
    values, vectors = np.linalg.eigh(B.T @ Y)
    if (room := np.sum(values > 0)) < K:
        raise ValueError(f"Q has only {room} clearly positive eigenvalue(s), too few for {K} topics")
    return B @ (vectors / np.sqrt(values)), Y @ (vectors / np.sqrt(values))


def rectify(Q: Floats, K: int, *, n_rounds: int = 150) -> Floats:
    """Move a dense Q to the nearest matrix with each property in turn. An exact Q is unchanged."""
    if (V := len(word_probabilities(Q))) > MAX_DENSE_WORDS or not isinstance(Q, np.ndarray):
        raise ValueError(
            f"rectify takes a dense Q of at most {MAX_DENSE_WORDS:,} words; "
            f"got {type(Q).__name__} of {V:,}. Use rectify_low_rank."
        )
    check_n_topics(K, V)
    for _ in range(n_rounds):
        values, vectors = eigh(Q, subset_by_index=(V - K, V - 1))
        Q = vectors * np.maximum(values, 0) @ vectors.T
        Q = np.maximum(Q + (1 - Q.sum()) / V**2, 0)
    return Q / Q.sum()


def rectify_low_rank(Q: Any, K: int, *, n_rounds: int = 50, seed: int = 0) -> LowRank:
    """`rectify` on a factor of Q, which may be an operator (Lee et al. 2021). No round reads the documents.

    Only the longest rows of Y can make very negative entries of Y Y^T, so only theirs are corrected.
    A correction is small, so one step of subspace iteration stands in for the eigenproblem.
    """
    Y = whiten(Q, K, seed=seed)[1]
    for _ in range(n_rounds):
        values, vectors = np.linalg.eigh(Y.T @ Y)
        basis = Y @ (vectors / np.sqrt(values))
        lifted = _correction(Y.astype(np.float32), np.c_[basis, np.ones(len(Y))].astype(np.float32))
        shift = (1 - np.sum(Y.sum(axis=0) ** 2) - lifted[:, K].sum(dtype=float)) / len(Y) ** 2
        image = basis * values + lifted[:, :K] + shift * basis.sum(axis=0)
        Y = image @ np.linalg.inv(np.linalg.cholesky(basis.T @ image)).T
    return LowRank(Y)


def _correction(Y: Singles, X: Singles) -> Singles:
    """E X, where E cancels the negative entries of Y Y^T in the rows and columns of Y's longest rows."""
    longest = np.argsort(-np.linalg.norm(Y, axis=1))[: 10 * Y.shape[1] + 1000]
    share = np.ones((len(Y), 1), np.float32)
    share[longest] = 0.5  # E is these rows plus their transpose, and here the two overlap
    left, top = np.ascontiguousarray(-Y[longest].T), np.asfortranarray(X[longest])
    product, rest = np.empty_like(X), np.zeros_like(top.T, order="C")
    room = np.empty((64, len(longest)), np.float32)  # few enough rows to stay in the cache
    for first in range(0, len(Y), len(room)):
        part = slice(first, first + len(room))
        lift = np.matmul(Y[part], left, out=room[: len(Y) - first])
        lift.clip(0, np.inf, out=lift)  # four times as fast as np.maximum with a scalar
        product[part] = share[part] * (lift @ top)
        rest += (share[part] * X[part]).T @ lift
    product[longest] += rest.T
    return product
