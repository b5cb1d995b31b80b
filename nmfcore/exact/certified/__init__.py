"""Bounds on the nonnegative rank: a proof from below, and factors from above."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import inf, prod
from time import monotonic
from typing import Any

import numpy as np

from ..rational import exact
from .core import Core, Finding, Proof, trivial
from .geometry import facet_bound, nested_polygons, segment
from .rectangles import cover_bounds, fooling_set
from .search import factorizations
from .workers import race

MAX_ENTRIES = 10**6
FLOAT_TOLERANCE = 1e-9


@dataclass(frozen=True, eq=False)
class RankBounds:
    """lower <= rank+(M) <= upper, where `reason` proves the first and M = A W the second."""

    lower: int
    upper: int
    reason: str
    A: np.ndarray = field(repr=False)  # (m, upper); integers and Fractions if exact, or else floats
    W: np.ndarray = field(repr=False)  # (upper, n)
    exact: bool
    tolerance: float  # 0 if exact

    def __str__(self) -> str:
        value = (
            f"rank+ = {self.upper}" if self.lower == self.upper else f"{self.lower} <= rank+ <= {self.upper}"
        )
        checked = "verified exactly" if self.exact else f"verified to a tolerance of {self.tolerance:.2g}"
        return (
            f"{value}\nat least {self.lower}: {self.reason}\n"
            f"at most {self.upper}: nonnegative factors of inner dimension {self.upper}, {checked}"
        )


def nonnegative_rank(
    M: Any, time_limit: float = 60, *, tolerance: float | None = None, seed: int = 0
) -> RankBounds:
    """Bound the least r with M = A W for nonnegative A (m, r) and W (r, n).

    Returns when the bounds meet, or after `time_limit` seconds with the best ones so far.

    Integers, Fractions and text such as "1/3" are exact: the factors are rational and A W equals M.
    Floats, or any input with a `tolerance`, are known only to within it (by default 1e-9, or 100 roundings
    of a shorter float), once rows and columns are rescaled so that their positive entries average 1. Then
    A W is that close to M, and `lower` allows for errors of that size. M has at most MAX_ENTRIES entries.
    """
    if not 0 < time_limit < inf:
        raise ValueError(f"time_limit must be a positive, finite number of seconds; got {time_limit}")
    if tolerance is not None and not 1e-10 <= tolerance <= 0.1:
        raise ValueError(f"tolerance must be between 1e-10 and 0.1; got {tolerance}")
    deadline = monotonic() + time_limit
    M, tolerance = _checked(M, tolerance)
    np.random.SeedSequence(seed)  # refuse a bad seed here, not in a worker

    A, W = trivial(M)
    reason = "M has a positive entry" if len(W) else "M is zero"
    best = RankBounds(min(1, len(W)), len(W), reason, A, W, not tolerance, tolerance)

    # Starting a process takes longer than the quick stage does on a small matrix.
    small = max(M.shape) <= 32 and (
        tolerance or all(x.numerator < 2**64 and x.denominator <= 100 for x in M.flat)
    )
    if best.lower < best.upper:
        quick = (
            _quick(M, tolerance) if small and time_limit >= 1 else race([_quick], (M, tolerance), deadline)
        )
        best = _tighten(best, quick)
    if best.lower < best.upper:
        task = M, tolerance, best.lower, best.upper, seed
        best = _tighten(best, race([_prove, _search], task, deadline))
    return best


def _tighten(best: RankBounds, findings: Any) -> RankBounds:
    with closing(findings):
        for found in findings:
            if isinstance(found, Proof):
                best = (
                    replace(best, lower=found.bound, reason=found.reason)
                    if found.bound > best.lower
                    else best
                )
            elif len(found.W) < best.upper:
                best = replace(best, upper=len(found.W), A=found.A, W=found.W)
            if best.lower > best.upper:
                raise ArithmeticError(f"the bounds contradict each other, which is a bug:\n{best}")
            if best.lower == best.upper:
                break
    return best


def _quick(M: np.ndarray, tolerance: float) -> Iterator[Finding]:
    """Everything that takes polynomial time."""
    core = Core(M, tolerance)
    yield Proof(core.rank, f"the ordinary rank is {core.rank}")
    if min(core.M.shape) < min(M.shape):
        yield from core.verified(*trivial(core.M))
    if core.rank <= 2:
        yield from core.verified(*segment(core))
    entries = sorted(
        (int(core.rows[i]), int(core.columns[j])) for i, j in fooling_set(core.low > 0, core.zero)
    )
    yield Proof(len(entries), f"no term can serve two of the entries {str(entries)[1:-1]} (a fooling set)")
    if core.rank == 3:
        yield from nested_polygons(core)


def _prove(M: np.ndarray, tolerance: float, lower: int, upper: int, seed: int) -> Iterator[Proof]:
    core = Core(M, tolerance)
    yield (facets := facet_bound(core))
    yield from cover_bounds(core, range(max(lower, facets.bound), upper), seed)


def _search(M: np.ndarray, tolerance: float, lower: int, upper: int, seed: int) -> Iterator[Finding]:
    yield from factorizations(Core(M, tolerance), lower, upper, np.random.default_rng(seed))


def _checked(M: Any, tolerance: float | None) -> tuple[np.ndarray, float]:
    """M as floats with their tolerance, or as Python integers and Fractions with tolerance 0."""
    if np.ma.is_masked(M):
        raise ValueError("M must have no missing entries; some are masked")
    M = M if hasattr(M, "shape") else np.array(M, dtype=object)
    if len(M.shape) != 2 or not 0 < prod(M.shape) <= MAX_ENTRIES:
        raise ValueError(f"M must be a matrix with 1 to {MAX_ENTRIES:,} entries; got shape {tuple(M.shape)}")
    M = np.asarray(M.toarray() if hasattr(M, "toarray") else M)
    kinds = set(map(type, M.flat)) if M.dtype == object else {M.dtype.type}
    floats = [float(np.finfo(kind).eps) for kind in kinds if kind is float or issubclass(kind, np.floating)]
    if M.dtype.kind in "biu":
        M = (M * 1).astype(object)
    elif M.dtype.kind != "f" and not kinds <= {int, float, Fraction}:
        M = exact(M)
    if floats or tolerance:
        try:
            M, tolerance = (
                M.astype(float),
                tolerance or max([FLOAT_TOLERANCE, *(100 * eps for eps in floats)]),
            )
        except OverflowError:
            raise ValueError("M must be finite; an entry is too large for a float") from None
        if n_bad := np.sum(~np.isfinite(M)):
            raise ValueError(f"M must be finite; {n_bad} of its entries are NaN or infinite")
    if n_negative := np.sum(M < 0) if tolerance else sum(x.numerator < 0 for x in M.flat):
        raise ValueError(
            f"M must be nonnegative; {n_negative} of its entries are negative, down to {M.min()}"
        )
    return M, tolerance or 0.0
