"""Documents drawn from a topic model: first a mixture of topics, then each word's topic, then the word.

The four models differ only in the law of the mixtures. Topics and documents are rows.
"""

from collections.abc import Callable, Iterator

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike

from .._engine.arrays import Array
from .._engine.bits import lowest_bit, random_bits
from .._engine.kernels import compiled
from .._engine.memory import require
from .._engine.threads import thread_map

Mixtures = Callable[[np.random.Generator, int], Array]  # (rng, n) -> (n, K), rows summing to 1
BLOCK_SIZE = 4096


def pure(weights: ArrayLike) -> Mixtures:
    """Each document has one topic: topic k with probability proportional to weights[k]."""
    p = _distributions(weights, "weights", 1)
    return lambda rng, n: np.eye(len(p))[rng.choice(len(p), n, p=p)]


def lda(alpha: ArrayLike) -> Mixtures:
    """Latent Dirichlet allocation: mixtures are Dirichlet(alpha), with one alpha for each topic."""
    a = np.asarray(alpha, dtype=float)
    if a.ndim != 1 or not a.size or not np.all((a >= 1e-300) & np.isfinite(a)):
        raise ValueError(f"alpha must hold a positive number for each topic; got {a}")

    def draw(rng: np.random.Generator, n: int) -> Array:
        # Gamma(a) = Gamma(a + 1) U^(1/a), which in logarithms survives a tiny a.
        shape = n, len(a)
        return _softmax(np.log(rng.standard_gamma(a + 1, shape)) - rng.standard_exponential(shape) / a)

    return draw


def ctm(mean: ArrayLike, covariance: ArrayLike) -> Mixtures:
    """The correlated topic model: mixtures are the softmax of a Gaussian vector."""
    mu, sigma = np.asarray(mean, dtype=float), np.asarray(covariance, dtype=float)
    if mu.ndim != 1 or sigma.shape != 2 * mu.shape or not np.isfinite(sigma + mu).all():
        raise ValueError(
            f"mean and covariance must be finite, (K,) and (K, K); got {mu.shape}, {sigma.shape}"
        )
    variances, axes = np.linalg.eigh(sigma)
    if not np.allclose(sigma, sigma.T) or variances[0] < -1e-10 * variances[-1]:
        raise ValueError("covariance must be symmetric and positive semidefinite")
    root = axes * np.sqrt(variances.clip(0)) @ axes.T  # the symmetric root is unique; eigenvectors are not
    return lambda rng, n: _softmax(mu + rng.standard_normal((n, len(mu))) @ root)


def pam(root_alpha: ArrayLike, alphas: ArrayLike) -> Mixtures:
    """Pachinko allocation: a Dirichlet(root_alpha) mixture of S supertopics, drawn for each document.

    Supertopic s is itself a Dirichlet(alphas[s]) mixture of the topics; a zero leaves a topic out of it.
    """
    root, table = lda(root_alpha), np.asarray(alphas, dtype=float)
    if table.ndim != 2 or len(table) != np.size(root_alpha):
        raise ValueError(f"alphas must have a row for each of {np.size(root_alpha)} supertopics")
    supertopics = [(row != 0, lda(row[row != 0])) for row in table]

    def draw(rng: np.random.Generator, n: int) -> Array:
        mixtures = np.zeros((n, table.shape[1]))
        for share, (members, supertopic) in zip(root(rng, n).T, supertopics, strict=True):
            mixtures[:, members] += share[:, None] * supertopic(rng, n)
        return mixtures

    return draw


def generate_blocks(
    topics: ArrayLike, mixtures: Mixtures, n_documents: int, length: int, *, seed: int = 0
) -> Iterator[tuple[sp.csr_array, Array]]:
    """Yield (counts, true mixtures) for BLOCK_SIZE documents at a time, each of `length` words.

    `topics` is (K, V). The result does not depend on the number of threads, and with the same seed
    a larger corpus begins with the whole blocks of a smaller one.
    """
    A = _distributions(topics, "topics", 2)
    if n_documents < 1 or not 1 <= length < 2**31 // BLOCK_SIZE:
        raise ValueError(f"need n_documents >= 1 and 1 <= length < 524,288; got {n_documents} and {length}")
    n_cells = min(BLOCK_SIZE, n_documents) * (min(length, A.shape[1]) + 3 * len(A))
    require(8 * n_cells, f"a block of documents of {length:,} words from {len(A):,} topics")
    tables = _alias_tables(A)

    def block(first: int) -> tuple[sp.csr_array, Array]:
        rng, n = np.random.default_rng([seed, first]), min(BLOCK_SIZE, n_documents - first)
        theta = _distributions(mixtures(rng, n), "mixtures", 2)
        if theta.shape != (n, len(A)):
            raise ValueError(f"there are {len(A)} topics, but the mixtures have shape {theta.shape}")
        counts, words = np.empty((2, n * min(length, A.shape[1])), np.int32)
        starts = _draw(_alias_tables(theta), tables, length, int(rng.integers(2**63)), words, counts)
        return sp.csr_array(
            (counts[: starts[-1]].copy(), words[: starts[-1]].copy(), starts), (n, A.shape[1])
        ), theta

    return thread_map(block, range(0, n_documents, BLOCK_SIZE))


def generate(
    topics: ArrayLike, mixtures: Mixtures, n_documents: int, length: int, *, seed: int = 0
) -> sp.csr_array:
    """The counts of `generate_blocks` as one (D, V) matrix."""
    blocks = (counts for counts, _ in generate_blocks(topics, mixtures, n_documents, length, seed=seed))
    first = next(blocks)
    require(16 * first.nnz / first.shape[0] * n_documents, f"{n_documents:,} documents of {length:,} words")
    return sp.vstack([first, *blocks], format="csr")


def _distributions(weights: ArrayLike, name: str, ndim: int) -> Array:
    p = np.ascontiguousarray(weights, dtype=float)
    totals = p.sum(axis=-1, keepdims=True)
    if p.ndim != ndim or not p.size or p.min() < 0 or not np.all(np.isfinite(totals) & (totals > 0)):
        raise ValueError(f"{name} must be a {ndim}-D array of finite weights >= 0, with no row all zero")
    return p / totals


def _softmax(logs: Array) -> Array:
    weights = np.exp(logs - logs.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


@compiled()
def _alias_tables(p: Array) -> Array:
    """Walker's tables: slot i of a row gives i with probability [i, 0] / 2^32, and otherwise [i, 1]."""
    n = p.shape[1]
    tables, mass, queue = np.empty((len(p), n, 2), np.uint32), np.empty(n), np.empty(n, np.int64)
    for row in range(len(p)):
        light, heavy = 0, n - 1  # the queue has the slots with too little mass first
        for i in range(n):
            mass[i] = p[row, i] * n
            tables[row, i, 0], tables[row, i, 1] = 0, i
            queue[light if mass[i] < 1 else heavy] = i
            light, heavy = light + (mass[i] < 1), heavy - (mass[i] >= 1)
        for position in range(n):
            if position >= light or light == n:
                break
            i, donor = queue[position], queue[light]
            tables[row, i, 0], tables[row, i, 1] = int(max(mass[i], 0.0) * 2**32), donor
            mass[donor] -= 1 - mass[i]
            light += mass[donor] < 1
    return tables


@compiled()
def _pick(tables: Array, row: int, counter: int) -> int:
    bits, half = random_bits(counter), np.uint64(32)
    slot = (bits >> half) * np.uint64(tables.shape[1]) >> half
    own, alias = np.uint32(bits) < tables[row, slot, 0], np.int64(tables[row, slot, 1])
    return alias + own * (np.int64(slot) - alias)  # a branch here would be mispredicted half the time


@compiled()
def _draw(mixtures: Array, topics: Array, length: int, counter: int, words: Array, counts: Array) -> Array:
    """Fill the words and counts of a CSR matrix, and return where its rows start."""
    V, size = topics.shape[1], 0
    starts, tokens = np.zeros(len(mixtures) + 1, np.int32), np.empty(length, np.int64)
    tally, present = np.zeros(V, np.int32), np.zeros(V // 64 + 1, np.int64)
    for d in range(len(mixtures)):
        for t in range(length):
            tokens[t] = _pick(mixtures, d, counter + t)
        for t in range(length):
            tokens[t] = _pick(topics, tokens[t], counter + length + t)
        counter += 2 * length
        for token in tokens:
            tally[token] += 1
            present[token >> 6] |= 1 << (token & 63)
        for group in range(len(present)):  # reading the set bits sorts the words
            bits, present[group] = present[group], 0
            while bits:
                word = 64 * group + lowest_bit(bits)
                words[size], counts[size], tally[word] = word, tally[word], 0
                size, bits = size + 1, bits & (bits - 1)
        starts[d + 1] = size
    return starts
