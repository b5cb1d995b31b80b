"""From the user's matrix to points: checks, and row normalization that cannot overflow."""

from typing import Any

import numpy as np

from .._engine.arrays import Floats
from .._engine.memory import require

MAX_ENTRIES = 2**28  # 2 GB as a dense array


def as_matrix(M: Any) -> tuple[Floats, float]:
    """M as dense float64, and the ℓ1 distance below which its normalized rows differ by rounding alone."""
    if hasattr(M, "toarray"):
        if (size := int(M.shape[0]) * int(M.shape[-1])) > MAX_ENTRIES:
            raise ValueError(
                f"M is made dense, so it may have {MAX_ENTRIES:,} entries; "
                f"shape {M.shape} would need {8e-9 * size:,.1f} GB"
            )
        M = M.toarray()
    if np.ma.is_masked(M):
        raise ValueError("M has masked entries; separable NMF needs every entry")
    M = np.asarray(M)
    if M.ndim != 2 or M.size == 0:
        raise ValueError(f"M must be a nonempty matrix with one point per row; got shape {M.shape}")
    if M.dtype.kind not in "biufO":
        raise ValueError(f"M must hold real numbers; got dtype {M.dtype}")
    require(40 * M.size, f"working on a dense matrix of {len(M):,} x {M.shape[1]:,}")
    rounding = 1e-6 if M.dtype == np.float32 else 1e-9
    M = np.ascontiguousarray(M, dtype=float)
    if bad := M.size - np.count_nonzero(np.isfinite(M)):
        raise ValueError(f"M must be finite; {bad} entries are NaN or infinite")
    return M, rounding


def require_nonnegative(M: Floats) -> None:
    if bad := np.count_nonzero(M < 0):
        raise ValueError(f"the loner tests need M >= 0; {bad} entries are negative")


def normalize_rows(M: Floats) -> Floats:
    """Each row divided by its ℓ1 norm. Zero rows stay zero."""
    peaks = np.abs(M).max(axis=1, keepdims=True)
    points = M / np.where(peaks > 0, peaks, 1)  # a row's sum could overflow; this one's cannot
    points /= np.maximum(np.abs(points).sum(axis=1, keepdims=True), 1)
    return points
