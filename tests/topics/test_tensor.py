import tracemalloc
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import poch

import nmfcore
from nmfcore.topics._blocks import Blocks
from nmfcore.topics.generate import generate, lda, pure
from nmfcore.topics.lowrank import LowRank
from nmfcore.topics.scores import l1_error, match_topics
from nmfcore.topics.streaming import DiskBlocks
from nmfcore.topics.tensor import lda_from_moments, tensor_lda, triples


def dirichlet_moment(alpha, order):
    """E[theta x ... x theta], by Polya's urn: each draw adds one to the weight of its topic."""
    draws = np.indices([len(alpha)] * order)
    chances = [alpha[draws[i]] + (draws[:i] == draws[i]).sum(axis=0) for i in range(order)]
    return np.prod(chances, axis=0) / poch(alpha.sum(), order)


def exact_moments(A, alpha):
    cube = dirichlet_moment(alpha, 3)
    Q = LowRank(A @ np.linalg.cholesky(dirichlet_moment(alpha, 2)))
    return Q, lambda B: np.einsum("klm,ak,bl,cm->abc", cube, *[B.T @ A] * 3, optimize=True)


def assert_exact(A, alpha, seed=0):
    fit = lda_from_moments(*exact_moments(A, alpha), len(alpha), alpha.sum(), seed=seed)
    partners, errors = match_topics(fit.A.T, A.T)
    assert errors.max() < 1e-10 and fit.residual < 1e-6
    np.testing.assert_allclose(alpha.sum() * fit.shares[partners], alpha, rtol=1e-9)


@given(st.integers(1, 8), st.sampled_from([0.01, 0.3, 3]), st.integers(0, 10_000))
def test_exact_moments_give_topics_without_any_zero_and_alpha(K, size, seed):
    rng = np.random.default_rng(seed)
    assert_exact(rng.dirichlet(np.ones(40), K).T, size * rng.uniform(0.3, 1, K), seed)


def test_exact_moments_give_the_hundred_nyt_topics():
    model = nmfcore.load_nyt_topics()
    assert_exact(model.topics.T, model.alpha)


@given(st.integers(0, 10_000))
def test_triples_agree_with_listing_them(seed):
    rng = np.random.default_rng(seed)
    documents, B = [rng.integers(5, size=n) for n in (0, 2, 3, 4, 7, 1)], rng.standard_normal((5, 3))
    listed = [np.array(list(permutations(tokens, 3))).T for tokens in documents if len(tokens) >= 3]
    expected = np.mean([np.einsum("ta,tb,tc->abc", *B[words]) / words.shape[1] for words in listed], axis=0)
    counts = [np.bincount(tokens, minlength=5) for tokens in documents]
    np.testing.assert_allclose(triples(Blocks(counts), B), expected, atol=2e-4)


@pytest.mark.parametrize(("mixtures", "alpha0"), [(lda([0.4, 0.3, 0.2, 0.1]), 1), (pure([4, 3, 2, 1]), 0)])
def test_sampled_documents_give_topics_and_shares_in_memory_or_from_disk(mixtures, alpha0):
    truth = np.random.default_rng(0).dirichlet(np.ones(50), 4)
    counts = generate(truth, mixtures, 30_000, 100)
    fit = tensor_lda(counts, 4, alpha0)
    partners, errors = match_topics(fit.A.T, truth)
    assert errors.max() < 0.06
    np.testing.assert_allclose(fit.shares[partners], [0.4, 0.3, 0.2, 0.1], atol=0.02)
    assert l1_error(tensor_lda(DiskBlocks([counts[:9000], counts[9000:]]), 4, alpha0).A.T, fit.A.T) < 1e-3


def test_memory_stays_far_below_even_v_squared():
    truth = np.random.default_rng(0).dirichlet(np.full(20_000, 0.01), 5)
    counts = generate(truth, lda([0.1] * 5), 5000, 100)
    tracemalloc.start()
    fit = tensor_lda(counts, 5, 0.5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20_000**2 and l1_error(fit.A.T, truth) < 0.2


@pytest.mark.parametrize(
    ("counts", "K", "alpha0", "cause"),
    [
        (5 * np.eye(3), 2, -1, "alpha0"),
        (5 * np.eye(3), 2, np.nan, "alpha0"),
        (5 * np.eye(3), 0, 1, "whole number"),
        (5 * np.eye(3), 1.5, 1, "whole number"),
        (5 * np.eye(3), 301, 1, "at most 300"),
        (2 * np.eye(3), 2, 1, "three or more"),
        (4.5 * np.eye(3), 2, 1, "whole counts"),
        (np.ones((9, 6)), 2, 1, "positive eigenvalue"),
    ],
)
def test_bad_input_is_named(counts, K, alpha0, cause):
    with pytest.raises(ValueError, match=cause):
        tensor_lda(counts, K, alpha0)
