import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import nnls

from nmfcore import separable_nmf
from nmfcore.separable import METHODS
from nmfcore.separable.descendants import precondition, smoothed_spa
from nmfcore.separable.greedy import farthest_points
from nmfcore.separable.synthetic import benchmark, match_spectra, planted, scene

seeds = st.integers(0, 10**6)
GREEDY = METHODS[:6]
SQUARE = np.array([[1, 0.5, 1.5], [1, 1, 1], [0, 0, 3], [2, 0, 1], [0, 1, 2], [2, 1, 0.0]])


def example(m=30, r=4, n=8, seed=0, **options):
    return planted(m, np.random.default_rng(seed).random((r, n)), seed=seed, **options)


def assert_exact(fit, M, tol=1e-9):
    assert np.isfinite(fit.A).all() and fit.A.min() >= 0 and fit.W.min() >= 0
    assert (np.abs(M - fit.A @ fit.W).max(axis=1) <= tol * M.max(axis=1)).all()
    assert fit.error < tol


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("scale", [1e-300, 1, 1e300])
def test_every_method_is_exact_whatever_the_scales_and_zeros(method, scale):
    truth = example()
    M = np.pad(truth.M * np.random.default_rng(1).uniform(0.01, 100, (30, 1)) * scale, 1)
    M.flags.writeable = False
    options = {"eps": 0, "alpha": 0.1} if method == "robust_loners" else {}
    fit = separable_nmf(M, 4, method, **options)
    assert fit.anchors.tolist() == sorted(truth.anchors + 1)
    np.testing.assert_allclose(fit.W, M[fit.anchors], rtol=1e-12)
    assert_exact(fit, M)


@pytest.mark.parametrize("r", [None, 4])
def test_tiny_and_huge_rows_in_one_matrix(r):
    truth = example()
    M = truth.M * np.logspace(-300, 300, 30)[:, None]
    fit = separable_nmf(M, r)
    assert fit.anchors.tolist() == sorted(truth.anchors)
    assert_exact(fit, M)


@given(seeds, st.integers(1, 12), st.integers(3, 10), st.sampled_from([0.05, 1.0]))
def test_the_default_is_exact_with_or_without_r_at_any_rank(seed, r, n, concentration):
    directions = np.random.default_rng(seed).normal(size=(r, n))
    directions -= directions.mean(axis=1, keepdims=True)
    W = 1 + directions / np.linalg.norm(directions, axis=1, keepdims=True)  # on a sphere, so all are vertices
    M = planted(60, W, concentration=concentration, seed=seed).M
    M = np.vstack([M, 3 * W])
    for fit in (separable_nmf(M, method="auto" if r <= n else "loners"), separable_nmf(M, r)):
        assert len(fit.anchors) == r
        assert_exact(fit, M, 1e-6)


@pytest.mark.parametrize("method", GREEDY)
@pytest.mark.parametrize("kind", ["dirichlet", "middle"])
@pytest.mark.parametrize("condition", [None, 1e3, 1e6])
def test_the_benchmarks_without_noise(method, kind, condition):
    truth = benchmark(kind, 0, condition=condition)
    assert separable_nmf(truth.M, 10, method, normalize=False).anchors.tolist() == sorted(truth.anchors)


@pytest.mark.parametrize("gap", [1e-2, 1e-4, 1e-6])
def test_nearly_parallel_anchors(gap):
    truth = planted(100, 1 + gap * np.random.default_rng(0).random((5, 20)))
    fit = separable_nmf(truth.M, 5)
    assert fit.anchors.tolist() == sorted(truth.anchors)
    assert_exact(fit, truth.M)


@pytest.mark.parametrize("noise", [1e-14, 1e-11, 1e-9, 1e-8, 1e-6])
@pytest.mark.parametrize("r", [None, 4])
def test_near_exact_data(noise, r):
    truth = example(300, eps=noise)
    assert separable_nmf(truth.M, r).anchors.tolist() == sorted(truth.anchors)


def test_a_square_has_four_corners_but_spa_stops_at_three():
    for method in ("auto", "snpa", "xray", "loners", "hottopixx", "gillis_luce"):
        assert separable_nmf(SQUARE, 4, method).anchors.tolist() == [2, 3, 4, 5]
    with pytest.raises(ValueError, match="only 3"):
        separable_nmf(SQUARE, 4, "spa")


@given(seeds)
def test_smoothing_over_one_row_is_spa(seed):
    points = np.random.default_rng(seed).random((30, 8))
    assert smoothed_spa(points, 5, 1)[0].tolist() == farthest_points(points, 5).tolist()


def test_preconditioning_finds_the_smallest_ellipsoid():
    truth = benchmark("dirichlet", 0, condition=1e6)
    assert np.linalg.cond(precondition(truth.M, 10)[truth.anchors]) == pytest.approx(1)
    points, shape = np.random.default_rng(0).normal(size=(40, 3)), cp.Variable((3, 3), PSD=True)
    cp.Problem(cp.Maximize(cp.log_det(shape)), [cp.norm(points @ shape, axis=1) <= 1]).solve(cp.CLARABEL)
    lengths = np.linalg.norm(precondition(points, 3), axis=1)
    np.testing.assert_allclose(lengths, np.linalg.norm(points @ shape.value, axis=1), atol=5e-3)


@pytest.mark.parametrize("method", ["hottopixx", "gillis_luce"])
@pytest.mark.parametrize("eps", [None, 0.002])
def test_near_copies_do_not_confuse_the_self_dictionary_lps(method, eps):
    truth = example(15)
    M = np.vstack([truth.M, truth.W, truth.W]) + np.random.default_rng(0).uniform(0, 2e-4, (23, 8))
    assert match_spectra(truth.W, separable_nmf(M, 4, method, eps=eps).W)[1].max() < 0.2


@pytest.mark.parametrize("seed", range(3))
def test_the_default_unmixes_a_scene_with_outliers_and_negative_noise(seed):
    truth = scene(45, 3, noise=0.1, outliers=2, seed=seed)
    assert truth.M.min() < 0
    fit, *others = [separable_nmf(truth.M, 3, method) for method in GREEDY]
    assert fit.A.min() >= 0 and fit.W.min() >= 0
    assert match_spectra(truth.W, fit.W)[1].mean() < 5
    assert fit.error < 1.01 * min(other.error for other in others)
    assert fit.error == pytest.approx(np.linalg.norm(truth.M - fit.A @ fit.W) / np.linalg.norm(truth.M))
    np.testing.assert_allclose(fit.A[:20], [nnls(fit.W.T, x)[0] for x in truth.M[:20]], atol=1e-8)


@pytest.mark.parametrize(
    ("side", "noise", "count", "brightness"),
    [(30, 0.03, 1, 10), (30, 0.01, 20, 10), (40, 0.1, 3, 30), (12, 0.03, 2, 1), (12, 0, 2, 1000)],
)
@pytest.mark.parametrize("seed", range(3))
def test_outliers_that_outweigh_a_faint_material_are_not_anchors(side, noise, count, brightness, seed):
    truth = scene(side, 4, noise=noise, seed=seed)
    junk = brightness * truth.W.max() * np.random.default_rng(seed).random((count, 100))
    fit = separable_nmf(np.vstack([junk, truth.M]), 4)
    assert fit.anchors.min() >= count
    assert match_spectra(truth.W, fit.W)[1].mean() < 1e-4 + 120 * noise


@pytest.mark.parametrize("seed", range(3))
def test_the_only_row_of_a_material_is_an_anchor_if_r_has_room_for_it(seed):
    truth = scene(30, 3, seed=seed)
    rare = 3 * truth.W.max() * np.random.default_rng(seed).random(100)
    assert separable_nmf(np.vstack([rare, truth.M]), 4).anchors[0] == 0


@pytest.mark.parametrize(("m", "n"), [(1000, 3), (100, 3), (1000, 4), (500, 5), (20, 8), (15, 20)])
@pytest.mark.parametrize("seed", range(4))
def test_the_vertices_of_a_noisy_hull_do_not_pass_for_r(m, n, seed):
    with pytest.raises(ValueError, match="give r"):
        separable_nmf(example(m, 3, n, seed, eps=0.02).M)


@pytest.mark.parametrize("r", [4, 5, 8])
def test_clear_corners_give_r_even_if_they_outnumber_the_columns(r):
    angles = 2 * np.pi * (np.arange(r)[:, None] / r + np.arange(3) / 3)
    truth = planted(200, 1 + 0.9 * np.cos(angles))
    assert separable_nmf(truth.M).anchors.tolist() == sorted(truth.anchors)


def test_mrsa_ignores_scale_and_offset():
    W = example().W
    order, angles = match_spectra(W, 2 * W[::-1] + 1, remove_mean=True)
    assert order.tolist() == [3, 2, 1, 0] and angles.max() < 1e-5


def test_a_trivial_factorization_is_flagged():
    with pytest.warns(UserWarning, match="its own anchor"):
        separable_nmf(np.random.default_rng(0).random((6, 20)))


@pytest.mark.parametrize(
    ("M", "options", "message"),
    [
        (np.zeros((3, 3)), {"r": 1}, "all zeros"),
        (np.eye(3) - 0.5, {"r": 2}, "below zero"),
        (np.eye(3), {"r": 4}, "integer from 1 to 3"),
        (np.eye(3), {"r": 1.5}, "integer"),
        (np.eye(3), {"method": "svd"}, "one of"),
        (np.eye(3), {"eps": 0.1}, "belongs to"),
        (np.eye(3), {"method": "robust_loners"}, "needs eps and alpha"),
        (np.eye(3), {"method": "loners", "normalize": False}, "always normalizes"),
        (example().M, {"r": 5}, "only 4"),
        (example().M, {"r": 3, "method": "loners"}, "4 groups"),
        (example(5000, n=30, eps=0.01).M, {}, "give r"),
        (example(50, n=300, eps=0.01).M, {}, "give r"),
        (example(400).M, {"r": 4, "method": "hottopixx"}, "at most 300"),
        (example(eps=0.01).M, {"r": 4, "method": "robust_loners", "eps": 1e-5, "alpha": 0.3}, "groups"),
    ],
)
def test_what_cannot_be_answered_is_refused(M, options, message):
    with pytest.raises(ValueError, match=message):
        separable_nmf(M, **options)
