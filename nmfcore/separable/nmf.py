"""`separable_nmf`: choose anchors by any method, then fit the other rows to them."""

import warnings
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from .._engine.arrays import Floats, Indices
from .._engine.memory import require
from .cone import cone_fit, cone_residuals, is_clear_cut
from .descendants import precondition, smoothed_spa, snpa, xray
from .exchange import denoise, exchange
from .greedy import farthest_points, squared_lengths
from .loners import COPY_RADIUS, find_robust_loners, ignored_radius, loners_beyond, one_per_group
from .rows import as_matrix, normalize_rows
from .self_dictionary import self_dictionary
from .simplex import l1_weights

METHODS = (
    *("auto", "spa", "snpa", "xray", "preconditioned_spa", "smoothed_spa"),
    *("hottopixx", "gillis_luce", "loners", "robust_loners"),
)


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

    "auto" is exact on separable data. On noisy data it exchanges SPA's anchors for rows that fit better, and
    denoises them, so that W is close to M[anchors] but not equal. docs/separable.md compares the `METHODS`.
    Noise may dip below zero. With `r=None`, M must be separable up to rounding, and the loners give r.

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
        anchors, weights = _by_robust_loners(normalize_rows(np.maximum(scaled, 0)), eps, alpha)
    elif method == "loners" or r is None:
        anchors = _by_loners(normalize_rows(np.maximum(scaled, 0)), r, rounding)
    if method in ("loners", "robust_loners") or (r is None and method == "auto"):
        if r not in (None, len(anchors)):
            raise ValueError(f"r is {r}, but the loners of M form {len(anchors)} groups")
        rays = np.maximum(points[anchors], 0)
    else:
        if eps is not None:
            eps, normalize = (eps, True) if normalize in (None, True) else (eps / peaks.max(), False)
        anchors, rays = _select(points, raw, totals * sizes, r or len(anchors), method, normalize, eps, p)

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


def _by_loners(points: Floats, r: int | None, rounding: float) -> Indices:
    """One row for each vertex. Noise makes a vertex of almost every row, which a sample already shows."""
    radius, (m, n) = COPY_RADIUS * rounding, points.shape
    for sample in [points[:: m // 1000], points] if m >= 4000 else [points]:
        anchors = one_per_group(sample, loners_beyond(sample, radius, rounding), 2 * radius)
        if noisy := len(anchors) > max(len(sample) / 2, min(n, len(sample) - 1), 20, r or 0):
            break
    few = np.sort(farthest_points(points, 256, tol=1e-5))  # numbers saved to six digits are exact enough
    if len(anchors) > min(2 * len(few), m - 1) >= len(few) and is_clear_cut(points, few, margin=1000):
        return few
    if noisy:
        raise ValueError(
            f"M does not look exactly separable: {len(anchors)} of {len(sample)} rows tested are loners. "
            "For noisy data, give r and use the default method"
        )
    if np.abs(cone_residuals(points, points[anchors], polish=True)).sum(axis=1).max() > 100 * radius:
        raise ValueError("the loners of M do not explain its other rows: its vertices are too flat to tell")
    if r is None and len(anchors) == m > 1:
        warnings.warn("every row of M is its own anchor; if M is noisy, give r", stacklevel=3)
    return anchors


def _by_robust_loners(points: Floats, eps: float, alpha: float) -> tuple[Indices, Floats]:
    """Rohban's recovery: a row from each group of robust loners, and the ℓ1-nearest mixtures of those."""
    d = max(ignored_radius(eps, alpha), 1e-7) if alpha > 0 else np.inf
    anchors = one_per_group(points, find_robust_loners(points, eps, alpha), 2 * (d + eps))
    if len(anchors) == 0:
        raise ValueError(f"M has no robust loners at eps={eps:.3g}, alpha={alpha:.3g}")
    weights = l1_weights(points, points[anchors])
    if (worst := np.abs(points - weights @ points[anchors]).sum(axis=1).max()) > d + 2 * eps:
        raise ValueError(
            f"a row is {worst:.3g} from the robust loners' hull, past the bound {d + 2 * eps:.3g}: "
            "eps is too large for the guarantee, or eps and alpha do not describe M"
        )
    return anchors, weights


def _select(
    points: Floats, raw: Floats, norms: Floats, r: int,
    method: str, normalize: bool | None, eps: float | None, p: int | None,
) -> tuple[Indices, Floats]:  # fmt: skip
    """Sorted anchors, and the rows of W, each on the scale of its anchor in `points` = raw / norms."""
    views = [points, raw] if normalize is None else [points] if normalize else [raw]
    judged = points if normalize else raw
    options, most = [], 0
    for view in views:
        anchors = _choose(view, r, method, eps)
        clear = is_clear_cut(points, anchors)
        rays, most = points[anchors], max(most, len(anchors))
        if method == "smoothed_spa" and (p or not clear):
            anchors, vertices = smoothed_spa(view, r, p or max(1, len(view) // (20 * r)))
            rays, clear = vertices if view is points else vertices / (norms[anchors] + 1e-300), False
        if len(anchors) == r:
            options.append((anchors, rays))
        if clear:
            options = options[-1:] if len(anchors) == r else []
            break
    if not options:
        hint = "" if method in ("auto", "snpa", "xray") else "; if W lacks full rank, use the default method"
        raise ValueError(f"r is {r}, but method {method!r} finds only {most} anchors in M{hint}")

    def loss(option: tuple[Indices, Floats]) -> float:
        return float(cone_fit(judged, option[1])[1].sum())

    if method == "auto" and not clear:
        starts = options if r <= 12 else [min(options, key=loss)]
        options += [(better := exchange(judged, start), points[better]) for start, _ in starts]
        anchors, rays = min(options, key=loss)
        options = [(anchors, np.maximum(rays, 0)), (anchors, np.maximum(denoise(judged, rays), 0))]
    anchors, rays = min(options, key=loss) if len(options) > 1 else options[0]
    return np.sort(anchors), np.maximum(rays[np.argsort(anchors)], 0)


def _choose(points: Floats, r: int, method: str, eps: float | None) -> Indices:
    if method == "snpa":
        return snpa(points, r)
    if method == "xray":
        return xray(points, r)
    if method in ("hottopixx", "gillis_luce"):
        return self_dictionary(points, r, eps, fix_trace=method == "hottopixx")
    anchors = farthest_points(precondition(points, r) if method == "preconditioned_spa" else points, r)
    return snpa(points, r) if method == "auto" and len(anchors) < r else anchors
