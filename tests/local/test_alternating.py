import tracemalloc
import warnings

import numba
import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.special import kl_div
from sklearn.datasets import load_digits
from sklearn.decomposition import NMF

from nmfcore import factorize

each_loss = pytest.mark.parametrize("loss", ["frobenius", "kl"])
each_solver = pytest.mark.parametrize("solver", ["fast", "multiplicative"])
each_form = pytest.mark.parametrize("form", [np.array, sp.csr_array])


def planted(m=40, n=70, r=4, seed=0):
    rng = np.random.default_rng(seed)
    A, W = rng.random((m, r)) * (rng.random((m, r)) < 0.5), rng.random((r, n)) * (rng.random((r, n)) < 0.5)
    return A @ W


def counts(**shape):
    return np.random.default_rng(1).poisson(4 * planted(**shape)).astype(float)


def error(M, fitted, loss, mask=...):
    M, fitted = M[mask], fitted[mask]
    return (
        kl_div(M, fitted).sum() / M.sum() if loss == "kl" else np.linalg.norm(M - fitted) / np.linalg.norm(M)
    )


def plain_lee_seung(M, A, W, loss, n_iterations):
    def step(M, A, W):
        up, down = (M / (A @ W), np.ones(M.shape)) if loss == "kl" else (M, A @ W)
        return np.maximum(1e-16, W * (A.T @ up) / (A.T @ down))

    for _ in range(n_iterations):
        W = step(M, A, W)
        A = step(M.T, W.T, A.T).T
    return A @ W


@each_loss
@each_solver
@each_form
@pytest.mark.parametrize("init", ["svd", "random", "separable"])
def test_every_start_ends_near_the_least_error_and_reports_its_own(loss, solver, form, init):
    M = counts()
    fit = factorize(form(M), 4, loss, init=init, solver=solver)
    assert min(fit.A.min(), fit.W.min()) >= 0
    assert fit.errors[-1] == pytest.approx(error(M, fit.A @ fit.W, loss), rel=1e-10)
    assert fit.errors[-1] < error(M, 4 * planted(), loss)  # the truth, which does not fit the noise
    assert fit.errors[-1] < 1.02 * error(M, plain_lee_seung(M, fit.A + 0.01, fit.W + 0.01, loss, 300), loss)


@each_loss
@each_form
@pytest.mark.parametrize("seed", range(3))
def test_the_fast_solver_gains_in_most_iterations_and_outruns_the_plain_one(loss, form, seed):
    rng, M = np.random.default_rng(seed), counts(m=80, n=120, r=8)
    start = rng.random((80, 8)), rng.random((8, 120))
    fits = [factorize(form(M), 8, loss, init=start, max_iter=n, tol=0) for n in range(13)]
    errors = np.array([error(M, fit.A @ fit.W, loss) for fit in fits])
    np.testing.assert_allclose(fits[-1].errors, errors, rtol=1e-4)
    assert np.sum(np.diff(errors) < -1e-6) >= 9 and np.diff(errors).max() < 1e-6
    assert errors[-1] < error(M, plain_lee_seung(M, *start, loss, 36), loss)


@each_loss
def test_every_recorded_error_is_one_that_was_reached(loss):
    M = counts()
    fit = factorize(M, 6, loss, init="random")
    for n in (0, 1, 7):
        early = factorize(M, 6, loss, init="random", max_iter=n)
        assert (len(early.errors), early.converged) == (n + 1, False)
        assert fit.errors[n] == pytest.approx(error(M, early.A @ early.W, loss), rel=1e-5)
    assert fit.converged


@each_loss
@each_form
def test_the_loss_is_as_low_as_scikit_learns(loss, form):
    M = counts(m=150, n=300, r=8)
    peer = NMF(
        8, random_state=0, **({"beta_loss": "kullback-leibler", "solver": "mu"} if loss == "kl" else {})
    )
    with warnings.catch_warnings(action="ignore"):
        fitted = peer.fit_transform(M) @ peer.components_
    assert factorize(form(M), 8, loss).errors[-1] <= 1.001 * error(M, fitted, loss)


@each_loss
@each_form
def test_the_multiplicative_solver_is_lee_and_seungs(loss, form):
    rng, M = np.random.default_rng(0), counts() + 1
    start = rng.random((40, 3)), rng.random((3, 70))
    fit = factorize(form(M), 3, loss, init=start, solver="multiplicative", max_iter=12)
    products = [plain_lee_seung(M, *start, loss, n) for n in range(13)]
    np.testing.assert_allclose(fit.A @ fit.W, products[-1], atol=1e-12)
    np.testing.assert_allclose(fit.errors, [error(M, product, loss) for product in products])
    assert np.diff(fit.errors).max() < 0


@each_loss
@pytest.mark.parametrize(("r", "block"), [(10, (4, 5)), (30, (3, 2)), (7, (6, 6))])
def test_equal_blocks_are_found_from_every_seed(loss, r, block):
    M = np.kron(np.eye(r), np.ones(block))
    for seed in range(10):
        fit = factorize(M, r, loss, seed=seed)
        np.testing.assert_allclose(fit.A @ fit.W, M, atol=1e-6)


@each_loss
def test_more_terms_than_the_ordinary_rank_are_all_put_to_use(loss):
    M = np.array([[1, 1, 0, 0], [0, 1, 1, 0], [0, 0, 1, 1], [1, 0, 0, 1]])  # rank 3, nonnegative rank 4
    M = np.kron(M, np.ones((3, 3)))
    assert np.median([factorize(M, 4, loss, seed=seed).errors[-1] for seed in range(5)]) < 1e-6


@each_loss
@each_solver
@each_form
def test_hidden_entries_have_no_effect_and_are_predicted(loss, solver, form):
    M = planted()
    seen = np.random.default_rng(2).random(M.shape) < 0.75
    one, other = (
        factorize(form(np.where(seen, M, x)), 4, loss, form(seen), solver=solver) for x in (np.nan, -7)
    )
    np.testing.assert_array_equal(one.A @ one.W, other.A @ other.W)
    assert one.errors[-1] == pytest.approx(error(M, one.A @ one.W, loss, seen), abs=1e-12)
    assert error(M, one.A @ one.W, "frobenius", ~seen) < 0.02


@each_loss
@each_form
def test_exact_fits_are_found_and_reported_to_rounding(loss, form):
    M = planted()
    fit = factorize(form(M), 4, loss)
    assert error(M, fit.A @ fit.W, "frobenius") < 1e-6
    rounding = 1e-7 if form is sp.csr_array and loss == "frobenius" else 1e-14
    assert fit.errors[-1] == pytest.approx(error(M, fit.A @ fit.W, loss), abs=rounding)


@each_loss
@each_solver
@each_form
@pytest.mark.parametrize("scale", [1e-310, 1e-300, 1e300, 5e306])
def test_extreme_scales_and_empty_lines(loss, solver, form, scale):
    M = counts()
    M[3], M[:, 5] = 0, 0
    usual, fit = (factorize(form(M * s), 4, loss, solver=solver) for s in (1, scale))
    assert not fit.A[3].any() and not fit.W[:, 5].any()
    fitted = (fit.A / scale**0.5) @ (fit.W / scale**0.5)
    assert fit.errors[-1] == pytest.approx(error(M, fitted, loss))
    assert fit.errors[-1] == pytest.approx(usual.errors[-1], rel=1e-3)


@pytest.mark.parametrize(("solver", "share"), [("fast", 0.5), ("fast", 1), ("multiplicative", 1)])
def test_the_plateau_near_rank_one_is_not_taken_for_convergence(solver, share):
    rng = np.random.default_rng(0)
    M, seen = rng.random((200, 20)) @ rng.random((20, 150)), rng.random((200, 150)) < share
    rank_one, fit = (factorize(M, r, "kl", seen, solver=solver) for r in (1, 20))
    assert fit.errors[-1] < 0.3 * rank_one.errors[-1]


@each_loss
def test_a_full_set_of_terms_fits_exactly(loss):
    for M in (np.eye(8), counts(m=5, n=9), counts(m=9, n=5)):
        fit = factorize(M, min(M.shape), loss)
        np.testing.assert_allclose(fit.A @ fit.W, M, atol=1e-9)


@each_loss
def test_a_faint_row_is_fitted_as_well_as_the_others(loss):
    M = planted()
    M[0] = 1e-60 * M[1:].sum(axis=0)
    fit = factorize(M, 4, loss)
    assert error(M[0], fit.A[0] @ fit.W, "frobenius") < 1e-4


@each_loss
@each_solver
@pytest.mark.filterwarnings("error::RuntimeWarning")
@given(
    M=arrays(
        float, array_shapes(min_dims=2, max_dims=2), elements=st.sampled_from([0, 1e-300, 1e-7, 1, 3, 1e300])
    ),
    data=st.data(),
)
def test_degenerate_matrices_get_finite_factors(loss, solver, M, data):
    r, mask = (
        data.draw(st.integers(1, min(M.shape))),
        data.draw(st.none() | arrays(bool, M.shape).filter(np.any)),
    )
    fit = factorize(M, r, loss, mask, solver=solver, max_iter=30)
    assert all(np.isfinite(X).all() and X.min() >= 0 for X in (fit.A, fit.W, fit.errors))
    assert (fit.held_out_error is None) == (mask is None or mask.all())
    assert fit.held_out_error is None or fit.held_out_error >= 0


@each_loss
@each_form
def test_threads_change_nothing_and_the_input_is_kept(loss, form, monkeypatch):
    M = counts(m=500, n=700, r=20)
    given_M, fits = form(M), []
    for n_threads in (1, 2):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", n_threads)
        fits.append(factorize(given_M, 20, loss, max_iter=5))
    np.testing.assert_array_equal(fits[0].W, fits[1].W)
    np.testing.assert_array_equal(sp.csr_array(given_M).toarray(), M)


@each_loss
@each_solver
def test_the_product_is_never_formed_for_sparse_input(loss, solver):
    M = sp.random_array((20_000, 20_000), density=1e-4, rng=0)
    factorize(M, 2, loss, solver=solver, max_iter=1)
    tracemalloc.start()
    factorize(M, 2, loss, solver=solver, max_iter=3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6  # A W would take 3.2 GB


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"M": [[1, -2], [3, 4]]}, ">= 0"),
        ({"M": [[1, np.nan], [3, 4]]}, "NaN"),
        ({"M": [1, 2]}, "matrix"),
        ({"M": [[1j]]}, "real"),
        ({"r": 3}, r"1\.\.2"),
        ({"r": 1.5}, "whole number"),
        ({"loss": "l1"}, "loss"),
        ({"solver": "cd"}, "solver"),
        ({"init": "best"}, "init"),
        ({"init": (np.ones((2, 2)), np.ones((2, 2)))}, "shapes"),
        ({"mask": np.ones((3, 2))}, "shape of M"),
        ({"mask": np.full((2, 2), 0.5)}, "mask must be 1"),
        ({"mask": np.zeros((2, 2))}, "no observed"),
        ({"M": [[1, np.nan], [3, 4]], "mask": [[1, 1], [1, 0]]}, "NaN"),
        ({"mask": [[1, 1], [1, 0]], "init": "separable"}, "no mask"),
        ({"tol": -1}, "tol"),
    ],
)
def test_bad_arguments(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        factorize(**{"M": np.eye(2), "r": 1, **arguments})


@pytest.mark.parametrize("seed", range(3))
def test_an_early_plateau_is_not_taken_for_convergence(seed):
    M = load_digits().data
    peer = NMF(5, random_state=0, max_iter=1000).fit(M).reconstruction_err_
    assert factorize(M, 5, seed=seed).errors[-1] * np.linalg.norm(M) < 1.0005 * peer
