import numba
import numpy as np
import pytest
from scipy import stats

from nmfcore.topics.generate import BLOCK_SIZE, ctm, generate, generate_blocks, lda, pam, pure

TOPICS = np.array([[0.7, 0.2, 0.1, 0.0], [0.0, 0.1, 0.3, 0.6], [0.25, 0.25, 0.25, 0.25]])
ALPHA = np.array([0.03, 0.5, 2.0])


def draw(mixtures, n=100_000):
    return mixtures(np.random.default_rng(0), n)


def test_documents_are_multinomial_given_the_mixture():
    theta = np.array([0.5, 0.2, 0.3])
    counts = generate(TOPICS, lambda rng, n: np.tile(theta, (n, 1)), 50_000, 3).toarray()
    documents, observed = np.unique(counts, axis=0, return_counts=True)
    assert len(documents) == 20
    assert (
        stats.chisquare(observed, 50_000 * stats.multinomial.pmf(documents, 3, theta @ TOPICS)).pvalue > 1e-3
    )


def test_each_document_follows_its_own_topic_over_a_wide_vocabulary():
    rng = np.random.default_rng(0)
    topics = rng.random((3, 200)) * (rng.random((3, 200)) < 0.5)
    ((counts, theta),) = generate_blocks(topics, pure([1, 2, 3]), 3000, 400)
    assert counts.has_canonical_format
    assert set(counts.sum(axis=1)) == {400}
    for observed, topic in zip(theta.T @ counts, topics, strict=True):
        assert not observed[topic == 0].any()
        assert (
            stats.chisquare(observed[topic > 0], topic[topic > 0] * observed.sum() / topic.sum()).pvalue
            > 1e-3
        )


def test_mixtures_have_their_models_moments():
    assert draw(pure([1, 3])).mean(axis=0) == pytest.approx([0.25, 0.75], abs=0.005)
    theta, total = draw(lda(ALPHA)), ALPHA.sum()
    second = (np.outer(ALPHA, ALPHA) + np.diag(ALPHA)) / (total * (total + 1))
    np.testing.assert_allclose(theta.T @ theta / len(theta), second, atol=0.004)
    odds = np.log(np.divide(*draw(ctm([1, 0], [[2, 0.5], [0.5, 1]])).T))
    assert (odds.mean(), odds.var()) == pytest.approx((1, 2), abs=0.03)
    theta = draw(pam([1, 3], [[1, 1, 0], [0, 1, 4]]))
    assert theta.mean(axis=0) == pytest.approx([0.125, 0.275, 0.6], abs=0.004)
    assert np.mean(theta[:, 0] ** 2) == pytest.approx(0.1 / 3, abs=0.002)


def test_a_tiny_alpha_gives_pure_documents():
    theta = draw(lda([1e-9, 3e-9]), 10_000)
    assert theta.max(axis=1).min() > 0.999
    assert theta[:, 1].mean() == pytest.approx(0.75, abs=0.02)


def test_only_the_seed_decides_the_documents(monkeypatch):
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 3)
    larger = generate(TOPICS, lda(ALPHA), 3 * BLOCK_SIZE + 1, 9)
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 1)
    assert (generate(TOPICS, lda(ALPHA), 2 * BLOCK_SIZE, 9) != larger[: 2 * BLOCK_SIZE]).nnz == 0
    assert (generate(TOPICS, lda(ALPHA), BLOCK_SIZE, 9, seed=1) != larger[:BLOCK_SIZE]).nnz > 0
    assert (larger[:BLOCK_SIZE] != larger[BLOCK_SIZE : 2 * BLOCK_SIZE]).nnz > 0


def test_the_stream_of_documents_behind_the_recorded_results_is_unchanged():
    counts = generate(np.arange(400).reshape(2, 200) % 7, pure([1, 1]), 2, 5, seed=1)
    assert counts.indices.tolist() == [16, 36, 40, 104, 121, 15, 29, 131, 152, 163]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: lda([1, 0]), "positive"),
        (lambda: ctm([0, 0], [[1, 2], [2, 1]]), "semidefinite"),
        (lambda: pam([1, 1], [[1, 1]]), "2 supertopics"),
        (lambda: generate(-TOPICS, lda(ALPHA), 5, 5), "topics must"),
        (lambda: generate(TOPICS, lda([1, 1]), 5, 5), "3 topics"),
        (lambda: generate(TOPICS, lda(ALPHA), 5, 0), "length"),
    ],
)
def test_bad_arguments(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
