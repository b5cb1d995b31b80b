"""No document, by its length or its copies, takes over the topics; and the scale of weights is immaterial."""

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfTransformer

from nmfcore import TopicModel, load_sotu
from nmfcore.topics._blocks import Blocks
from nmfcore.topics._fit.balance import FEW_COPIES, balanced
from nmfcore.topics.generate import generate, lda
from nmfcore.topics.scores import l1_error
from nmfcore.topics.streaming import DiskBlocks


def planted_corpus(seed, D=3000):
    """Ten topics, their documents, and an eleventh topic."""
    *truth, other = np.random.default_rng(seed).dirichlet(np.full(1000, 0.05), 11)
    return np.array(truth), generate(np.array(truth), lda([0.1] * 10), D, 80, seed=seed), other


def as_weighed(counts):
    blocks = balanced(Blocks(counts))
    parts = [sp.csr_array(block[::-1], (len(block.starts) - 1, blocks.n_words)) for block in blocks.blocks]
    return sp.vstack(parts, format="csr")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("intruder", ["one long", "five long", "copies", "long copies", "one word"])
def test_intruders_from_another_topic_leave_the_topics_alone(seed, intruder):
    (truth, counts, other), rng = planted_corpus(seed), np.random.default_rng(seed)
    extra = {
        "one long": rng.multinomial(10**6, other, 1),
        "five long": rng.multinomial(10**5, other, 5),
        "copies": rng.multinomial(80, other, 1).repeat(5000, axis=0),
        "long copies": rng.multinomial(10**4, other, 1).repeat(1000, axis=0),
        "one word": 10**9 * np.eye(1, 1000, dtype=int),
    }[intruder]
    clean, invaded = (TopicModel(10).fit(X) for X in (counts, sp.vstack([counts, sp.csr_array(extra)])))
    assert l1_error(invaded.components_, truth) < l1_error(clean.components_, truth) + 0.015 < 0.11


@pytest.mark.parametrize(("seed", "n_edits"), [(0, 0), (1, 0), (2, 1), (3, 2)])
def test_copies_and_near_copies_buy_no_topics_but_get_their_mixtures(seed, n_edits):
    counts, rng = load_sotu().counts, np.random.default_rng(seed)
    passages = counts[rng.choice(np.flatnonzero(counts.sum(axis=1) > 60), 10, replace=False)].toarray()
    copies = passages.repeat(100, axis=0)
    for _ in range(n_edits):
        copies[np.arange(1000), rng.integers(counts.shape[1], size=1000)] += 1
    model = TopicModel(20, random_state=seed)
    mixtures = model.fit_transform(sp.vstack([counts, sp.csr_array(copies)]))
    # A passage's own topic would put most of its probability on the passage's words.
    assert (model.components_ @ (passages > 0).T).max() < 0.4
    np.testing.assert_allclose(mixtures[-1000:], model.transform(copies), atol=1e-6)


@pytest.mark.parametrize(
    ("words", "most"),
    [([10, 500, 3000, 6000, 8000], 12), ([10, 500], 50), ([500], 30), ([500] * 9 + [10], 50)],
)
def test_a_short_post_sent_many_times_counts_as_a_few(words, most):
    counts = load_sotu().counts
    post = np.bincount(np.argsort(counts.sum(axis=0))[words], minlength=counts.shape[1])
    kept = as_weighed(sp.vstack([counts, sp.csr_array([post])[[0] * 5000]]))[-5000:]
    assert FEW_COPIES <= np.count_nonzero(kept.sum(axis=1)) < most


@pytest.mark.parametrize(("V", "length"), [(6, 2), (6, 3), (10, 5), (10, 12), (40, 4), (30, 60), (300, 3)])
def test_documents_that_recur_by_chance_all_count(V, length):
    topics = np.kron(np.eye(2), np.random.default_rng(V).dirichlet(np.ones(V // 2)))
    counts = generate(topics, lda([0.02] * 2), 30_000, length, seed=length)
    assert as_weighed(counts).sum() > 0.999 * counts.sum()


def test_where_every_document_has_many_copies_they_all_count():
    counts = np.kron(np.eye(3), np.ones(5)).repeat([500, 300, 200], axis=0)
    np.testing.assert_allclose(TopicModel("auto").fit(counts).shares_, [0.5, 0.3, 0.2], atol=0.01)


def test_ordinary_text_is_all_but_untouched():
    counts = load_sotu().counts
    assert as_weighed(counts).sum() > 0.999 * counts.sum()


def test_a_large_minority_of_long_documents_keeps_its_length():
    lengths = np.where(np.arange(1000) % 5, 4, 500)
    counts = np.random.default_rng(0).multinomial(lengths, np.full(300, 1 / 300))
    np.testing.assert_array_equal(as_weighed(counts).toarray(), counts)


@given(st.integers(0, 10**6))
def test_weighing_only_rescales_documents_and_keeps_one_of_each(seed):
    rng = np.random.default_rng(seed)
    distinct = rng.poisson(rng.pareto(0.7, (20, 1)).clip(max=1e5) * rng.random(15), (20, 15))
    which = np.minimum(rng.geometric(0.2, 100), 20) - 1
    counts = distinct[which] * rng.choice([1, 0.37])
    weighed = as_weighed(counts).toarray()
    scales = weighed.sum(axis=1) / np.maximum(counts.sum(axis=1), 1e-9)
    np.testing.assert_allclose(weighed, counts * scales[:, None], rtol=1e-5)
    firsts = np.unique(which, return_index=True)[1]
    assert np.array_equal(weighed[firsts] > 0, counts[firsts] > 0)


def test_copies_are_found_across_the_blocks_on_disk():
    truth, counts, other = planted_corpus(0)
    rng = np.random.default_rng(0)
    extra = np.vstack([rng.multinomial(10**6, other), rng.multinomial(80, other, 1).repeat(2000, axis=0)])
    X = sp.vstack([counts, sp.csr_array(extra)], format="csr")[rng.permutation(5001)]
    streamed = TopicModel(10).fit(DiskBlocks(X[first : first + 700] for first in range(0, 5001, 700)))
    np.testing.assert_array_equal(streamed.components_, TopicModel(10).fit(X).components_)
    assert l1_error(streamed.components_, truth) < 0.1


@pytest.mark.parametrize(
    "weigh",
    [
        lambda X: X / 80,
        lambda X: X / 1e4,
        lambda X: X * 1e-12,
        lambda X: X * 2.5,
        lambda X: X * 10**5,
        lambda X: TfidfTransformer().fit_transform(X),
        lambda X: TfidfTransformer(norm=None).fit_transform(X),
    ],
    ids=["frequencies", "small", "tiny", "large", "whole", "tf-idf", "raw tf-idf"],
)
def test_mixtures_are_the_same_at_any_scale(weigh):
    counts = planted_corpus(0)[1]
    plain, model = TopicModel(10), TopicModel(10)
    expected, found = plain.fit_transform(counts), model.fit_transform(weigh(counts))
    assert np.abs(np.sort(found) - np.sort(expected)).sum(axis=1).mean() < 0.08
    assert found.max(axis=1).mean() == pytest.approx(expected.max(axis=1).mean(), abs=0.02)


def test_frequencies_give_the_topics_and_score_of_their_counts():
    counts = planted_corpus(1)[1]
    plain, scaled = TopicModel(10).fit(counts), TopicModel(10).fit(counts / 80)
    assert l1_error(scaled.components_, plain.components_) < 1e-3
    assert plain.score(counts / 80) == pytest.approx(plain.score(counts), abs=0.02)
