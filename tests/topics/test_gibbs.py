from collections import Counter
from itertools import islice, product

import numpy as np
import pytest
from scipy import stats
from scipy.special import gammaln

from nmfcore.topics.generate import generate, lda
from nmfcore.topics.gibbs import gibbs, gibbs_chain
from nmfcore.topics.scores import l1_error

TRUTH = np.random.default_rng(0).dirichlet(np.full(200, 0.05), 20)


def log_beta(x):
    return np.sum(gammaln(x).sum(axis=-1) - gammaln(x.sum(axis=-1)))


def test_on_five_tokens_the_chain_has_the_enumerated_posterior():
    documents, words, alpha, beta = [0, 0, 0, 1, 1], [0, 0, 1, 1, 2], np.array([0.4, 0.9]), 0.5
    joint = {}
    for z in product(range(2), repeat=5):
        by_document, by_topic = np.zeros((2, 2)), np.zeros((2, 3))
        np.add.at(by_document, (documents, z), 1)
        np.add.at(by_topic, (z, words), 1)
        priors = 2 * log_beta(alpha) + 2 * log_beta(np.full(3, beta))
        joint[z] = np.exp(log_beta(by_document + alpha) + log_beta(by_topic + beta) - priors)
    states = list(islice(gibbs_chain([[2, 1, 0], [0, 1, 1]], 2, alpha=alpha, beta=beta), 8000))
    visits = Counter(tuple(state.blocks[0].topics) for state in states)
    assert sum(abs(visits[z] / 8000 - p / sum(joint.values())) for z, p in joint.items()) < 0.08
    assert np.exp(5 * states[-1].log_joint()) == pytest.approx(joint[tuple(states[-1].blocks[0].topics)])


def test_draws_have_the_right_law_across_lanes_and_vectors():
    alpha = np.arange(1.0, 38)  # with one word and one-token documents, the posterior is the prior
    state = next(islice(gibbs_chain(np.ones((50_000, 1)), 37, alpha=alpha), 1, None))
    assert stats.chisquare(state.word_counts[0].astype(float), 50_000 * alpha / alpha.sum()).pvalue > 1e-3


def test_parallel_blocks_keep_the_counts_and_learn_alpha():
    alpha = np.linspace(0.02, 0.2, 20)
    counts = generate(TRUTH, lda(alpha), 5000, 100)
    state = next(islice(gibbs_chain(counts, 20, topics=TRUTH, learn_alpha_from=0), 50, None))
    assert len(state.blocks) > 1
    np.testing.assert_array_equal(state.word_counts.sum(axis=1), counts.sum(axis=0))
    np.testing.assert_array_equal(state.word_counts.sum(axis=0), state.document_counts().sum(axis=0))
    np.testing.assert_allclose(state.alpha, alpha, rtol=0.2)
    assert l1_error(state.topics, TRUTH) < 0.05


def test_a_start_from_topics_is_ahead_and_a_random_one_follows():
    counts = generate(TRUTH, lda([0.05] * 20), 1000, 60)
    assert l1_error(gibbs(counts, 20, n_sweeps=1, topics=TRUTH).topics, TRUTH) < 0.12
    assert l1_error(gibbs(counts, 20, n_sweeps=1).topics, TRUTH) > 1
    assert l1_error(gibbs(counts, 20).topics, TRUTH) < 0.4


def test_fractional_counts_are_refused():
    with pytest.raises(ValueError, match="whole counts"):
        gibbs([[0.5, 1]], 2)
