import numpy as np
import pytest
from scipy.special import digamma, gammaln

from nmfcore.topics.em import pure_em, variational_em
from nmfcore.topics.generate import generate, lda, pure
from nmfcore.topics.scores import l1_error

pytestmark = pytest.mark.usefixtures("small_corpora_cut_both_ways")

TRUTH = np.random.default_rng(0).dirichlet(np.full(60, 0.1), 3)
COUNTS = np.array([[2, 0, 1, 0], [0, 0, 0, 0], [1, 3, 0, 1], [0, 1, 4, 0]])
START = np.array([[0.4, 0.3, 0.2, 0.1], [0.1, 0.1, 0.5, 0.3]])


@pytest.mark.parametrize(("method", "model"), [(pure_em, pure([1, 2, 3])), (variational_em, lda([0.1] * 3))])
def test_the_objective_rises_and_the_best_run_finds_the_topics(method, model):
    counts = generate(TRUTH, model, 600, 40)
    fits = [method(counts, 3, seed=seed) for seed in range(5)]
    assert min(np.diff(fit.objective).min() for fit in fits) > -1e-7
    assert l1_error(max(fits, key=lambda fit: fit.objective[-1]).topics, TRUTH) < 0.08


def test_a_pass_of_pure_em_is_bayes_rule():
    joint = np.prod(START[None] ** COUNTS[:, None], axis=2) / 2
    posterior = joint / joint.sum(axis=1, keepdims=True)
    expected = 0.01 + posterior.T @ COUNTS
    fit = pure_em(COUNTS, 2, topics=START, n_passes=1)
    np.testing.assert_allclose(fit.topics, expected / expected.sum(axis=1, keepdims=True), rtol=1e-4)
    np.testing.assert_allclose(fit.weights, posterior.mean(axis=0), rtol=1e-4)
    likelihood = np.log(joint.sum(axis=1)).sum() + 0.01 * np.log(START).sum()
    assert fit.objective[0] == pytest.approx(likelihood / COUNTS.sum(), rel=1e-5)


def test_a_pass_of_variational_em_matches_a_plain_version():
    expected, bound = np.full((2, 4), 0.01), 0.01 * np.log(START).sum()
    for h in COUNTS:
        new = np.ones(2)
        for _ in range(3):
            gamma, e = new, digamma(new) - digamma(new.sum())
            phi = START * np.exp(e)[:, None]
            new = 0.3 + (phi / phi.sum(axis=0)) @ h
        expected += phi / phi.sum(axis=0) * h
        bound += gammaln(gamma).sum() - gammaln(gamma.sum()) - 2 * gammaln(0.3) + gammaln(0.6)
        bound += (0.3 - gamma) @ e + h @ np.log(phi.sum(axis=0))
    fit = variational_em(COUNTS, 2, alpha=0.3, topics=START, n_passes=1, n_steps=3)
    np.testing.assert_allclose(fit.topics, expected / expected.sum(axis=1, keepdims=True), rtol=1e-4)
    assert fit.objective[0] == pytest.approx(bound / COUNTS.sum(), rel=1e-5)


@pytest.mark.parametrize("method", [pure_em, variational_em])
def test_bad_arguments(method):
    with pytest.raises(ValueError, match="beta"):
        method(COUNTS, 2, beta=0)
    with pytest.raises(ValueError, match="3 starting topics"):
        method(COUNTS, 3, topics=START)
    with pytest.raises(ValueError, match="no words"):
        method(0 * COUNTS, 2)
