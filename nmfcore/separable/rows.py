"""From the user's matrix to points: checks, and row normalization that cannot overflow."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from .._engine.arrays import Floats, check_entries, real_matrix
from .._engine.memory import require

_BYTES_PER_ENTRY = 40  # five dense copies


def as_matrix(M: Any, *, signed: bool = True) -> tuple[Floats, float]:
    """M as dense float64, and the ℓ1 distance below which its normalized rows differ by rounding alone."""
    M = real_matrix(M, "M", bytes_per_entry=_BYTES_PER_ENTRY)
    if sp.issparse(M):
        m, n = map(int, M.shape)
        require(_BYTES_PER_ENTRY * m * n, f"M of {m:,} x {n:,}, made dense,")
        M = M.toarray()
    check_entries(M, "M", signed=signed)
    return np.ascontiguousarray(M, dtype=float), 1e-6 if M.dtype == np.float32 else 1e-9


def normalize_rows(M: Floats) -> Floats:
    """Each row divided by its ℓ1 norm. Zero rows stay zero."""
    peaks = np.abs(M).max(axis=1, keepdims=True)
    points = M / np.where(peaks > 0, peaks, 1)  # a row's sum could overflow; this one's cannot
    points /= np.maximum(np.abs(points).sum(axis=1, keepdims=True), 1)
    return points


def squared_lengths(rows: Floats) -> Floats:
    return np.einsum("ij,ij->i", rows, rows)
