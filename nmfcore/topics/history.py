"""Topics through time. One model is fitted to all the documents, and then read period by period."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._engine import lanes
from .._engine.arrays import Array, Floats, Indices, Singles
from ._blocks import Block, Blocks, as_counts, in_tokens
from ._fit.estep import Rule, e_step
from .scores import as_topics


@dataclass(frozen=True, eq=False)
class Prevalence:
    periods: Array  # (T,) sorted
    mean: Floats  # (T, K) NaN for a period with only blank documents
    low: Floats  # (T, K) a 95% band; NaN for a period with a single source
    high: Floats


def prevalence(
    mixtures: ArrayLike, periods: ArrayLike, *, sources: ArrayLike | None = None, seed: int = 0
) -> Prevalence:
    """Each period's mean mixture, with a band from 1,000 bootstrap samples.

    `mixtures` (D x K) is from `transform`, and `periods` labels each document. Documents cut from one text
    are not independent: label them with their `sources`, and whole sources are resampled.
    Blank documents, which `transform` marks by exactly equal shares, are left out.
    """
    theta, rng = np.asarray(mixtures, dtype=float), np.random.default_rng(seed)
    if theta.ndim != 2 or not np.isfinite(theta).all():
        raise ValueError(f"mixtures must be a finite matrix of documents x topics; got shape {theta.shape}")
    names, period = _labels(periods, len(theta), "periods")
    source = np.arange(len(theta)) if sources is None else _labels(sources, len(theta), "sources")[1]
    mean, low, high = np.full((3, len(names), theta.shape[1]), np.nan)
    worded = (theta != theta[:, :1]).any(axis=1) | (theta.shape[1] == 1)
    for t in np.unique(period[worded]):
        rows = worded & (period == t)
        _, own, sizes = np.unique(source[rows], return_inverse=True, return_counts=True)
        sums, n = np.zeros((len(sizes), theta.shape[1])), len(sizes)
        np.add.at(sums, own, theta[rows])
        mean[t] = sums.sum(axis=0) / sizes.sum()
        if n > 1:
            draws = (np.bincount(rng.integers(n, size=n), minlength=n) for _ in range(1000))
            means = [times @ sums / (times @ sizes) for times in draws]
            low[t], high[t] = np.quantile(means, [0.025, 0.975], axis=0)
    return Prevalence(names, mean, low, high)


def drifting_topics(
    topics: ArrayLike, counts: Any, periods: ArrayLike, *, prior_tokens: float = 500
) -> tuple[Array, Floats]:
    """The sorted periods, and the topics (K x V) as worded in each of them (T x K x V).

    A period's tokens are shared among the topics, as in refinement. Each topic also gets `prior_tokens`
    of its overall words, so that it stays itself in a period that hardly uses it.
    """
    counts = as_counts(counts)
    overall = as_topics(topics, counts.shape[1])
    names, period = _labels(periods, counts.shape[0], "periods")
    if not 0 < prior_tokens < np.inf:
        raise ValueError(f"prior_tokens must be positive; got {prior_tokens}")
    A = lanes.padded(overall.T + 1e-12)
    tokens = np.array([Blocks(counts[period == t]).sweep(_share, A)[0].T for t in range(len(names))])
    worded = tokens[:, : len(overall)] + prior_tokens * overall
    return names, worded / worded.sum(axis=2, keepdims=True)


def _share(block: Block, _: None, A: Singles) -> tuple[Singles, None]:
    block = block._replace(counts=in_tokens(block.starts, block.counts))
    return A * e_step(block, None, A, Rule(alpha=0.05, steps=30), collect=True)[0], None


def _labels(labels: ArrayLike, n_documents: int, name: str) -> tuple[Array, Indices]:
    labels = np.asarray(labels)
    if labels.shape != (n_documents,):
        raise ValueError(f"{name} must label each of the {n_documents:,} documents; got shape {labels.shape}")
    if missing := pd.isna(labels).sum():
        raise ValueError(f"{name} is missing for {missing:,} documents; leave those out")
    return np.unique(labels, return_inverse=True)
