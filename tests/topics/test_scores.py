import os
from itertools import combinations
from pathlib import Path
from runpy import run_path

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st

from nmfcore import TopicModel, load_sotu
from nmfcore._engine import lanes
from nmfcore._paths import ROOT
from nmfcore.topics import scores
from nmfcore.topics._blocks import Blocks
from nmfcore.topics._fit.estep import Rule, e_step

pytestmark = pytest.mark.usefixtures("small_corpora_cut_both_ways")

YARDSTICK = Path(os.environ.get("NMFCORE_SHARED", ROOT.parent / "shared"), "yardstick.py")


@given(st.integers(0, 10**6), st.integers(1, 40), st.integers(1, 3), st.sampled_from([0, 1.1]))
def test_the_e_step_equals_plain_numpy(seed, K, steps, discount):
    rng = np.random.default_rng(seed)
    counts, A = rng.poisson(rng.random((7, 1)), (7, 13)), rng.dirichlet(np.ones(13), K).T
    (block,) = Blocks(sp.csr_array((7, 13))).blocks
    matrix = sp.csr_array(counts, dtype=np.float32)
    block = block._replace(starts=matrix.indptr.astype(np.int64), words=matrix.indices, counts=matrix.data)
    N = 3 * rng.random((7, K))
    sums, new = e_step(block, lanes.padded(N), lanes.padded(A), Rule(0.1, discount, steps), collect=True)
    for _ in range(steps):
        shares = (np.maximum(N - discount, 0) + 0.1)[:, None, :] * A
        tokens = counts[:, :, None] * shares / shares.sum(axis=2, keepdims=True)
        N = tokens.sum(axis=1)
    np.testing.assert_allclose(new[:, :K], N, atol=1e-4)
    np.testing.assert_allclose(sums[:, :K] * A, tokens.sum(axis=0), atol=1e-4)


def test_held_out_likelihood_equals_a_plain_version(planted):
    truth = planted(D=30)
    seen = np.random.default_rng(3).binomial(truth.counts, 0.5)
    A, theta = 0.999 * truth.A + 0.001 / 60, np.ones((30, 4))
    for _ in range(100):
        theta = theta * (seen / (theta @ A.T) @ A) + 0.05
    hidden = truth.counts - seen
    expected = np.sum(hidden * np.log(theta @ A.T / theta.sum(axis=1, keepdims=True))) / hidden.sum()
    assert scores.held_out_likelihood(truth.A.T, truth.counts, seed=3) == pytest.approx(expected, abs=1e-6)


@pytest.mark.skipif(not YARDSTICK.exists(), reason="the benchmark folder is not here")
def test_scores_agree_with_the_yardstick():
    yardstick = run_path(str(YARDSTICK))
    train, test = yardstick["split"](load_sotu().counts, 2000, 100)
    rough, fine = (TopicModel(K, refine=passes).fit(train).components_ for K, passes in [(8, 0), (10, 20)])
    for topics in (rough, fine):
        assert scores.held_out_likelihood(topics, test) == pytest.approx(yardstick["held_out"](topics, test))
        assert scores.coherence(topics, train).mean() == pytest.approx(yardstick["coherence"](topics, train))
    assert scores.l1_error(rough, fine) == pytest.approx(yardstick["l1_error"](rough, fine))


def test_uniform_topics_have_perplexity_V_and_zeros_stay_finite(planted):
    counts = planted(D=20).counts
    assert np.exp(-scores.held_out_likelihood(np.ones((3, 60)), counts)) == pytest.approx(60)
    assert np.isfinite(scores.held_out_likelihood(np.eye(3, 60), counts))


def test_hidden_tokens_do_not_shape_the_mixture():
    # A one-word document that hides its word shows nothing, so the word gets probability 1/2.
    log_probability, n_hidden = scores.completion_scores(np.eye(2), np.tile([1, 0], (50, 1)))
    assert 0 < n_hidden.sum() < 50
    np.testing.assert_allclose(log_probability, n_hidden * np.log(0.5))


@pytest.mark.parametrize(
    ("counts", "npmi"),
    [([[1, 1], [1, 0], [0, 1], [0, 0]], 0), ([[2, 1], [0, 0]], 1), ([[1, 1]], 1), ([[1, 0], [0, 1]], -1)],
)
def test_npmi_at_its_landmarks(counts, npmi):
    assert scores.coherence([[0.6, 0.4]], counts, top=2) == pytest.approx([npmi])


def test_umass_divides_by_the_likelier_word():
    counts = [[1, 1], [0, 1], [0, 1]]
    assert scores.coherence([[0.4, 0.6]], counts, top=2, measure="umass") == pytest.approx(np.log(1.01 / 3))


def test_diversity_of_identical_and_of_disjoint_topics():
    same, apart = np.tile(np.arange(100.0), (4, 1)), np.kron(np.eye(4), np.ones(25))
    assert (scores.diversity(same), scores.diversity(apart)) == (1 / 4, 1)
    assert (scores.unique_words(same).tolist(), scores.unique_words(apart).tolist()) == ([0] * 4, [10] * 4)


def test_l1_error_of_permuted_disjoint_and_missing_topics():
    topics = np.eye(3, 6)
    assert scores.match_topics(topics[[2, 0, 1]], topics)[0].tolist() == [1, 2, 0]
    assert scores.l1_error(topics[[2, 0, 1]], topics) == 0
    assert scores.l1_error(topics[:, ::-1], topics) == 2
    assert scores.l1_error(topics[:2], topics) == pytest.approx(2 / 3)


@given(st.integers(0, 10**6), st.integers(1, 12))
def test_top_words_break_ties_by_word_number(seed, top):
    topics = np.random.default_rng(seed).integers(1, 4, (3, 9))
    assert (scores.top_word_numbers(topics, top) == np.argsort(-topics, kind="stable")[:, :top]).all()


@pytest.mark.parametrize("n_documents", [1, 64, 1024, 2100])
def test_coherence_counts_every_document(n_documents):
    rng = np.random.default_rng(0)
    counts, topics = rng.poisson(0.7, (n_documents, 12)), rng.random((3, 12))
    expected = [
        sum(
            np.log((np.sum(counts[:, a] * counts[:, b] > 0) + 0.01) / max(1, np.count_nonzero(counts[:, a])))
            for a, b in combinations(np.argsort(-topic)[:4], 2)
        )
        for topic in topics
    ]
    assert scores.coherence(topics, counts, top=4, measure="umass") == pytest.approx(expected)


@pytest.mark.parametrize("n_words", [700, 30_000])
def test_matched_distances_cover_every_word(n_words):
    topics, truth = np.random.default_rng(0).dirichlet(np.ones(n_words), (2, 4))
    partners, errors = scores.match_topics(topics, truth)
    assert errors == pytest.approx(np.abs(topics[partners] - truth).sum(axis=1))
