import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nmfcore.separable.volume import minimum_volume
from nmfcore.topics.anchorless import minimum_volume_topics
from nmfcore.topics.generate import generate, lda
from nmfcore.topics.scores import l1_error


def scattered(r, rng):
    """Each row mixes two vertices, at most 85 to 15, and every edge has a row near either end."""
    units, t = np.eye(r), lambda: rng.uniform(0.8, 0.85)
    rows = [units[k] + (1 / t() - 1) * units[other] for k in range(r) for other in range(r) if other != k]
    return np.array(rows) * rng.uniform(0.5, 2, (len(rows), 1))


@given(st.integers(3, 7), st.integers(0, 10_000))
def test_any_basis_of_exact_data_gives_the_planted_factor(r, seed):
    rng = np.random.default_rng(seed)
    A = np.vstack([scattered(r, rng), np.zeros(r)])
    found = minimum_volume(A @ rng.standard_normal((r, r)), A @ rng.uniform(0.5, 1, r), 1e4)
    assert found.min() > -1e-3 and l1_error(np.maximum(found, 0).T, A.T) < 2e-3


@pytest.mark.parametrize("seed", range(3))
def test_topics_come_from_documents_with_the_default_penalty(seed):
    truth = scattered(6, np.random.default_rng(seed)).T
    counts = generate(truth, lda([0.5] * 6), 10_000, 200, seed=seed)
    assert l1_error(minimum_volume_topics(counts, 6).T, truth) < 0.05


@pytest.mark.parametrize(
    ("Y", "p", "penalty", "cause"),
    [
        (np.eye(3), np.ones(3), 0, "penalty"),
        (np.eye(3), np.ones(2), 5, "row sums"),
        (np.eye(3), -np.ones(3), 5, "row sums"),
        (np.eye(3), np.array([1, 1, 0]), 5, "row sums"),
        (np.full((3, 2), np.nan), np.ones(3), 5, "finite"),
    ],
)
def test_bad_input_is_named(Y, p, penalty, cause):
    with pytest.raises(ValueError, match=cause):
        minimum_volume(Y, p, penalty)
