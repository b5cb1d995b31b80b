from fractions import Fraction

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from nmfcore import nonnegative_rank
from nmfcore.exact import examples as ex
from nmfcore.exact.gadgets import shrunken_square


def check_factors(M, bounds):
    M, A, W = np.asarray(M), bounds.A, bounds.W
    assert A.shape == (len(M), bounds.upper)
    assert (A >= 0).all()
    assert (W >= 0).all()
    if bounds.exact:
        assert {type(x) for x in [*A.flat, *W.flat]} <= {int, Fraction}
        assert (A.dot(W) == M).all()
    else:
        M = M.astype(float)
        assert bounds.error == np.abs(A @ W - M).max() <= bounds.tolerance * M.max()


def closed(M, **options):
    bounds = nonnegative_rank(M, 600, **options)
    check_factors(M, bounds)
    assert bounds.lower == bounds.upper
    return bounds.upper


KNOWN = {
    "S4": (ex.S4, 4),
    "H6": (ex.H6, 5),
    **{f"{n}-gon": (ex.ngon(n), r) for n, r in enumerate([3, 4, 5, 5, 6, 6, 7, 7, 7, 7], start=3)},
    **{f"{n}-gon": (ex.ngon(n), r) for n, r in [(13, 8), (15, 8), (16, 8), (32, 10)]},
    **{f"LEDM{n}": (ex.ledm(n), r) for n, r in [(6, 5), (8, 6), (12, 7), (16, 8), (32, 10)]},
    "UDISJ4": (ex.udisj(4), 9),
    "UDISJ5": (ex.udisj(5), 18),
    "UDISJ6": (ex.udisj(6), 27),
    "cube": (ex.cube(), 6),
    "dodecahedron": (ex.dodecahedron(), 9),
}


@pytest.mark.parametrize("name", KNOWN)
def test_known_values_on_shuffled_and_rescaled_input(name):
    M, r = KNOWN[name]
    assert closed(ex.disguise(M, seed=5)) == r


def test_both_sides_of_the_shrunken_squares_threshold():
    # The threshold is sqrt(2) - 1 = 0.414213562373...; floats cannot tell the exact pair apart.
    assert closed(shrunken_square(Fraction("0.41421356237309504880")).matrix) == 3
    assert closed(shrunken_square(Fraction("0.41421356237309504881")).matrix) == 4
    assert closed(shrunken_square(Fraction("0.4142")).matrix.astype(float)) == 3
    assert closed(shrunken_square(Fraction("0.4143")).matrix.astype(float)) == 4


@pytest.mark.parametrize("dtype", [object, float, np.float32])
def test_a_triangle_with_no_room_to_move(dtype):
    assert closed(ex.disguise([[0, 4, 2, 2], [4, 0, 2, 2], [2, 2, 1, 3], [2, 2, 3, 1]]).astype(dtype)) == 3


@pytest.mark.parametrize("as_floats", [False, True])
def test_wild_scales_with_zero_and_repeated_lines(as_floats):
    rng = np.random.default_rng(0)
    M = np.pad(ex.H6[[0, 1, 2, 3, 4, 5, 2, 2]][:, [5, 0, 1, 2, 3, 4, 5]], 1).T
    span = 100 if as_floats else 400
    u, v = (np.array([Fraction(10) ** int(p) for p in rng.integers(-span, span, n)]) for n in M.shape)
    scaled = u[:, None] * M.astype(object) * v
    bounds = nonnegative_rank(scaled.astype(float) if as_floats else scaled)
    assert (bounds.lower, bounds.upper, bounds.exact) == (5, 5, not as_floats)
    assert np.allclose((bounds.A.dot(bounds.W) / u[:, None] / v).astype(float), M, rtol=0, atol=1e-7)


@pytest.mark.parametrize("dtype", [float, np.float32])
@pytest.mark.parametrize("seed", range(12))
def test_badly_scaled_floats_keep_their_zeros_and_state_their_error(seed, dtype):
    rng, r = np.random.default_rng(seed), [3, 2, 5, 6][seed % 4]
    A, W = (rng.random(shape) * (rng.random(shape) < 0.7) for shape in [(7, r), (r, 8)])
    M = A @ W if r <= 3 else ex.ngon(r + 1)
    M = (M * 10.0 ** rng.integers(-6, 7, (len(M), 1)) * 10.0 ** rng.integers(-6, 7, M.shape[1])).astype(dtype)
    bounds = nonnegative_rank(M)
    check_factors(M, bounds)
    assert bounds.lower == bounds.upper <= r
    assert not (bounds.A @ bounds.W)[M == 0].any()
    assert f"off by more than {bounds.error:.2g}" in str(bounds)


@pytest.mark.parametrize("scale", [2.0**-1060, 1e-305, 1e305])
def test_the_ends_of_the_floating_point_range(scale):
    assert closed(scale * ex.H6) == 5


def test_a_zero_that_balancing_would_magnify_stays_zero():
    A = np.array([[1, 0, 0], [1e-12, 1, 0], [0, 1e-12, 1], [1e-12, 2, 1], [2e-12, 3, 0]])
    M = A @ np.array([[1, 0, 0, 1, 0], [0, 1, 0, 1, 1], [0, 0, 1, 0, 2]])
    bounds = nonnegative_rank(M)
    assert bounds.upper == 3
    np.testing.assert_allclose(bounds.A @ bounds.W, M, rtol=0, atol=1e-8)
    assert not (bounds.A @ bounds.W)[M == 0].any()


def test_rounding_noise_counts_as_zero_in_floats_only():
    assert closed(ex.S4 + 1e-16 * np.eye(4)[::-1]) == 4
    assert closed(ex.ngon(6) + 1e-16) == 5
    assert closed(np.array([[1, 1], [1, 1 + 1e-13]])) == 1
    assert closed([[1, 1], [1, 1 + Fraction(1, 10**30)]]) == 2
    assert closed(np.round(ex.ngon(8), 7), tolerance=1e-5) == 6


@pytest.mark.parametrize(("shape", "r"), [((30, 30), 3), ((9, 200), 2), ((60, 80), 6), ((12, 10), 5)])
def test_planted_products_are_recovered_exactly(shape, r):
    rng = np.random.default_rng(1)
    assert closed(rng.integers(0, 10, (shape[0], r)) @ rng.integers(0, 10, (r, shape[1]))) == r


@settings(max_examples=40)
@given(st.integers(0, 10**6), st.integers(1, 3), st.booleans())
def test_products_of_up_to_three_terms_are_decided(seed, r, as_floats):
    rng = np.random.default_rng(seed)
    m, n = rng.integers(1, 12, 2)
    M = rng.integers(0, 4, (m, r)) @ rng.integers(0, 4, (r, n))
    assert closed(ex.disguise(M * 0.1 if as_floats else M, seed)) == np.linalg.matrix_rank(M)


@settings(max_examples=8)
@given(st.integers(0, 10**6), st.integers(4, 6), st.booleans())
def test_the_lower_bound_never_passes_a_planted_r(seed, r, as_floats):
    rng = np.random.default_rng(seed)
    M = rng.integers(0, 3, (8, r)) @ rng.integers(0, 3, (r, 9))
    M = ex.disguise(M * 0.1 if as_floats else M, seed)
    bounds = nonnegative_rank(M, 2)
    assert bounds.lower <= r
    check_factors(M, bounds)


@pytest.mark.parametrize(("M", "known"), [(ex.cell24(), 12), (ex.ledm(700), 20)], ids=["SAT", "large"])
def test_the_time_limit_stops_the_work_and_proves_nothing(M, known):
    bounds = nonnegative_rank(M, 0.5)
    assert bounds.lower < bounds.upper
    assert bounds.lower <= known


@pytest.mark.parametrize(
    ("M", "r"),
    [
        ([[0, 0]], 0),
        ([[2.5]], 1),
        ([["1/3", 1], [1, 3]], 1),
        (np.eye(3, dtype=bool), 3),
        (sp.eye_array(2), 2),
    ],
)
def test_kinds_of_input(M, r):
    bounds = nonnegative_rank(M)
    assert bounds.lower == bounds.upper == r


@pytest.mark.parametrize(
    ("M", "options", "message"),
    [
        ([[1, -1]], {}, "negative"),
        ([[1, -1e-17]], {}, "negative"),
        ([[1, np.nan]], {}, "finite"),
        (np.array([[np.inf]]), {}, "finite"),
        (np.empty((0, 3)), {}, "shape"),
        ([1, 2], {}, "shape"),
        ([[1, 2], [3]], {}, "shape"),
        ([[1j]], {}, "real numbers"),
        ([["one"]], {}, "real numbers"),
        (np.ma.masked_equal(ex.S4, 0), {}, "missing"),
        (sp.coo_array((10**6, 10**6)), {}, "1,000,000 entries"),
        (ex.S4, {"time_limit": 0}, "time_limit"),
        (ex.S4, {"time_limit": np.nan}, "time_limit"),
        (ex.S4, {"tolerance": 0}, "tolerance"),
    ],
)
def test_bad_input_is_named(M, options, message):
    with pytest.raises(ValueError, match=message):
        nonnegative_rank(M, **options)
