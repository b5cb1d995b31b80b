from itertools import permutations, product

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st

from nmfcore.topics._blocks import Blocks
from nmfcore.topics.cooccurrence import CooccurrenceOperator, cooccurrence

pytestmark = pytest.mark.usefixtures("small_corpora_cut_both_ways")


def by_listing_pairs(counts):
    documents = [np.repeat(np.arange(len(h)), h) for h in counts if h.sum() >= 2]
    Q = np.zeros((counts.shape[1],) * 2)
    for tokens in documents:
        for i, j in permutations(tokens, 2):
            Q[i, j] += 1 / (len(tokens) * (len(tokens) - 1) * len(documents))
    return Q


@given(st.integers(0, 10**6), st.integers(1, 20), st.integers(1, 12), st.integers(1, 40))
def test_dense_and_operator_equal_a_list_of_all_pairs(seed, D, V, width):
    rng = np.random.default_rng(seed)
    counts = rng.poisson(rng.random((D, 1)) ** 2, (D, V))
    counts[0, 0] = 2
    expected, X = by_listing_pairs(counts), rng.normal(size=(V, width))
    operator = CooccurrenceOperator(counts)
    np.testing.assert_allclose(cooccurrence(counts), expected, atol=1e-15)
    np.testing.assert_allclose(operator @ X, expected @ X, atol=3e-6)
    np.testing.assert_allclose(operator.T @ X[:, 0], expected @ X[:, 0], atol=3e-6)
    np.testing.assert_allclose(operator.p, expected.sum(axis=1), atol=1e-15)


def test_a_corpus_of_several_blocks_and_stripes_equals_the_formula():
    rng = np.random.default_rng(0)
    counts, X = rng.poisson(0.2, (400, 700)), rng.normal(size=(700, 75))
    weighted = counts.T / (400 * counts.sum(axis=1) * (counts.sum(axis=1) - 1))
    expected, operator = weighted @ counts - np.diag(weighted.sum(axis=1)), CooccurrenceOperator(counts)
    assert len(operator.blocks.blocks) > 1
    np.testing.assert_allclose(cooccurrence(counts), expected, atol=1e-18)
    np.testing.assert_allclose(operator @ X, expected @ X, atol=1e-9)


def test_its_exact_expectation_is_A_R_At():
    A = np.array([[0.5, 0], [0, 0.4], [0.3, 0.1], [0.2, 0.5]])
    thetas, chances = np.array([[0.9, 0.1], [0.2, 0.8]]), np.array([0.3, 0.7])
    expectation = sum(
        chance * np.prod((A @ theta)[list(words)]) * cooccurrence([np.bincount(words, minlength=4)])
        for theta, chance in zip(thetas, chances, strict=True)
        for words in product(range(4), repeat=3)
    )
    np.testing.assert_allclose(expectation, A @ (thetas.T * chances @ thetas) @ A.T, atol=1e-15)


def test_it_can_be_indefinite():
    assert np.linalg.eigvalsh(cooccurrence([[1, 1]])).tolist() == [-0.5, 0.5]


def test_fractional_counts_give_a_distribution():
    Q = cooccurrence(np.random.default_rng(0).random((9, 5)) * 2)
    assert Q.min() >= 0
    assert Q.sum() == pytest.approx(1)


def test_narrow_and_repeated_entries_do_not_wrap():
    repeated = sp.coo_array((np.uint8([200, 200, 100]), ([0, 0, 0], [0, 0, 1])))
    assert cooccurrence(repeated)[0, 0] == pytest.approx(400 * 399 / (500 * 499))


def test_a_huge_vocabulary_is_refused_dense_and_works_as_an_operator():
    counts = sp.csr_array(([1, 1], ([0, 0], [0, 199_999])))
    with pytest.raises(ValueError, match="320 GB"):
        cooccurrence(counts)
    assert (CooccurrenceOperator(counts) @ np.ones(200_000))[-1] == 0.5


def test_blocks_cover_every_document_once():
    counts = sp.random_array((30_000, 50), density=0.6, format="csr", rng=0)
    blocks = Blocks(counts)
    total, sizes = blocks.sweep(lambda block, _: (block.counts.sum(dtype=float), len(block.starts) - 1))
    assert len(sizes) == 4
    assert sum(sizes) == 30_000
    assert total == pytest.approx(counts.sum())


def test_indices_outside_the_matrix_never_reach_a_kernel():
    counts = sp.csr_array(np.ones((2, 3)))
    counts.indices[-1] = 10**6
    with pytest.raises(ValueError, match="indices"):
        Blocks(counts)
