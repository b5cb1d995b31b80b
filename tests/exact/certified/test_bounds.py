from itertools import combinations, count, islice, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pysat.solvers import Cadical195
from scipy.spatial import ConvexHull

from nmfcore.exact import examples as ex
from nmfcore.exact.certified.core import Core, balance
from nmfcore.exact.certified.folding import fold
from nmfcore.exact.certified.geometry import facet_bound, most_facets, nested_polygons
from nmfcore.exact.certified.rectangles import CoverFormula, cover_bounds, fooling_set
from nmfcore.exact.certified.search import factorizations


def core_of(M):
    return Core(M, 1e-9) if M.dtype.kind == "f" else Core(M.astype(object), 0)


def fewest_rectangles(positive):
    rectangles = {
        frozenset(product(np.flatnonzero(rows), np.flatnonzero(positive[np.array(rows)].all(axis=0))))
        for rows in product([False, True], repeat=len(positive))
    }
    return next(
        r
        for r in range(len(positive) + 1)
        if any(len(frozenset().union(*chosen)) == positive.sum() for chosen in combinations(rectangles, r))
    )


@given(st.integers(0, 10**6))
def test_the_cover_formula_and_fooling_sets_agree_with_brute_force(seed):
    positive = np.random.default_rng(seed).random((5, 6)) < 0.7
    fewest, fooling = fewest_rectangles(positive), fooling_set(positive, ~positive)
    assert len(fooling) <= fewest
    for r, pinned in product(range(1, 6), [[], fooling]):
        with Cadical195(bootstrap_with=CoverFormula(positive, ~positive, r).cover(pinned[:r])) as solver:
            assert solver.solve() == (r >= fewest)


@given(st.integers(0, 10**6), st.integers(2, 5), st.booleans())
def test_no_proof_rules_out_a_planted_factorization(seed, r, as_floats):
    rng = np.random.default_rng(seed)
    A, W = (rng.integers(1, 4, shape) * (rng.random(shape) < 0.6) for shape in [(8, r), (r, 8)])
    if as_floats:  # entries of every size, on both sides of the tolerance
        A, W = (X * 10.0 ** rng.integers(-12, 1, X.shape) for X in (A, W))
    core = core_of(A @ W)
    assert not list(cover_bounds(core, range(r, r + 1), seed))
    assert max(core.rank, facet_bound(core).bound, len(fooling_set(core.low > 0, core.zero))) <= r
    if core.rank == 3:
        assert next(nested_polygons(core)).bound <= r


@pytest.mark.parametrize(
    ("M", "sizes", "bound", "refined"),
    [
        (ex.ngon(9), range(5, 8), 7, True),
        (ex.ledm(8), range(4, 7), 6, True),
        (ex.ngon(12), range(6, 8), 7, False),
        (ex.dodecahedron(), range(8, 10), 9, False),
        (ex.cell24(), range(10, 11), 11, False),
    ],
)
def test_covers_reach_the_known_bounds_and_no_further(M, sizes, bound, refined):
    *_, proof = cover_bounds(core_of(M), sizes, 0)
    assert (proof.bound, "cross products" in proof.reason) == (bound, refined)


@pytest.mark.parametrize("r", range(4, 10))
def test_most_facets_is_what_cyclic_polytopes_have(r):
    t = np.cos(np.linspace(0, np.pi, r))
    hulls = [ConvexHull(np.polynomial.chebyshev.chebvander(t, d)[:, 1:]) for d in range(2, r)]
    assert most_facets(r) == max(len(hull.simplices) for hull in hulls)


def test_facets_bound_the_icosidodecahedron():
    assert facet_bound(core_of(ex.disguise(ex.icosidodecahedron()))).bound == 10


def test_balancing_forgets_the_scales():
    rng = np.random.default_rng(0)
    M = np.triu(rng.random((5, 7)))
    scaled = 10.0 ** rng.integers(-99, 99, (5, 1)) * M * 10.0 ** rng.integers(-99, 99, 7)
    B, u, v = balance(scaled)
    assert np.allclose(B, balance(M)[0])
    assert np.allclose(B * np.exp(u[:, None] + v), scaled, atol=0)


def test_wrong_factors_are_not_verified():
    for core in core_of(ex.S4), core_of(ex.S4 * 1.0):
        identity = np.eye(4, dtype=int)
        assert list(core.verified(core.M, identity))
        assert not list(core.verified(-core.M, -identity))
        assert not list(core.verified(core.M, identity + 1e-8))


def test_the_24_cell_has_rational_factors_with_12_terms():
    M = ex.disguise(ex.cell24())
    *_, (A, W) = islice(factorizations(core_of(M), 12, 13, np.random.default_rng(0), count()), 1)
    assert len(W) == 12
    assert min(A.min(), W.min()) >= 0
    assert (A.dot(W) == M).all()


def test_the_icosidodecahedron_has_12_terms_exactly_over_the_golden_integers():
    a, b = np.mgrid[-12:13, -12:13].reshape(2, -1)

    def golden(X):
        nearest = np.abs(X[..., None] - a - b * ex.GOLDEN).argmin(axis=-1)
        assert np.allclose(X, a[nearest] + b[nearest] * ex.GOLDEN, rtol=0, atol=1e-9)
        assert (a[nearest] + b[nearest] * ex.GOLDEN >= 0).all()
        return a[nearest], b[nearest]

    M = ex.icosidodecahedron()
    A, W = fold(M)
    (A0, A1), (W0, W1), (M0, M1) = golden(A), golden(W), golden(M)
    assert len(W) == 12
    assert (A0 @ W0 + A1 @ W1 == M0).all()  # φ² = 1 + φ
    assert (A0 @ W1 + A1 @ W0 + A1 @ W1 == M1).all()


def test_a_question_that_the_solver_gives_up_on_proves_nothing():
    core = core_of(ex.cell24())
    assert not list(cover_bounds(core, range(10, 13), 0, conflicts=1))
