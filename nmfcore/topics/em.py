"""Expectation-maximization: exact for the pure model, variational for LDA. Topics and documents are rows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp
from scipy.special import digamma, gammaln, logsumexp

from .._engine.arrays import Array
from .._engine.lanes import padded
from .._engine.memory import require
from ._blocks import Block, Blocks
from ._fit.estep import Rule, e_step
from .scores import as_topics, log_probabilities


@dataclass(frozen=True, eq=False)
class TopicFit:
    topics: Array  # (K, V), rows sum to 1
    weights: Array  # (K,) the topics' shares of the corpus
    objective: Array  # in nats per token, as the search went on; higher is better


def check_settings(n_topics: int, n_passes: int, *priors: Any) -> None:
    if n_topics < 1 or n_passes < 1:
        raise ValueError(f"need at least one topic and one pass; got {n_topics} and {n_passes}")
    if not all(np.all(np.isfinite(prior) & (np.asarray(prior) >= 1e-10)) for prior in priors):
        raise ValueError(f"alpha and beta must be finite and at least 1e-10; got {priors}")


def starting_topics(topics: Any, n_topics: int, n_words: int) -> Array:
    """Given topics as a positive (V, K) matrix."""
    A = as_topics(topics, n_words)
    if len(A) != n_topics:
        raise ValueError(f"expected {n_topics} starting topics; got {len(A)}")
    return np.ascontiguousarray(A.T + 1e-6 / n_words) / (1 + 1e-6)


def pure_em(
    counts: Any, n_topics: int, *, beta: float = 0.01, n_passes: int = 50, topics: Any = None, seed: int = 0
) -> TopicFit:
    """Fit the model in which each document has one topic, starting at random or from `topics`.

    The objective, the log likelihood plus beta * sum(log A), never falls.
    """
    check_settings(n_topics, n_passes, beta)

    def expect(block: Block, _: Any, A: Array, weights: Array) -> tuple[Array, tuple[float, Any]]:
        H = sp.csr_array((block.counts, block.words, block.starts), (len(block.starts) - 1, len(A)))
        joint = H @ np.log(A) + np.log(weights + 1e-300)
        evidence = logsumexp(joint, axis=1, keepdims=True)
        posterior = np.exp(joint - evidence)
        return np.vstack([H.T @ posterior, posterior.sum(axis=0)]), (evidence.sum(), None)

    return _climb(expect, counts, n_topics, beta, n_passes, topics, seed)


def variational_em(
    counts: Any,
    n_topics: int,
    *,
    alpha: float = 0.1,
    beta: float = 0.01,
    n_passes: int = 150,
    n_steps: int = 1,
    topics: Any = None,
    seed: int = 0,
) -> TopicFit:
    """Fit LDA, with a Dirichlet(gamma) standing in for each document's posterior over mixtures.

    A pass improves gamma `n_steps` times, then the topics. gamma is kept between passes, so the objective,
    a lower bound on the log likelihood plus beta * sum(log A), never falls (up to float32 rounding).
    More steps tie documents to the first, meaningless topics, so from a random start one step does best.
    """
    check_settings(n_topics, min(n_passes, n_steps), alpha, beta)

    def expect(block: Block, state: Any, A: Array, _: Array) -> tuple[Array, tuple[float, Any]]:
        new = state[1] if state else np.ones((len(block.starts) - 1, n_topics))
        single = padded(A)
        for step in range(n_steps):
            gamma, psi = new, digamma(new)
            theta = np.exp(psi - psi.max(axis=1, keepdims=True))
            sums, tokens = e_step(block, padded(theta), single, Rule(alpha=0), step == n_steps - 1)
            new = alpha + tokens[:, :n_topics].astype(float)
        log_theta = psi - digamma(gamma.sum(axis=1, keepdims=True))
        peak = log_theta.max(axis=1)
        lengths = np.diff(np.r_[0, block.counts.cumsum(dtype=float)][block.starts])
        words = log_probabilities(*block, theta, A) + lengths * peak
        prior = (
            _log_beta(gamma) - _log_beta(np.full(n_topics, alpha)) + ((alpha - gamma) * log_theta).sum(axis=1)
        )
        expected = A * sums[:, :n_topics]
        return np.vstack([expected, expected.sum(axis=0)]), ((words + prior).sum(), new)

    return _climb(expect, counts, n_topics, beta, n_passes, topics, seed)


def _climb(
    expect: Callable[..., Any], counts: Any, K: int, beta: float, n_passes: int, topics: Any, seed: int
) -> TopicFit:
    """`expect` returns expected counts, a row per word and one for the weights, and (objective, memory)."""
    blocks = Blocks(counts)
    V, n_tokens = blocks.n_words, sum(block.counts.sum(dtype=float) for block in blocks.blocks)
    if n_tokens == 0:
        raise ValueError("the documents hold no words")
    require(int(K) * (48 * V + 16 * blocks.n_documents), f"EM for {K:,} topics of {V:,} words")
    A = starting_topics(1 + np.random.default_rng(seed).random((K, V)) if topics is None else topics, K, V)
    weights, states, objective = np.full(K, 1 / K), None, []
    for _ in range(n_passes):
        sums, states = blocks.sweep(expect, A, weights, states=states)
        objective.append((sum(value for value, _ in states) + beta * np.log(A).sum()) / n_tokens)
        A, weights = (sums[:-1] + beta) / (sums[:-1] + beta).sum(axis=0), sums[-1] / sums[-1].sum()
    return TopicFit(A.T.copy(), weights, np.array(objective))


def _log_beta(x: Array) -> Array:
    return gammaln(x).sum(axis=-1) - gammaln(x.sum(axis=-1))
