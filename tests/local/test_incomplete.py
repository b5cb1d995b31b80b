"""The solvers on a matrix with missing cells, against the penalized loss written out cell by cell."""

from itertools import islice

import numpy as np
import pytest
import scipy.sparse as sp
from scipy.special import kl_div

from nmfcore.local.frobenius import extrapolated_hals
from nmfcore.local.incomplete import Incomplete
from nmfcore.local.multiplicative import extrapolated_kl, lee_seung

PULL = 0.2
pytestmark = [
    pytest.mark.parametrize("loss", ["frobenius", "kl"]),
    pytest.mark.parametrize("lists_missing", [False, True]),
]


def case(loss, lists_missing, r=3):
    """A problem, a start, and its loss and its penalty as plain functions of (A^T, W)."""
    rng = np.random.default_rng(0)
    seen = rng.random((25, 30)) < 0.6
    seen[0], seen[:, 1] = False, True
    M = rng.poisson(3 * rng.random((25, 3)) @ rng.random((3, 30))) * seen * 1.0
    u, v = 1 + rng.random(25), 1 + rng.random(30)
    listed = sp.csc_array(seen != lists_missing, dtype=float)
    problem = Incomplete(M if lists_missing else sp.csc_array(M), loss, listed, lists_missing)
    problem.pull_towards((u, v), PULL)
    distance = kl_div if loss == "kl" else lambda x, y: (x - y) ** 2

    def penalty(B, W):
        by_term = loss == "kl" and not lists_missing
        terms = [np.outer(b, w) for b, w in zip(B, W, strict=True)] if by_term else [B.T @ W]
        return PULL * sum(distance(np.outer(u, v) / len(terms), term)[~seen].sum() for term in terms)

    start = 0.1 + rng.random((r, 25)), 0.1 + rng.random((r, 30))
    return problem, start, lambda B, W: distance(M, B.T @ W)[seen].sum(), penalty


def test_the_loss_and_the_penalty(loss, lists_missing):
    problem, start, observed, penalty = case(loss, lists_missing)
    assert problem.measure(*start) == pytest.approx(observed(*start))
    assert problem.penalty(*start) == pytest.approx(penalty(*start))


@pytest.mark.parametrize(("real", "r"), [(np.float64, 3), (np.float32, 3), (np.float32, 18)])
def test_the_fast_solver_lowers_their_sum(loss, lists_missing, real, r):
    problem, start, observed, penalty = case(loss, lists_missing, r)
    solver = extrapolated_kl if loss == "kl" else extrapolated_hals
    steps = list(islice(solver(problem, *(X.astype(real) for X in start)), 12))
    values = [observed(B, W) + penalty(B, W) for _, B, W in steps]
    np.testing.assert_allclose([step[0] for step in steps], values, rtol=1e-4)
    assert np.sum(np.diff(values) < 0) >= 8


@pytest.mark.parametrize("fast", [False, True])
def test_the_solvers_end_where_no_entry_can_lower_it(loss, lists_missing, fast):
    problem, start, observed, penalty = case(loss, lists_missing)
    solver = lee_seung if not fast else extrapolated_kl if loss == "kl" else extrapolated_hals
    value, B, W = next(islice(solver(problem, *start), 500 if fast else 4000, None))
    assert value == pytest.approx(observed(B, W) + penalty(B, W))
    for X in B, W:
        for entry in np.ndindex(X.shape):
            before = X[entry]
            for factor in 0.95, 1.05:
                X[entry] = before * factor
                assert observed(B, W) + penalty(B, W) > value - 1e-4
            X[entry] = before
