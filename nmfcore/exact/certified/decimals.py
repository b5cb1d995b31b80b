"""Numbers in a file do not say whether they are exact. Their digits, and the matrix's rank, give it away."""

from decimal import Context, Decimal
from typing import NamedTuple

import numpy as np

from .core import Core, balance

_LONG = Context(prec=60)


class Rounding(NamedTuple):
    digits: int  # the most significant digits of any entry
    rank: int  # of the matrix before it was rounded
    tolerance: float  # one that covers the rounding


def saved_float_type(M: np.ndarray) -> type | None:
    """The type of float that the Fractions in M were printed from, if they have all of its digits."""
    decimals = _decimals(M)
    digits, floats = max(map(_n_digits, decimals), default=0), np.array(decimals, dtype=float)
    if digits < 8 or not np.isfinite(floats).all():
        return None
    with np.errstate(over="ignore"):
        singles = floats.astype(np.float32)
    whole, doubles = all(x.denominator == 1 for x in M.flat), _are_printed(floats, decimals)
    # A spreadsheet widens a float32, and then keeps 15 or 16 digits of it.
    widened = doubles and np.allclose(singles, floats, rtol=1e-14, atol=0)
    if (widened or _are_printed(singles, decimals)) and (not whole or _are_coarse(singles)):
        return np.float32
    return np.float64 if digits >= 15 and (not whole or (doubles and _are_coarse(floats))) else None


def hidden_rank(M: np.ndarray, known_tolerance: float) -> Rounding | None:
    """A lower rank that rounding to M's last digit may have hidden, unless chance would explain it too.

    Rounding that `known_tolerance` already covers does not count.
    """
    M = M[M.any(axis=1)][:, M.any(axis=0)]
    decimals = _decimals(M)
    if not 0 < M.size == len(decimals) or min(decimals) < 0:
        return None
    digits, last_place = max(map(_n_digits, decimals)), min(_last_place(x) for x in decimals if x)
    if last_place == 0 or (last_place > 0 and digits < 6):  # integers, unless like 1.23457e+18
        return None
    # Rounding was either to a number of places or to a number of digits.
    places = [max(last_place, x.adjusted() + 1 - digits) if x else last_place for x in decimals]
    B, u, v = balance(M)
    errors = 0.5 * np.exp(np.log(10) * np.reshape(places, M.shape) - u[:, None] - v)
    if 4 * errors.max() <= known_tolerance or not np.isfinite(errors).all():
        return None
    values = np.linalg.svd(B, compute_uv=False)
    noise = sum(np.linalg.norm(errors, axis=axis).max() for axis in (0, 1)) / np.sqrt(3)
    r, (m, n) = max(1, int(np.sum(values > 1.25 * noise + 1e-14 * values[0]))), M.shape
    # A matrix is this close to rank r by chance only if (m - r)(n - r) numbers happen to be small.
    if r == len(values) or (values[r] / values[r - 1]) ** ((m - r) * (n - r)) > 0.01 or Core(M, 0).rank <= r:
        return None
    return Rounding(digits, r, float(f"{np.clip(4 * errors.max(), 1e-9, 0.1):.1g}"))


def _decimals(M: np.ndarray) -> list[Decimal]:
    """The entries that have a finite decimal expansion, such as 0.125 but not 1/3."""
    finite = (x for x in M.flat if pow(10, x.denominator.bit_length(), x.denominator) == 0)
    return [_LONG.divide(x.numerator, x.denominator).normalize(_LONG) for x in finite]


def _n_digits(x: Decimal) -> int:
    return len(x.as_tuple().digits)


def _last_place(x: Decimal) -> int:
    return int(x.as_tuple().exponent)


def _are_printed(floats: np.ndarray, decimals: list[Decimal]) -> bool:
    """Whether each decimal is its float, to as many digits as the decimal has."""
    pairs = zip(floats.tolist(), decimals, strict=True)
    return all(2 * abs(Decimal(y) - x) <= Decimal(1).scaleb(_last_place(x)) for y, x in pairs)


def _are_coarse(floats: np.ndarray) -> bool:
    """Whether many are whole only because their bits ran out, as exact integers would not be by chance."""
    steps = np.spacing(floats := np.unique(floats))
    return bool(np.sum((steps > 1) & (floats % (256 * steps) > 0)) >= 8)
