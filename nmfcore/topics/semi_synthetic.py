"""Ge's semi-synthetic experiments: documents are drawn from known topics (K x V), which methods must find.

Notebook 08 runs these at a small size, and the drivers in experiments/ at the full one.
"""

from collections.abc import Iterator, Sequence
from time import perf_counter
from typing import Any

import numpy as np
from scipy.sparse.linalg import aslinearoperator

from .._engine.arrays import Floats
from ..separable.hull import hull_distance
from ..separable.loners import find_loners
from ._fit.refine import refine_topics
from .anchors import fast_anchor_words, rows_of
from .cooccurrence import CooccurrenceOperator, cooccurrence
from .generate import Mixtures, ctm, generate, generate_blocks, lda, pam, pure
from .methods import RECOVERIES, Fit, Row, fit_methods
from .recover import recover_l2
from .scores import as_topics, l1_error, match_topics
from .streaming import DiskBlocks

ALPHA, LENGTH = 0.03, 300
LEAST = 100  # documents that an anchor must occur in, as in the authors' code
ORACLE = "from the truth"
IN_MEMORY = 200_000  # documents; a larger corpus is kept on disk


def draw(truth: Floats, documents: int, model: str = "LDA", rho: float = 0, *, seed: int) -> Any:
    """Documents of LENGTH words from a `mixture_model`: counts, or `DiskBlocks` if they are many."""
    recipe = truth, mixture_model(model, len(truth), rho), documents, LENGTH
    if documents <= IN_MEMORY:
        return generate(*recipe, seed=seed)
    return DiskBlocks(counts for counts, _ in generate_blocks(*recipe, seed=seed))


def mixture_model(model: str, K: int, rho: float = 0) -> Mixtures:
    """The law "pure", "LDA", "CTM" or "PAM". The last two put the topics in ten groups, and favour one.

    CTM's Gaussians have correlation `rho` within a group. Their standard deviation of 3 makes documents
    about as focused as LDA's.
    """
    groups = np.arange(10)[:, None] == np.arange(K) % 10
    return {
        "pure": lambda: pure(np.ones(K)),
        "LDA": lambda: lda(np.full(K, ALPHA)),
        "CTM": lambda: ctm(np.zeros(K), 9 * (rho * (groups.T @ groups) + (1 - rho) * np.eye(K))),
        "PAM": lambda: pam(np.full(10, 0.1), 0.3 * groups),
    }[model]()


def error_summary(errors: Floats) -> Row:
    """The mean, quartiles and extremes of the topics' errors."""
    return {"l1_mean": errors.mean(), **{f"l1_p{p}": np.percentile(errors, p) for p in range(0, 101, 25)}}


def sample_errors(
    truth: Floats, methods: Sequence[str], documents: int, *, seed: int, **model: Any
) -> Iterator[Row]:
    """Each method's time and error on one drawn corpus.

    The extra method ORACLE refines the truth itself, and so shows the error that sampling alone causes.
    """
    corpus = draw(truth, documents, seed=seed, **model)
    fits = list(fit_methods(corpus, len(truth), [m for m in methods if m != ORACLE], least=LEAST, seed=seed))
    if ORACLE in methods:
        fits.append(
            Fit(ORACLE, refine_topics(CooccurrenceOperator(corpus), truth.T, len(truth), 30).T, None, {})
        )
    for fit in fits:
        key = {"method": fit.method, **model, "documents": documents, "seed": seed}
        yield key | fit.times | error_summary(match_topics(fit.topics, truth)[1])


def exact_q(truth: Floats) -> Any:
    """A R A^T for LDA, as an operator: what infinitely many documents would give."""
    R = ALPHA + np.eye(len(truth))
    Q = aslinearoperator(truth.T) @ aslinearoperator(R / R.sum() @ truth)
    Q.p = truth.mean(axis=0)
    return Q


def exact_errors(truth: Floats, method: str = "RecoverL2") -> Floats:
    """Each topic's error under one of the lectures' methods, given infinite data."""
    Q = exact_q(truth)
    return match_topics(RECOVERIES[method](Q, fast_anchor_words(Q, len(truth))).A.T, truth)[1]


def add_anchors(truth: Floats) -> Floats:
    """Give each topic a word of its own, as probable as its likeliest. These become the last K words."""
    return as_topics(np.hstack([truth, np.diag(truth.max(axis=1))]))


def removal_errors(truth: Floats, n: int, *, seed: int) -> tuple[Floats, Floats]:
    """Add anchors; then delete each word that belongs by more than half to one of n random topics.

    Returns the `exact_errors` of those n topics and of the others.
    """
    topics = add_anchors(truth)
    stripped = np.random.default_rng(seed).permutation(len(topics)) < n
    kept = (topics[stripped] <= topics.sum(axis=0) / 2).all(axis=0)
    errors = exact_errors(as_topics(topics[:, kept]))
    return errors[stripped], errors[~stripped]


def row_errors(truth: Floats, documents: int, *, seed: int) -> Iterator[Row]:
    """The median l1 error of the normalized rows of Q, for words grouped by their number of documents."""
    counts, exact = draw(truth, documents, seed=seed), exact_q(truth)
    Q, spread = cooccurrence(counts), CooccurrenceOperator(counts).spread
    octaves = np.frexp(spread)[1]
    for octave in np.unique(octaves[spread > 0]):
        words = np.flatnonzero(octaves == octave)
        error = np.abs(as_topics(Q[words]) - as_topics(rows_of(exact, words))).sum(axis=1)
        yield {"spread": np.median(spread[words]), "words": len(words), "row_error": np.median(error)}


def filter_errors(truth: Floats, documents: int, bars: Sequence[int], *, seed: int) -> Iterator[Row]:
    """RecoverL2's error when anchors must occur in `least` documents, for each such bar."""
    counts = draw(truth, documents, seed=seed)
    Q, spread = cooccurrence(counts), CooccurrenceOperator(counts).spread
    for least in bars:
        anchors = fast_anchor_words(Q, len(truth), candidates=np.flatnonzero(spread >= least), seed=seed)
        error = l1_error(recover_l2(Q, anchors).A.T, truth)
        yield {"least": least, "anchor_spread": np.median(spread[anchors]), "l1_mean": error}


def lp_against_greedy(truth: Floats, n_tests: int) -> Row:
    """With anchors added and Q exact: the greedy search, LPs for `n_tests` words, and `find_loners`.

    Q has rank K, so we hand the LPs each word in K coordinates, P(topic | word), and not in V.
    """
    topics = add_anchors(truth)
    (K, V), points, Q = topics.shape, as_topics(topics.T), exact_q(topics)
    tested, clock = np.linspace(0, V - 1, n_tests).round().astype(int), [perf_counter()]
    anchors = fast_anchor_words(Q, K)
    clock.append(perf_counter())
    outside = [hull_distance(points[i], np.delete(points, i, axis=0)) > 1e-5 for i in tested]
    clock.append(perf_counter())
    loners = find_loners(points)
    greedy, lps, certified = np.diff([*clock, perf_counter()])
    return {
        "words": V,
        "tested": n_tests,
        "agreed": np.sum(outside == np.isin(tested, anchors)),
        "same_as_loners": set(loners) == set(anchors) == set(range(V - K, V)),
        "greedy_seconds": greedy,
        "seconds_per_lp": lps / n_tests,
        "loners_seconds": certified,
    }


def shrink(truth: Floats, K: int, V: int) -> Floats:
    """The first K topics, on V of their words, evenly spaced in rank so that rare ones remain."""
    ranked = np.argsort(-truth[:K].sum(axis=0), kind="stable")
    return as_topics(truth[:K, ranked[np.linspace(0, len(ranked) - 1, V).round().astype(int)]])
