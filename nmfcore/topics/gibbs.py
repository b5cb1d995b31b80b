"""Collapsed Gibbs sampling for LDA: redraw each token's topic, given the topics of all the others."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice
from typing import Any, NamedTuple

import numpy as np
from scipy.special import digamma, gammaln

from .._engine import lanes
from .._engine.arrays import Array
from .._engine.bits import random_bits
from .._engine.kernels import compiled
from .._engine.lanes import LANES, count_up_to, cumulative, fill, last_lane, load, prefetch, store
from .._engine.memory import require
from ._blocks import Block, Blocks, as_counts
from ._blocks.memory import as_block
from .em import TopicFit, check_settings, starting_topics
from .scores import fold_in

_EXACT_UP_TO = 400_000  # tokens


class _Tokens(NamedTuple):
    """A block's state: document d has the tokens from starts[d] to starts[d + 1]."""

    starts: Array
    words: Array
    topics: Array
    document_counts: Array  # (documents, K), padded
    counter: int  # where its stream of random bits stands


@dataclass(frozen=True, eq=False)
class GibbsState:
    word_counts: Array  # (V, K) tokens of each word in each topic
    alpha: Array  # (K,)
    beta: float
    blocks: list[_Tokens]

    @property
    def topics(self) -> Array:
        """(K, V), rows sum to 1."""
        weights = self.word_counts.T.astype(float) + self.beta
        return weights / weights.sum(axis=1, keepdims=True)

    def document_counts(self) -> Array:
        """(D, K) tokens of each document in each topic."""
        return np.vstack([block.document_counts[:, : len(self.alpha)] for block in self.blocks])

    def log_joint(self) -> float:
        """log P(words, topics of the tokens), per token."""
        by_topic = _log_polya(self.word_counts.T, np.full(len(self.word_counts), self.beta))
        return (by_topic + _log_polya(self.document_counts(), self.alpha)) / self.word_counts.sum(dtype=float)


def gibbs(counts: Any, n_topics: int, *, n_sweeps: int = 200, **options: Any) -> TopicFit:
    """The last state of `gibbs_chain`, with `log_joint` at the start and after every tenth sweep."""
    check_settings(n_topics, n_sweeps)
    objective = []
    for sweep, state in enumerate(islice(gibbs_chain(counts, n_topics, **options), n_sweeps + 1)):
        if sweep % 10 == 0:
            objective.append(state.log_joint())
    sizes = state.word_counts.sum(axis=0, dtype=float)
    return TopicFit(state.topics, sizes / sizes.sum(), np.array(objective))


def gibbs_chain(
    counts: Any,
    n_topics: int,
    *,
    alpha: Any = 0.1,
    beta: float = 0.01,
    topics: Any = None,
    learn_alpha_from: int | None = None,
    seed: int = 0,
) -> Iterator[GibbsState]:
    """Yield the start, and then the state after each sweep, without end. Documents are rows of `counts`.

    Tokens start in random topics, or are drawn from given `topics` (K, V) and the mixtures folded in from
    them. From sweep `learn_alpha_from`, Minka's update refits alpha at every tenth sweep.
    Up to 400,000 tokens the chain is exact. Beyond that, blocks of documents run in parallel,
    and see each other's moves only at the end of a sweep.
    """
    check_settings(n_topics, 1, alpha, beta)
    counts, K = as_counts(counts), n_topics
    frequencies = counts.sum(axis=0, dtype=float)
    if not 0 < frequencies.max() <= 2**24 or np.any(counts.data % 1):  # float32 counts exactly up to 2^24
        raise ValueError("Gibbs sampling needs whole counts, not all zero, and no word over 16 million times")
    (D, V), n_tokens = counts.shape, int(frequencies.sum())
    require(12 * n_tokens + 20 * int(K) * (D + V), f"sampling {K:,} topics for {n_tokens:,} tokens")
    blocks, rng = Blocks(counts), np.random.default_rng(seed)
    if n_tokens <= _EXACT_UP_TO:
        blocks.blocks = [as_block(counts)]

    A = np.ones((V, K)) if topics is None else starting_topics(topics, K, V)
    theta = np.ones((D, K)) if topics is None else fold_in(A.T, counts)
    cuts = np.cumsum([len(block.starts) - 1 for block in blocks.blocks[:-1]], dtype=int)
    beginnings = [(lanes.padded(part), int(rng.integers(2**62))) for part in np.split(theta, cuts)]
    word_counts, states = blocks.sweep(_assign, lanes.padded(A), K, states=beginnings)
    alpha = np.broadcast_to(alpha, K).astype(float)
    for sweep in count(1):
        state = GibbsState(word_counts[:, :K], alpha, beta, states)
        yield state
        if learn_alpha_from is not None and sweep >= learn_alpha_from and sweep % 10 == 0:
            alpha = _minka(state.document_counts(), alpha)
        sizes = word_counts.sum(axis=0, dtype=float)
        change, states = blocks.sweep(_resample, word_counts, sizes, alpha, beta, states=states)
        word_counts = np.add(change, word_counts, out=change)


def _assign(block: Block, beginning: tuple[Array, int], A: Array, K: int) -> tuple[Array, _Tokens]:
    (theta, counter), repeats = beginning, block.counts.astype(np.int64)
    starts, words = np.r_[0, repeats.cumsum()][block.starts], block.words.repeat(repeats)
    tokens = _Tokens(starts, words, np.empty_like(words), lanes.zeros(len(theta), K), counter)
    word_counts = lanes.zeros(len(A), K)
    _first_draws(*tokens, theta, A, K, word_counts, *_work(K))
    return word_counts, tokens


def _resample(
    _: Block, old: _Tokens, shared: Array, sizes: Array, alpha: Array, beta: float
) -> tuple[Array, _Tokens]:
    new = _Tokens(
        *old[:2], old.topics.copy(), lanes.padded(old.document_counts), old.counter + len(old.words)
    )
    own, K = lanes.padded(shared), len(alpha)
    _sweep(*new, own, sizes + len(own) * beta, alpha, float(beta), lanes.zeros(1, K), *_work(K))
    own -= shared
    return own, new


def _work(K: int) -> tuple[Array, Array]:
    """Room for running sums and targets, and a row with a 1 at K, in which every unit vector is a slice."""
    return lanes.zeros(-(-K // LANES) + 1, LANES), lanes.padded(np.eye(1, 2 * K + 2 * LANES, K))


def _minka(counts: Array, alpha: Array) -> Array:
    """Five fixed-point steps towards the alpha that makes the documents' topic counts likeliest."""
    n, lengths = counts.astype(np.int64), np.arange(int(counts.sum(axis=1).max()) + 1)
    by_topic = np.array([np.bincount(column, minlength=len(lengths)) for column in n.T])
    by_length = np.bincount(n.sum(axis=1))
    for _ in range(5):
        up = (by_topic * (digamma(lengths + alpha[:, None]) - digamma(alpha[:, None]))).sum(axis=1)
        down = by_length @ (digamma(lengths + alpha.sum()) - digamma(alpha.sum()))
        alpha = np.maximum(alpha * up / down, 1e-5)  # an empty topic would send its alpha to zero
    return alpha


def _log_polya(counts: Array, prior: Array) -> float:
    """The sum over rows of log B(row + prior) - log B(prior), where B is the beta function."""
    rows, columns = np.nonzero(counts)
    cells = gammaln(counts[rows, columns] + prior[columns]) - gammaln(prior)[columns]
    totals = gammaln(counts.sum(axis=1, dtype=float) + prior.sum()) - gammaln(prior.sum())
    return float(cells.sum() - totals.sum())


@compiled(error_model="numpy")
def _first_draws(
    starts: Array, words: Array, topics: Array, document_counts: Array, counter: int,
    theta: Array, A: Array, K: int, word_counts: Array, work: Array, unit: Array,
) -> None:  # fmt: skip
    for d in range(len(theta)):
        for t in range(starts[d], starts[d + 1]):
            k = topics[t] = min(_draw(theta, d, A, words[t], 0.0, counter + t, work, unit, K + 1, 0.0), K - 1)
            document_counts[d, k] += 1
            word_counts[words[t], k] += 1


@compiled(error_model="numpy")
def _sweep(
    starts: Array, words: Array, topics: Array, document_counts: Array, counter: int,
    word_counts: Array, sizes: Array, alpha: Array, beta: float, pull: Array, work: Array, unit: Array,
) -> None:  # fmt: skip
    """Topic k has weight pull[k] (n_word,k + beta), with pull[k] = (n_d,k + alpha_k) / (n_k + V beta).

    Most tokens keep their topic. Then nothing is stored, and the next draw need not wait for this one.
    """
    K = len(alpha)
    for d in range(len(document_counts)):
        for k in range(K):
            pull[0, k] = (document_counts[d, k] + alpha[k]) / sizes[k]
        for t in range(starts[d], starts[d + 1]):
            word, old = words[t], np.int64(topics[t])
            for column in range(0, K, LANES):
                prefetch(word_counts, words[min(t + 3, len(words) - 1)], column)
            own = (document_counts[d, old] - 1 + alpha[old]) / (sizes[old] - 1)
            new = min(_draw(pull, 0, word_counts, word, beta, counter + t, work, unit, K - old, own), K - 1)
            if new != old:
                topics[t] = new
                for topic, change in ((old, -1), (new, 1)):
                    word_counts[word, topic] += change
                    document_counts[d, topic] += change
                    sizes[topic] += change
                    pull[0, topic] = (document_counts[d, topic] + alpha[topic]) / sizes[topic]


@compiled(inline="always")
def _draw(
    pull: Array, d: int, A: Array, word: int, beta: float, counter: int,
    sums: Array, unit: Array, first: int, own: float,
) -> Any:  # fmt: skip
    """k with probability proportional to pull[d, k] (A[word, k] + beta): first its lane, then its vector.

    unit[0, first:] marks the token's present topic, if it has one. There A counts 1 less, and pull is `own`.
    """
    running, n_vectors = fill(0), len(sums) - 1
    for vector in range(n_vectors):
        column = vector * LANES
        mark = load(unit, 0, first + column)
        weight = load(pull, d, column) * (1 - mark) + mark * own
        running = running + weight * (load(A, word, column) - mark + beta)
        store(sums, vector, 0, running)
    reached = cumulative(running)
    uniform = np.float32(np.int64(random_bits(counter) >> np.uint64(40))) * np.float32(2.0**-24)
    target = uniform * last_lane(reached)
    chosen = lane = min(count_up_to(reached, target), LANES - 1)  # counting, since a branch is mispredicted
    store(sums, n_vectors, 0, target - (reached - running))
    for vector in range(n_vectors - 1):
        chosen += LANES * (sums[vector, lane] <= sums[n_vectors, lane])
    return chosen
