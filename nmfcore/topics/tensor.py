"""Tensor LDA (Anandkumar et al. 2012): topics from the pairs and triples of tokens, with no anchors.

Whitening turns the topics into K orthogonal directions, which pairs fix only up to a rotation. Triples fix
the rotation. They are counted in the K whitened coordinates, so the largest array is K^3 and never V^3.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np
import scipy.sparse as sp

from .._engine.arrays import Array, Floats
from .._engine.threads import serial_blas
from ._blocks import Block, Blocks
from .anchors import word_probabilities
from .cooccurrence import CooccurrenceOperator
from .lowrank import whiten

MAX_TOPICS = 300  # a tensor of 216 MB, and several are alive at once


@dataclass(frozen=True, eq=False)
class TensorFit:
    A: Floats  # (V, K), columns sum to 1
    shares: Floats  # (K,), sums to 1; the Dirichlet's parameter is alpha0 * shares
    residual: float  # the part of the tensor's norm that K orthogonal terms leave; 0 on exact moments of LDA


def tensor_lda(counts: Any, K: int, alpha0: float, *, seed: int = 0) -> TensorFit:
    """Fit LDA to whole counts (documents x words), given the sum `alpha0` of its Dirichlet parameter.

    With alpha0 = 0 each document has one topic. Topics that are correlated violate the model.
    """
    Q = CooccurrenceOperator(counts)
    with serial_blas():
        return lda_from_moments(Q, partial(triples, Q.blocks), K, alpha0, seed=seed)


def lda_from_moments(
    Q: Any, third: Callable[[Floats], Floats], K: int, alpha0: float, *, seed: int = 0
) -> TensorFit:
    """`tensor_lda` on given moments. On exact ones it returns the truth, if the topics are independent.

    Q is dense or an operator. `third(B)` is the mean of B[i] x B[j] x B[l] over three tokens of a document.
    """
    if not 0 <= alpha0 < np.inf:
        raise ValueError(f"alpha0 must be a finite number, 0 or more; got {alpha0}")
    if isinstance(K, Integral) and K > MAX_TOPICS:
        raise ValueError(f"the tensor has K^3 entries, so K may be at most {MAX_TOPICS}; got {K}")
    p = word_probabilities(Q)
    B, Y = whiten(Q, K, seed=seed)

    # Taking some of p p^T off Q leaves one term per topic. That is the matrix to whiten.
    overlap, u = alpha0 / (alpha0 + 1), B.T @ p
    values, vectors = np.linalg.eigh(np.eye(K) - overlap * np.outer(u, u))
    if values[0] <= 0:
        raise ValueError(f"alpha0={alpha0} is too large for this data: it leaves a negative variance")
    B, Y = B @ (vectors / np.sqrt(values)), Y @ (vectors * np.sqrt(values))
    u = B.T @ p
    # Likewise for triples. B^T Q B is now I + overlap u u^T, which shortens the usual formula.
    cross_terms = _three_ways((np.eye(K) + overlap / 3 * np.outer(u, u))[..., None] * u)
    T = third(B) - alpha0 / (alpha0 + 2) * cross_terms

    weights, directions = orthogonal_terms(T, seed=seed)
    A = np.maximum(Y @ directions, 0)
    residual = np.sqrt(np.maximum(1 - weights @ weights / np.sum(T**2), 0))
    return TensorFit(A / A.sum(axis=0), weights**-2 / np.sum(weights**-2), float(residual))


def orthogonal_terms(T: Floats, *, seed: int = 0) -> tuple[Floats, Floats]:
    """Weights w and orthonormal columns v_k for which the symmetric T is near sum_k w_k v_k x v_k x v_k.

    This is the power method v <- T(I, v, v) on all K vectors at once. Keeping them orthogonal takes the
    place of deflation, which hands the errors of the early terms on to the late ones.
    """
    K = len(T)
    images, previous = np.random.default_rng(seed).standard_normal((K, K)), np.zeros((K, K))
    for _ in range(200):
        left, _, right = np.linalg.svd(images)
        directions = left @ right  # the nearest orthogonal matrix
        images = np.einsum("abk,bk->ak", (T.reshape(-1, K) @ directions).reshape(K, K, K), directions)
        if np.abs(directions - previous).max() < 1e-8:
            break
        previous = directions
    return np.sum(images * directions, axis=0), directions


def triples(blocks: Blocks, B: Floats) -> Floats:
    """The mean of B[i] x B[j] x B[l] over the words i, j, l of three different tokens of one document.

    With y = B^T h, the cube of y counts all triples. Those that repeat a token are taken off word by word.
    """
    K, B = B.shape[1], B.astype(np.float32)
    sums, _ = blocks.sweep(_triples_of_block, B)
    if not (n_documents := sums[-1, 0]):
        raise ValueError("no document has three or more words, so there are no triples to learn from")
    cubes, partners = sums[: K * K].reshape(K, K, K), sums[K * K : -1].astype(np.float32)
    a, b, c = np.sort(np.indices(cubes.shape, dtype=np.int16), axis=0)
    repeats = np.array([(B * column[:, None]).T @ partners for column in B.T], dtype=float)
    return (cubes[a, b, c] - _three_ways(repeats)) / n_documents


def _triples_of_block(block: Block, _: None, B: Array) -> tuple[Floats, None]:
    """Stacked: the cubes (where the first index is least), the partners of each word's repeats, a count."""
    if np.any(block.counts % 1):
        raise ValueError("triples of tokens need whole counts; got fractions")
    V, K = B.shape
    H = sp.csr_array((block.counts, block.words, block.starts), (len(block.starts) - 1, V))
    n = H.sum(axis=1, dtype=float)
    weights = (1 / np.where(n >= 3, n * (n - 1) * (n - 2), np.inf)).astype(np.float32)
    y, cubes = H @ B, np.zeros((K, K, K))
    weighted = weights[:, None] * y
    for a in range(K):
        cubes[a, a:, a:] = (y[:, a:] * y[:, a, None]).T @ weighted[:, a:]
    partners = H.T @ weighted - 2 / 3 * (H.T @ weights)[:, None] * B
    return np.vstack([cubes.reshape(-1, K), partners, np.full(K, np.sum(n >= 3))]), None


def _three_ways(T: Floats) -> Floats:
    """For T symmetric in its first two indices, the sum over the three places of the last one."""
    return T + T.transpose(0, 2, 1) + T.transpose(2, 0, 1)
