"""The kinds of array that pass between modules, and the checks that every user's matrix goes through."""

from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp
from numpy.typing import NDArray

from .memory import require

Array = NDArray[Any]
Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]


def real_matrix(M: Any, name: str, *, bytes_per_entry: int) -> Any:
    """M as a nonempty NumPy or SciPy matrix of real numbers. A masked or missing entry becomes NaN.

    `bytes_per_entry` is the memory that the caller will need for each entry that M stores.
    """
    if hasattr(M, "to_scipy_sparse"):  # the `sparse` package, which Dask arrays often hold
        M = M.to_scipy_sparse()
    hidden = np.ma.getmask(M) if np.ma.isMaskedArray(M) else np.False_
    M = M if sp.issparse(M) else np.asarray(M)
    if M.ndim != 2 or 0 in M.shape:
        raise ValueError(f"{name} must be a nonempty matrix; got shape {M.shape}")
    if M.dtype.kind not in "biufO":
        kind = {"c": "complex numbers", "U": "text", "S": "text"}.get(M.dtype.kind, M.dtype)
        raise ValueError(f"{name} must hold real numbers; got {kind}")
    m, n = map(int, M.shape)
    n_bytes = bytes_per_entry * M.nnz + 24 * (m + n) if sp.issparse(M) else bytes_per_entry * m * n
    require(n_bytes, f"{name} of {m:,} x {n:,}")
    if hidden.any():
        M = np.where(hidden, np.nan, M)
    if M.dtype.kind == "O":
        try:
            M = np.where(pd.isna(M), np.nan, M).astype(float)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{name} must hold real numbers; {error}") from error
    return M


def check_entries(values: Array, name: str, *, signed: bool = False) -> float:
    """Refuse entries that are missing, infinite or, unless `signed`, negative. Returns the largest, or 0."""
    least, most = values.min(initial=0), values.max(initial=0)
    if not np.isfinite([least, most]).all():
        n_bad = np.sum(~np.isfinite(values))
        raise ValueError(f"{name} must be finite; {n_bad:,} entries are NaN, masked or infinite")
    if least < 0 and not signed:
        raise ValueError(  # scikit-learn's checks look for the first four words
            f"Negative values in data: {name} must be >= 0, "
            f"but {np.sum(values < 0):,} entries are negative, down to {least:g}"
        )
    return float(most)
