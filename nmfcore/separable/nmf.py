"""`separable_nmf`: choose anchors by any method, then fit the other rows to them."""

from dataclasses import dataclass
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np

from .._engine.arrays import Floats, Indices
from .._engine.memory import require
from .choose import Rows, Search, by_exchange, by_loners, by_robust_loners, by_search, by_smoothing
from .cone import cone_fit
from .descendants import preconditioned_spa, snpa, xray
from .greedy import farthest_points
from .rows import as_matrix, normalize_rows, squared_lengths
from .self_dictionary import self_dictionary

_SEARCHES: dict[str, Search] = {
    "spa": farthest_points,
    "snpa": snpa,
    "xray": xray,
    "preconditioned_spa": preconditioned_spa,
}
METHODS = ("auto", *_SEARCHES, "smoothed_spa", "hottopixx", "gillis_luce", "loners", "robust_loners")


@dataclass(frozen=True, eq=False)
class SeparableFactorization:
    A: Floats  # (m, r)
    W: Floats  # (r, n)
    anchors: Indices  # sorted; W[i] comes from row anchors[i] of M
    error: float  # ||M - A W||_F / ||M||_F


def separable_nmf(
    M: Any,
    r: int | None = None,
    method: str = "auto",
    *,
    normalize: bool | None = None,
    eps: float | None = None,
    alpha: float | None = None,
    p: int | None = None,
) -> SeparableFactorization:
    """M ≈ A W with A, W >= 0, where W comes from r anchor **rows** of M (for an image, pixels × bands).

    "auto" is exact on separable data. On noisy data it exchanges SPA's anchors for rows that fit better,
    passes over outliers, and denoises W, which is then close to M[anchors] but not equal. Noise may dip below
    zero. docs/separable.md compares the `METHODS`.
    With `r=None`, M must be separable up to rounding, and the loners give r.

    `normalize` says whether anchors are chosen among ℓ1-normalized rows, which exact data needs, or raw
    rows, which spares dark ones from amplified noise. The default tries both and keeps the better fit.
    `eps` bounds the ℓ1 noise of a row, normalized unless `normalize` is False. "robust_loners" needs it and
    `alpha`, the robustness of W; "hottopixx" and "gillis_luce" can use it. `p` is "smoothed_spa"'s crowd.
    """
    M, rounding = as_matrix(M)
    peaks = np.abs(M).max(axis=1, keepdims=True)
    rows = np.flatnonzero(peaks)
    _check_options(len(rows), r, method, normalize, eps, alpha, p)
    scaled, peaks = M[rows], peaks[rows]
    scaled /= peaks  # nothing below can overflow
    totals, sizes = np.abs(scaled).sum(axis=1, keepdims=True), peaks / peaks.max()
    points, raw, weights = scaled / totals, scaled * sizes, None
    if raw.min() < 0 and np.linalg.norm(np.minimum(raw, 0)) > 0.6 * np.linalg.norm(raw):
        raise ValueError("M must be nonnegative apart from noise, but much of it is below zero")

    if method == "robust_loners":
        assert eps is not None and alpha is not None
        anchors, weights = by_robust_loners(normalize_rows(np.maximum(scaled, 0)), eps, alpha)
    elif method == "loners" or r is None:
        anchors = by_loners(normalize_rows(np.maximum(scaled, 0)), r, rounding, doubt=method != "loners")
    if method in ("loners", "robust_loners") or (r is None and method == "auto"):
        if r not in (None, len(anchors)):
            raise ValueError(f"r is {r}, but the loners of M form {len(anchors)} groups")
        rays = np.maximum(points[anchors], 0)
    else:
        if eps is not None:
            eps, normalize = (eps, True) if normalize in (None, True) else (eps / peaks.max(), False)
        anchors, rays = _choose(
            Rows(points, raw, totals * sizes, normalize), r or len(anchors), method, eps, p
        )

    if weights is None:
        weights, misfits = cone_fit(points, rays, polish=True)
    else:
        misfits = squared_lengths(points - weights @ rays)
    weights, error = totals * weights, np.sqrt(misfits @ (totals * sizes)[:, 0] ** 2) / np.linalg.norm(raw)
    # Anchors keep their own scale, unless that would push A out of the floating-point range.
    units = peaks[anchors] if sizes.min() > 1e-280 else np.ones((len(anchors), 1))
    A = np.zeros((len(M), len(anchors)))
    A[rows] = weights / totals[anchors].T * (peaks / units.T)
    return SeparableFactorization(A, rays * totals[anchors] * units, rows[anchors], float(error))


def _check_options(
    m: int, r: Any, method: str, normalize: bool | None, eps: float | None, alpha: float | None, p: Any
) -> None:
    if method not in METHODS:
        raise ValueError(f"method must be one of {', '.join(METHODS)}; got {method!r}")
    if m == 0:
        raise ValueError("M is all zeros, so it has no anchors")
    for name, count in [("r", r), ("p", p)]:
        if count is not None and not (isinstance(count, Integral) and 1 <= int(count) <= m):
            raise ValueError(f"{name} must be an integer from 1 to {m}, the nonzero rows of M; got {count!r}")
    require(32 * m * int(r or 0), f"the weights of {m:,} rows on {r} anchors")
    for name, value, users in [
        ("eps", eps, ("robust_loners", "hottopixx", "gillis_luce")),
        ("alpha", alpha, ("robust_loners",)),
        ("p", p, ("smoothed_spa",)),
    ]:
        if value is not None and method not in users:
            raise ValueError(f"{name} belongs to method {' or '.join(users)}; got method={method!r}")
    if eps is not None and not 0 <= eps < np.inf:
        raise ValueError(f"eps must be finite and >= 0; got {eps}")
    if method == "robust_loners" and (eps is None or alpha is None):
        raise ValueError("method 'robust_loners' needs eps and alpha; the default method needs neither")
    if method.endswith("loners") and normalize is not None and not normalize:
        raise ValueError(f"method {method!r} always normalizes rows")


def _choose(rows: Rows, r: int, method: str, eps: float | None, p: int | None) -> tuple[Indices, Floats]:
    """r sorted anchors and their rays, by any method that is told r."""
    if method == "auto":
        anchors, rays, _ = by_exchange(rows, r)
    elif method == "smoothed_spa":
        anchors, rays, _ = by_smoothing(rows, r, p)
    elif method in _SEARCHES:
        anchors, rays, _ = by_search(rows, r, _SEARCHES[method])
    else:
        program = partial(self_dictionary, eps=eps, fix_trace=method == "hottopixx")
        anchors, rays, _ = by_search(rows, r, program)
    if len(anchors) < r:
        hint = "" if method in ("auto", "snpa", "xray") else "; if W lacks full rank, use the default method"
        raise ValueError(f"r is {r}, but method {method!r} finds only {len(anchors)} anchors in M{hint}")
    return np.sort(anchors), np.maximum(rays[np.argsort(anchors)], 0)
