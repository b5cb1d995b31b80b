"""Fits with missing cells, judged on the cells that were hidden from them."""

import os
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse as sp
from scipy.special import kl_div

from nmfcore import factorize

DATA = Path(os.environ.get("NMFCORE_SHARED", Path(__file__).parents[3] / "shared"), "data")
each_loss = pytest.mark.parametrize("loss", ["frobenius", "kl"])
each_share = pytest.mark.parametrize("hidden", [0.05, 0.5, 0.85, 0.97])


def error(M, fitted, loss):
    return (
        kl_div(M, fitted).sum() / M.sum() if loss == "kl" else np.linalg.norm(M - fitted) / np.linalg.norm(M)
    )


def judged(M, r, loss, seen):
    """The errors in the hidden cells of the fit and of the row means, and the error that it announced."""
    fit = factorize(np.where(seen, M, np.nan), r, loss, seen)
    means = ((M * seen).sum(axis=1) + M[seen].mean()) / (seen.sum(axis=1) + 1)  # never zero, never undefined
    predictions = fit.A @ fit.W, np.broadcast_to(means[:, None], M.shape)
    return *(error(M[~seen], X[~seen], loss) for X in predictions), fit.held_out_error


def noisy_product(rng, m=1000, n=200):
    return np.maximum(0, rng.random((m, 3)) @ rng.random((3, n)) + rng.normal(0, 0.05, (m, n)))


@pytest.mark.parametrize("seed", range(3))
def test_three_cells_in_a_hundred_are_enough(seed):
    rng = np.random.default_rng(seed)
    M = noisy_product(rng)
    ours, _, announced = judged(M, 3, "frobenius", rng.random(M.shape) < 0.03)
    assert ours < 0.15 and 0.9 * ours < announced < 1.6 * ours


HEAVY_TAILED = {
    "lognormal": lambda rng: rng.lognormal(0, 2, (52, 189)),
    "Pareto": lambda rng: rng.pareto(1.2, (52, 189)),
    "product": lambda rng: (
        rng.lognormal(0, 1.5, (52, 3)) @ rng.lognormal(0, 1.5, (3, 189)) * rng.lognormal(0, 0.7, (52, 189))
    ),
}


@each_loss
@each_share
@pytest.mark.parametrize("kind", HEAVY_TAILED)
def test_heavy_tails_are_predicted_about_as_well_as_by_row_means(kind, hidden, loss):
    results = []
    for rng in map(np.random.default_rng, range(5)):
        M = HEAVY_TAILED[kind](rng)
        results.append(judged(M / M.max(), 2, loss, rng.random(M.shape) > hidden))
    ours, by_means, announced = np.transpose(results)
    assert np.max(ours / by_means) < 1.6 and np.median(ours / by_means) < 1.2
    assert 0.5 < np.median(announced / ours) < 1.5  # a few cells make up most of either error
    if (kind, loss) == ("product", "kl") and hidden < 0.9:
        assert np.max(ours / by_means) < 0.75


@cache
def real_matrix(name):
    if not DATA.exists():
        pytest.skip(f"{DATA} is absent")
    if name in ("nyt", "wikipedia"):
        counts = sp.load_npz(DATA / name / "counts.npz")[:200].toarray().astype(float)
        return counts[:, np.argsort(-counts.sum(axis=0), kind="stable")[:300]]
    M = scipy.io.loadmat(DATA / f"matrices/{name}.mat")["X"].clip(0).astype(float)
    return M[:, :: M.shape[1] // 200]


@each_loss
@each_share
@pytest.mark.parametrize(
    ("name", "r", "gain"),
    [("CBCL", 6, 0.6), ("Moffet", 3, 0.1), ("Swimmer", 8, 0.9), ("nyt", 5, 1), ("wikipedia", 5, 1.05)],
)
def test_real_matrices(name, r, gain, hidden, loss):
    M = real_matrix(name)
    for rng in map(np.random.default_rng, range(2)):
        ours, by_means, announced = judged(M, r, loss, rng.random(M.shape) > hidden)
        assert ours < (gain if hidden <= 0.5 else 1.2) * by_means
        assert 0.6 * ours < announced < 2.5 * ours


@each_loss
@pytest.mark.parametrize("hidden", [0.05, 0.5, 0.8])
def test_an_exact_product_is_completed(hidden, loss):
    for rng in map(np.random.default_rng, range(2)):
        M = rng.random((120, 3)) ** 3 @ rng.random((3, 130)) ** 3
        ours, _, announced = judged(M, 3, loss, rng.random(M.shape) > hidden)
        assert max(ours, announced) < 1e-4


@each_loss
def test_the_announced_error_allows_for_thinly_observed_rows(loss):
    for rng in map(np.random.default_rng, range(2)):
        M = noisy_product(rng)
        seen = rng.random(M.shape) < np.where(rng.random((1000, 1)) < 0.5, 0.02, 0.9)
        ours, by_means, announced = judged(M, 3, loss, seen)
        assert ours < 0.5 * by_means and 0.6 * ours < announced < 1.6 * ours


@each_loss
@pytest.mark.parametrize("hidden", [0, 0.7])
def test_a_wholly_hidden_row_is_an_average_row(hidden, loss):
    rng = np.random.default_rng(0)
    M = noisy_product(rng, 100, 60)
    seen = rng.random(M.shape) >= hidden
    seen[7] = False
    fit = factorize(M, 3, loss, seen)
    assert error(M.mean(axis=0), fit.A[7] @ fit.W, "frobenius") < 0.15


@each_loss
def test_one_gap_leaves_the_fit_as_good_as_with_none(loss):
    M = np.random.default_rng(0).poisson(3, (40, 60))
    fit = factorize(M, 8, loss, np.arange(M.size).reshape(M.shape) != 100)
    assert fit.errors[-1] == pytest.approx(factorize(M, 8, loss).errors[-1], rel=0.03)


@each_loss
def test_the_only_positive_cell_is_fitted_even_when_it_is_held_out(loss):
    M, seen = np.diag([5.0, 0, 0]), np.arange(9).reshape(3, 3) != 8
    for seed in range(20):
        fit = factorize(M, 1, loss, seen, seed)
        assert fit.A[0] @ fit.W[:, 0] == pytest.approx(5, rel=0.2)


@each_loss
def test_scale_changes_nothing(loss):
    rng = np.random.default_rng(0)
    M, seen = noisy_product(rng, 60, 50), rng.random((60, 50)) < 0.7
    start = rng.random((60, 3)), rng.random((3, 50))
    usual, large = (factorize(M * s**2, 3, loss, seen, init=[X * s for X in start]) for s in (1, 2.0**100))
    np.testing.assert_allclose(large.A @ large.W / 2.0**200, usual.A @ usual.W, rtol=1e-3)
    assert large.held_out_error == pytest.approx(usual.held_out_error, rel=1e-3)


@each_loss
def test_missing_cells_are_never_visited_where_they_are_the_many(loss):
    rng, n = np.random.default_rng(0), 40_000  # M would take 13 GB
    seen = sp.random_array((n, n), density=1e-6, rng=rng) > 0
    fit = factorize(2.0 * seen, 1, loss, seen, max_iter=3)
    np.testing.assert_allclose(fit.A[:50] @ fit.W[:, :50], 2, rtol=1e-3)


@pytest.mark.parametrize("form", [np.array, sp.csr_array])
def test_a_masked_array_and_a_mask_both_hide(form):
    truth = np.outer([1.0, 2, 3, 4], [1, 2, 4, 8, 3])
    M = np.ma.array(truth, copy=True)
    M[0, 1] = M[2, 3] = 1000
    M[0, 1] = np.ma.masked
    fit = factorize(M, 1, mask=form(np.arange(20).reshape(4, 5) != 13))
    np.testing.assert_allclose(fit.A @ fit.W, truth, rtol=1e-4)


@pytest.mark.parametrize("dtype", ["Int64", "Float64", object])
def test_pandas_missing_values_under_a_mask(dtype):
    table = pd.DataFrame([[1, 2, 3], [2, pd.NA, 6], [3, 6, 9], [4, 8, 12]], dtype=dtype)
    fit = factorize(table, 1, mask=table.notna())
    assert fit.A[1] @ fit.W[:, 1] == pytest.approx(4, rel=1e-4)
    with pytest.raises(ValueError, match="NaN"):
        factorize(table, 1)
