import numpy as np
import pytest
import scipy.sparse as sp

from nmfcore import TopicModel
from nmfcore.topics.generate import generate, lda
from nmfcore.topics.history import drifting_topics, prevalence


def test_the_band_is_the_normal_one_for_independent_documents():
    rng = np.random.default_rng(0)
    mixtures, periods = rng.dirichlet([1, 2, 3], 1000), rng.choice(["late", "early"], 1000)
    history, early = prevalence(mixtures, periods), mixtures[periods == "early"]
    assert history.periods.tolist() == ["early", "late"]
    np.testing.assert_allclose(history.mean[0], early.mean(axis=0))
    width = 2 * 1.96 * early.std(axis=0) / np.sqrt(len(early))
    np.testing.assert_allclose((history.high - history.low)[0], width, rtol=0.12)


def test_copies_from_one_source_do_not_narrow_the_band():
    mixtures = np.random.default_rng(0).dirichlet([1, 1], 30)
    once = prevalence(mixtures, np.zeros(30))
    copied = prevalence(mixtures.repeat(9, axis=0), np.zeros(270), sources=np.arange(30).repeat(9))
    np.testing.assert_allclose([copied.low, copied.high], [once.low, once.high])
    assert np.isnan(prevalence(mixtures, np.zeros(30), sources=np.zeros(30)).low).all()


@pytest.mark.parametrize("K", [2, 3, 7])
def test_blank_documents_change_no_mean_and_no_band(planted, K):
    counts = planted(K=K, D=300).counts
    model, periods = TopicModel(K).fit(counts), np.arange(300) % 2 * 2
    plain = prevalence(model.transform(counts), periods)
    padded = np.vstack([np.zeros_like(counts), counts])
    history = prevalence(model.transform(padded), np.r_[np.arange(300) % 2, periods])
    assert history.periods.tolist() == [0, 1, 2]
    found = np.array([history.mean, history.low, history.high])
    np.testing.assert_allclose(found[:, [0, 2]], [plain.mean, plain.low, plain.high], atol=1e-5)
    assert np.isnan(found[:, 1]).all()


def test_a_single_topic_has_every_period_to_itself():
    assert prevalence(np.ones((4, 1)), [0, 0, 1, 1]).mean.tolist() == [[1], [1]]


def test_a_period_of_blank_documents_keeps_the_overall_topics(planted):
    truth = planted(D=50)
    counts = np.vstack([truth.counts, np.zeros_like(truth.counts)])
    _, worded = drifting_topics(truth.A.T, counts, np.repeat([0, 1], 50))
    np.testing.assert_allclose(worded[1], truth.A.T, atol=1e-9)


def test_a_planted_change_of_words_is_found_in_its_topic_alone():
    before = np.random.default_rng(0).dirichlet(np.full(200, 0.05), 3)
    before[:, :2] = [[0.2, 0], [0, 0], [0, 0]]
    before /= before.sum(axis=1, keepdims=True)
    after = before[:, [1, 0, *range(2, 200)]]
    counts = sp.vstack([generate(A, lda([0.1] * 3), 2000, 80, seed=t) for t, A in enumerate([after, before])])
    periods, worded = drifting_topics((before + after) / 2, counts, np.repeat([2000, 1900], 2000))
    assert periods.tolist() == [1900, 2000]
    assert np.abs(worded - [before, after]).sum(axis=2).max() < 0.05


@pytest.mark.parametrize(
    ("periods", "message"), [([1, 2], "each of the 3"), ([1, np.nan, 2], "missing for 1")]
)
def test_bad_periods_are_named(periods, message):
    with pytest.raises(ValueError, match=message):
        prevalence(np.eye(3), periods)
    with pytest.raises(ValueError, match=message):
        drifting_topics(np.eye(3), np.eye(3), periods)


def test_frequencies_drift_as_their_counts_do():
    rng = np.random.default_rng(0)
    topics, counts = rng.dirichlet(np.ones(200), 3), rng.poisson(0.2, (60, 200))
    plain, scaled = (drifting_topics(topics, X, np.arange(60) % 2)[1] for X in (counts, counts / 1e4))
    assert np.abs(plain - topics).sum(axis=2).min() > 0.05
    np.testing.assert_allclose(scaled, plain, rtol=1e-3)
