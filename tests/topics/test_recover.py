import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize

from nmfcore.topics.anchors import anchor_candidates, fast_anchor_words
from nmfcore.topics.cooccurrence import CooccurrenceOperator, cooccurrence
from nmfcore.topics.recover import (
    bayes_step,
    dirichlet_alpha,
    recover,
    recover_kl,
    recover_l2,
    topic_cooccurrence,
)

seeds = st.integers(0, 10**6)


@given(seeds, st.integers(2, 8), st.booleans(), st.sampled_from([20, 1000]))
def test_exact_q_gives_the_anchors_then_A_R_and_alpha(planted, seed, K, clean, dimensions):
    truth = planted(seed, K=K)
    anchors = np.sort(fast_anchor_words(truth.Q, K, clean=clean, dimensions=dimensions))
    assert anchors.tolist() == list(range(K))
    A = recover(truth.Q, anchors).A
    R = topic_cooccurrence(truth.Q, A)
    assert np.abs(A - truth.A).max() < 1e-10
    assert np.abs(R - truth.R).max() < 1e-10
    assert np.abs(dirichlet_alpha(R) - truth.alpha).max() < 1e-10


@settings(max_examples=15)
@given(seeds, st.integers(1, 8))
def test_l2_and_kl_are_exact_on_exact_q(planted, seed, K):
    truth, anchors = planted(seed, K=K), np.arange(K)
    assert np.abs(recover_l2(truth.Q, anchors).A - truth.A).sum(axis=0).max() < 1e-10
    kl = recover_kl(truth.Q, anchors, tol=1e-10)
    assert kl.unconverged == 0
    assert np.abs(kl.A - truth.A).sum(axis=0).max() < 1e-5


@pytest.mark.parametrize(
    ("method", "loss"),
    [
        (recover_l2, lambda q, fit: 100 * np.sum((q - fit) ** 2)),
        (lambda Q, S: recover_kl(Q, S, tol=1e-9), lambda q, fit: -q @ np.log(fit + 1e-12)),
    ],
)
def test_noisy_q_gives_what_a_general_solver_finds(planted, method, loss):
    Q = cooccurrence(planted(V=15, K=3, D=100, length=20).counts)
    p = Q.sum(axis=1)
    rows, simplex = Q / p[:, None], {"type": "eq", "fun": lambda c: c.sum() - 1}
    options = {"bounds": [(0, 1)] * 3, "constraints": simplex, "tol": 1e-14}
    C = [minimize(lambda c, q=q: loss(q, c @ rows[:3]), np.ones(3) / 3, **options).x for q in rows]
    np.testing.assert_allclose(method(Q, [0, 1, 2]).A, bayes_step(np.array(C), p), atol=1e-5)


@pytest.mark.parametrize("method", [recover, recover_l2, recover_kl])
def test_the_operator_serves_as_well_as_the_matrix_even_with_an_unused_word(planted, method):
    counts = np.pad(planted(D=2000).counts, [(0, 0), (0, 1)])
    Q, operator = cooccurrence(counts), CooccurrenceOperator(counts)
    anchors = fast_anchor_words(operator, 4)
    assert anchors.tolist() == fast_anchor_words(Q, 4).tolist()
    np.testing.assert_allclose(method(operator, anchors).A, method(Q, anchors).A, atol=1e-5, equal_nan=False)


def test_diagnostics_report_clipping_and_an_early_stop(planted):
    Q = cooccurrence(planted(D=50, length=15).counts)
    assert recover(Q, np.arange(4)).negative_mass > 0
    assert recover_kl(Q, np.arange(4), max_steps=2).unconverged > 0


def test_bayes_step_by_hand():
    A = bayes_step(np.array([[1, 0], [0.5, 0.5], [0, 1]]), np.array([0.2, 0.4, 0.4]))
    np.testing.assert_allclose(A, [[0.5, 0], [0.5, 1 / 3], [0, 2 / 3]])


def test_only_candidates_become_anchors(planted):
    assert fast_anchor_words(planted().Q, 4, candidates=np.arange(10, 60)).min() >= 10


def test_the_bar_for_candidates_follows_the_corpus():
    assert anchor_candidates(np.arange(1000), 1000, 5).min() == 100
    assert anchor_candidates(np.arange(101), 100, 2).min() == 76
    assert anchor_candidates(np.arange(101), 100, 30).min() == 1


def test_errors_name_their_cause(planted):
    Q = planted().Q
    with pytest.raises(ValueError, match="room for only 4 anchors"):
        fast_anchor_words(Q, 5)
    with pytest.raises(ValueError, match="number of candidate words"):
        fast_anchor_words(Q, 4, candidates=[1, 2])
    with pytest.raises(ValueError, match="distinct"):
        recover_l2(Q, [1, 1])
    with pytest.raises(ValueError, match="singular"):
        recover(Q, np.arange(5))
    with pytest.raises(ValueError, match="no Dirichlet"):
        dirichlet_alpha(np.array([[0.1, 0.4], [0.4, 0.1]]))
