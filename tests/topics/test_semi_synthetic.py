import numpy as np
import pytest

from nmfcore.topics import semi_synthetic as trials
from nmfcore.topics.cooccurrence import cooccurrence
from nmfcore.topics.methods import METHODS, fit_methods

TRUTH = np.random.default_rng(0).dirichlet(np.full(40, 2), 10)  # far from separable


def test_exact_q_is_the_limit_of_drawn_documents():
    exact = trials.exact_q(TRUTH)
    drawn = cooccurrence(trials.draw(TRUTH, 20_000, seed=0))
    assert np.abs(exact @ np.eye(40) - drawn).sum() < 0.005
    np.testing.assert_allclose(exact.p, exact @ np.ones(40))


@pytest.mark.parametrize("method", ["Recover", "RecoverL2", "RecoverKL"])
def test_added_anchors_remove_the_floor(method):
    assert trials.exact_errors(TRUTH, method).mean() > 0.05
    assert trials.exact_errors(trials.add_anchors(TRUTH), method).max() < 1e-4


def test_removal_splits_the_topics_and_costs_nothing_at_zero():
    stripped, intact = trials.removal_errors(TRUTH, 3, seed=0)
    assert (len(stripped), len(intact)) == (3, 7)
    assert intact.mean() > 0.01
    assert trials.removal_errors(TRUTH, 0, seed=0)[1].max() < 1e-8


def test_a_corpus_on_disk_gives_the_errors_of_one_in_memory(monkeypatch):
    def errors():
        rows = trials.sample_errors(trials.add_anchors(TRUTH), [*METHODS, trials.ORACLE], 5000, seed=1)
        return {row["method"]: row["l1_mean"] for row in rows}

    in_memory = errors()
    monkeypatch.setattr(trials, "IN_MEMORY", 100)
    assert errors() == pytest.approx(in_memory, abs=0.01)
    assert len(in_memory) == 6
    assert max(in_memory["RecoverKL"], in_memory[trials.ORACLE]) < 0.03


@pytest.mark.parametrize(
    ("model", "rho", "sign"), [("CTM", 0, -1), ("CTM", 0.9, 1), ("PAM", 0, 1), ("LDA", 0, -1)]
)
def test_only_the_correlated_models_tie_a_group_together(model, rho, sign):
    theta = trials.mixture_model(model, 30, rho)(np.random.default_rng(0), 50_000)
    correlation = np.corrcoef(theta.T)
    assert np.sign(correlation[0, 10]) == sign
    assert correlation[0, 1] < 0


def test_an_unknown_method_is_named():
    with pytest.raises(ValueError, match="LSI"):
        next(fit_methods(np.ones((3, 3)), 2, ["LSI"]))
