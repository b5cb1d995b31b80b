import cvxpy as cp
import numpy as np
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from nmfcore import find_loners, find_robust_loners, separable_nmf
from nmfcore.separable import certificates, hull_distance, ignored_radius, noise_limit, robustness
from nmfcore.separable.hull import solve_lp
from nmfcore.separable.loners import loners_beyond
from nmfcore.separable.simplex import closest_mixture
from nmfcore.separable.synthetic import planted

seeds = st.integers(0, 10**6)


def plain_distance(x, Y):
    if len(Y) == 0:
        return np.inf
    k, n = Y.shape
    equations = np.block([[Y.T, np.eye(n), -np.eye(n)], [np.ones(k), np.zeros(2 * n)]])
    return linprog(np.r_[np.zeros(k), np.ones(2 * n)], A_eq=equations, b_eq=np.r_[x, 1]).fun


def plain_distances(M, radius):
    P = M / M.sum(axis=1, keepdims=True)
    return np.array([plain_distance(x, P[np.abs(P - x).sum(axis=1) > radius]) for x in P])


def awkward_matrix(seed, m=25):
    """Dense, low-rank, or small integers with their ties, copies and zeros."""
    rng = np.random.default_rng(seed)
    n = rng.integers(2, 12)
    counts = rng.poisson(0.5, (m, n)) + np.eye(n)[rng.integers(n, size=m)]
    return [rng.random((m, n)), rng.random((m, 3)) @ rng.random((3, n)), counts][seed % 3]


@given(seeds)
def test_the_simplex_method_reaches_the_optimum_and_proves_it(seed):
    x, *Y = awkward_matrix(seed)
    weights, normal = np.empty(len(Y)), np.empty(len(x))
    distance = closest_mixture(Y - x, 0.0, weights, normal)
    assert distance == pytest.approx(plain_distance(x, np.array(Y)), abs=1e-9)
    assert weights.min() >= 0 and np.abs(weights @ Y - x).sum() == pytest.approx(distance, abs=1e-12)
    assert np.abs(normal).max() <= 1 and ((Y - x) @ normal).min() == pytest.approx(distance, abs=1e-9)


@settings(max_examples=20)
@given(seeds)
def test_loners_are_those_of_the_plain_lp(seed):
    M = awkward_matrix(seed)
    assert find_loners(M).tolist() == np.flatnonzero(plain_distances(M, 1e-7) > 1e-7).tolist()


@settings(max_examples=20)
@given(seeds, st.floats(0.01, 0.9))
def test_certificates_separate_rows_just_above_and_below_the_threshold(seed, radius):
    M = awkward_matrix(seed, m=40)
    distances = plain_distances(M, radius)
    pivot = np.sort(np.r_[distances[(distances > 1e-5) & np.isfinite(distances)], 0.1])[0]
    for threshold in (pivot - 1e-6, pivot + 1e-6):
        verdicts = certificates.certify(M / M.sum(axis=1, keepdims=True), radius, threshold)
        assert certificates.OPEN not in verdicts
        assert (verdicts == certificates.LONER).tolist() == (distances > threshold).tolist()


@pytest.mark.parametrize(("r", "n"), [(24, 20), (40, 10)])
def test_more_anchors_than_columns(r, n):
    truth = planted(600, np.random.default_rng(r).random((r, n)), concentration=0.3)
    vertices = truth.anchors[plain_distances(truth.W, 1e-7) > 1e-7]
    assert len(vertices) > n
    assert find_loners(truth.M).tolist() == sorted(vertices)


def test_cvxpy_settles_the_rows_that_have_no_certificate(monkeypatch):
    monkeypatch.setattr(certificates, "_MAX_ROUNDS", 0)
    M = awkward_matrix(1)
    assert find_loners(M).tolist() == np.flatnonzero(plain_distances(M, 1e-7) > 1e-7).tolist()
    assert hull_distance(M[0], M[:0]) == np.inf


def test_a_failed_lp_is_an_error():
    x = cp.Variable(nonneg=True)
    with pytest.raises(RuntimeError, match="infeasible"):
        solve_lp(x, [x <= -1])


def test_angs_example():
    X = np.array([[0.9, 3, 0, 2.6, 0.5], [5.8, 0, 1, 2.4, 0.5], [5.1, 3, 1, 1, 0]])
    assert find_loners(X.T).tolist() == [1, 2, 4]
    assert find_loners(scipy.sparse.csr_array(X.T)).tolist() == [1, 2, 4]


@pytest.mark.parametrize("scale", [1e-300, 1, 1e308])
def test_copies_count_and_zero_rows_do_not(scale):
    truth = planted(50, np.random.default_rng(0).random((4, 8)))
    M = np.pad(np.vstack([truth.M, 0.3 * truth.W[:1]]), ((0, 2), (0, 2))) / truth.M.max() * scale
    assert find_loners(M).tolist() == find_robust_loners(M, 0, 0.1).tolist() == [*sorted(truth.anchors), 50]


def test_degenerate_shapes():
    assert find_loners(np.zeros((3, 2))).tolist() == []
    assert find_loners([[1, 2]]).tolist() == [0]
    assert find_loners([[1], [0], [5]]).tolist() == [0, 2]


def test_float32_rounding_makes_no_loners():
    truth = planted(200, np.random.default_rng(0).random((4, 30)))
    assert find_loners(truth.M.astype(np.float32)).tolist() == sorted(truth.anchors)


def test_rows_at_every_distance_from_an_anchor_do_not_hide_it():
    truth = planted(1000, np.random.default_rng(0).random((4, 8)), concentration=0.03)
    loners = find_loners(truth.M)
    assert set(truth.anchors) <= set(loners)
    assert truth.A[loners].max(axis=1).min() > 1 - 1e-6


@pytest.mark.parametrize(("height", "dtype"), [(1e-3, float), (1e-5, float), (1e-3, np.float32)])
@pytest.mark.parametrize("seed", range(4))
def test_a_flat_corner_is_not_hidden_by_the_rows_around_it(height, dtype, seed):
    W = np.random.default_rng(seed).dirichlet(np.ones(8), 4)
    W[3] = (1 - height) * W[:2].mean(axis=0) + height * W[3]
    truth = planted(2000, W, concentration=0.03, seed=seed)
    loners = find_loners(truth.M.astype(dtype))
    assert set(truth.anchors) <= set(loners)
    assert truth.A[loners].max(axis=1).min() > 0.99
    assert len(separable_nmf(truth.M.astype(dtype)).anchors) == 4


@settings(max_examples=15)
@given(seeds, st.integers(2, 6), st.sampled_from([0.1, 1.0]))
def test_rohbans_lemmas_and_bounds(seed, r, concentration):
    W = np.random.default_rng(seed).random((r, 20))
    alpha = robustness(W)
    eps = 0.9 * noise_limit(alpha)
    truth = planted(150, W, eps=eps, concentration=concentration, seed=seed)
    loners, d = find_robust_loners(truth.M, eps, alpha), ignored_radius(eps, alpha)
    assert set(truth.anchors) <= set(loners)
    assert np.abs(truth.M[loners, None] - truth.W).sum(axis=2).min(axis=1).max() <= d + eps
    fit = separable_nmf(truth.M, method="robust_loners", eps=eps, alpha=alpha)
    assert len(fit.W) == r
    assert np.abs(fit.W[:, None] - truth.W).sum(axis=2).min(axis=0).max() <= d + eps
    assert np.abs(truth.M - fit.A @ fit.W).sum(axis=1).max() <= d + 2 * eps


def test_the_smaller_radius_loses_an_anchor():
    W, eps = np.vstack([[0.1, 0.225, 0.225, 0.225, 0.225], np.eye(5)[1:]]), 1 / 2000
    u = eps * np.array([-4, 1, 1, 1, 1]) / 8
    M = np.vstack([W[0] + u, W[1:], 0.991 * W[0] + 0.009 * W[1:] - u])
    assert robustness(W) == pytest.approx(0.2)
    assert loners_beyond(M, 5 * eps / 0.2 + 2 * eps, 2 * eps).tolist() == [1, 2, 3, 4]
    assert find_robust_loners(M, eps, 0.2).tolist() == list(range(9))
    assert len(separable_nmf(M, method="robust_loners", eps=eps, alpha=0.2).anchors) == 5


def test_too_much_noise_for_the_guarantee_warns():
    with pytest.warns(UserWarning, match="no guarantee"):
        find_robust_loners(np.eye(3), 0.1, 1.0)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[1, -1]], 0, 1), "negative"),
        (([[1, np.nan]], 0, 1), "finite"),
        (([1, 2], 0, 1), "shape"),
        (([[1j]], 0, 1), "real"),
        ((np.ma.masked_equal(np.eye(2), 0), 0, 1), "masked"),
        ((scipy.sparse.eye_array(10**6), 0, 1), "dense"),
        ((np.eye(2), -1, 1), "eps"),
        ((np.eye(2), np.nan, 1), "eps"),
        ((np.eye(2), 0, 0), "alpha"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        find_robust_loners(*arguments)


@pytest.mark.parametrize("shape", [(1, 3), (2, 2), (5, 30), (8, 3), (12, 40)])
def test_robustness_agrees_with_the_plain_linear_programs(shape):
    W = np.random.default_rng(0).dirichlet(np.full(shape[1], 0.5), shape[0])
    plain = min(2, *(plain_distance(w, np.delete(W, i, axis=0)) for i, w in enumerate(W)))
    assert robustness(W) == pytest.approx(plain, abs=1e-9)
