import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st

from nmfcore.topics.catchwords import threshold, tsvd
from nmfcore.topics.generate import generate, lda, pure
from nmfcore.topics.scores import l1_error, match_topics


@given(st.integers(0, 10_000), st.integers(1, 12))
def test_thresholds_follow_their_definition(seed, enough):
    rng = np.random.default_rng(seed)
    X = rng.integers(1, 4) * rng.poisson(rng.uniform(0.1, 6, 8), (25, 8))
    expected = np.zeros(X.shape)
    for i, x in enumerate(X.T):
        z = max((z for z in range(1, 100) if np.sum(x >= z) >= enough >= np.sum(x == z)), default=1)
        expected[:, i] = np.sqrt(z) * (x >= z)
    np.testing.assert_allclose(threshold(sp.csr_array(X), enough).toarray(), expected, rtol=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_sparse_lda_is_recovered(seed):
    truth = np.random.default_rng(seed).dirichlet(np.full(100, 0.1), 4)
    assert l1_error(tsvd(generate(truth, lda([0.1] * 4), 2000, 200, seed=seed), 4).A.T, truth) < 0.1


@pytest.mark.parametrize("shares", [[0.9, 0.1], [0.8, 0.1, 0.1]])
@pytest.mark.parametrize("seed", range(3))
def test_small_topics_are_not_diluted_with_the_documents_of_a_large_one(shares, seed):
    truth = np.random.default_rng(seed).dirichlet(np.full(300, 0.05), len(shares))
    counts = generate(truth, lda(0.15 * np.array(shares)), 4000, 80, seed=seed)
    assert match_topics(tsvd(counts, len(shares)).A.T, truth)[1].max() < 0.15


def test_planted_catchwords_are_found_though_every_word_is_in_every_topic():
    planted = np.arange(40)[:, None] // 10 == np.arange(3)  # the last ten words favour no topic
    truth = (1 + 3 * planted).T
    counts = generate(truth, pure([1, 1, 1]), 1500, 2000).toarray()
    fit = tsvd(np.vstack([counts, np.zeros(40)]), 3)
    partners, errors = match_topics(fit.A.T, truth)
    assert errors.max() < 0.03 and np.array_equal(fit.catchwords[:, partners], planted)


@pytest.mark.parametrize(
    ("counts", "K", "cause"),
    [(np.eye(3), 4, "from 1 to 3"), (np.ones((9, 5)), 2, "too few"), (-np.eye(3), 2, "Negative")],
)
def test_bad_input_is_named(counts, K, cause):
    with pytest.raises(ValueError, match=cause):
        tsvd(counts, K)
