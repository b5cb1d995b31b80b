import numpy as np
import pytest

from nmfcore.topics.anchorless import rectified_topics
from nmfcore.topics.anchors import fast_anchor_words
from nmfcore.topics.cooccurrence import CooccurrenceOperator, cooccurrence
from nmfcore.topics.generate import generate, lda
from nmfcore.topics.lowrank import LowRank, rectify, rectify_low_rank, whiten
from nmfcore.topics.recover import recover_l2
from nmfcore.topics.scores import l1_error


def separable(V, seed):
    A = np.vstack([np.eye(3), np.random.default_rng(seed).dirichlet([0.3] * 3, V - 3)])
    return A / A.sum(axis=0)


def test_an_exact_q_is_whitened_and_left_unchanged():
    A = separable(40, 0)
    Q = A @ (np.eye(3) + 0.2) @ A.T / 4.8
    B, Y = whiten(Q, 3)
    np.testing.assert_allclose(B.T @ Q @ B, np.eye(3), atol=1e-12)
    for result in (Y @ Y.T, rectify(Q, 3), rectify_low_rank(Q, 3) @ np.eye(40)):
        np.testing.assert_allclose(result, Q, atol=1e-12)


@pytest.mark.parametrize("seed", range(3))
def test_both_forms_remove_the_negative_entries_of_a_truncation_and_agree(seed):
    Q = cooccurrence(generate(separable(60, seed).T, lda([0.01] * 3), 2000, 4, seed=seed))
    Y = whiten(Q, 3)[1]
    truncated, factored = Y @ Y.T, rectify_low_rank(Q, 3, n_rounds=300) @ np.eye(60)
    assert truncated.min() < 0 and factored.min() > 0.1 * truncated.min()
    assert factored.sum() == pytest.approx(1, abs=1e-3)
    dense = rectify(Q, 3, n_rounds=300)
    values = np.linalg.eigvalsh(dense)
    assert dense.min() >= 0 and np.abs(values[:-3]).max() < 1e-3 * values[-1]
    # From one start, the two take the same path.
    same_start = rectify(truncated, 3, n_rounds=300)
    assert np.abs(same_start - factored).sum() < 0.1 * np.abs(same_start - truncated).sum()


@pytest.mark.parametrize("seed", range(3))
def test_rectification_helps_anchors_on_short_documents(seed):
    A = separable(400, seed)
    counts = generate(A.T, lda([0.1] * 3), 30_000, 3, seed=seed)
    Q = cooccurrence(counts)
    plain = l1_error(recover_l2(Q, fast_anchor_words(Q, 3)).A.T, A.T)
    assert l1_error(rectified_topics(counts, 3).T, A.T) < plain / 2


def test_the_dense_form_refuses_what_is_large_or_an_operator():
    for Q in (np.ones((2001, 2001)), CooccurrenceOperator(np.ones((3, 3)))):
        with pytest.raises(ValueError, match="rectify_low_rank"):
            rectify(Q, 2)


@pytest.mark.parametrize("seed", range(3))
def test_a_low_rank_q_has_the_anchors_of_its_unprojected_dense_form(seed):
    Y = np.random.default_rng(seed).random((1200, 6))
    expected = fast_anchor_words(Y @ Y.T, 6, dimensions=1200)
    np.testing.assert_array_equal(fast_anchor_words(LowRank(Y), 6), expected)
