"""NumPy, SciPy, Matrix Market and MATLAB files. Nothing is unpickled, and no header is taken on trust."""

from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp

from .._engine.memory import require
from .decode import kind_of, read_text

KINDS = (".npy", ".npz", ".mtx", ".mm", ".mat")


def require_sparse(n_rows: int, n_columns: int, n_entries: int) -> None:
    """Refuse a sparse matrix too large to hold, before anything is allocated for it."""
    what = f"a matrix of {n_rows:,} x {n_columns:,} with {n_entries:,} entries"
    require(12 * n_entries + 24 * (n_rows + n_columns), what)
    if max(n_rows, n_columns) > 10**9:
        raise ValueError(f"{what} is past the limit of a billion rows or columns")


def read_array(path: Path, variable: str | None = None) -> Any:
    """The matrix in a file of one of the KINDS, as an array or a CSR array."""
    kind = kind_of(path)
    path.stat()  # a missing file is not a damaged one
    try:
        arrays = _load(path, kind)
    except Exception as error:  # a damaged file can raise nearly any type
        raise ValueError(f"not a readable {kind} file; it may be truncated or damaged ({error})") from error
    matrix = _pick(arrays, variable)
    if not sp.issparse(matrix):
        return matrix
    require_sparse(matrix.shape[0], matrix.shape[1], matrix.nnz)
    if matrix.format == "coo":  # repeated entries are added up, which a narrow type could not hold
        matrix.data = matrix.data.astype(np.promote_types(matrix.dtype, np.int32), copy=False)
    elif hasattr(matrix, "check_format"):
        matrix.check_format(full_check=True)
    return sp.csr_array(matrix)


def _load(path: Path, kind: str) -> dict[str, Any]:
    if kind in (".npy", ".npz"):
        with path.open("rb") as file:
            content = np.load(file, allow_pickle=False)
            if isinstance(content, np.ndarray):
                return {"": content}
            return {"": sp.load_npz(path)} if {"format", "shape"} <= set(content) else dict(content)
    import scipy.io

    if kind == ".mat":
        return scipy.io.loadmat(path)
    # As "real", a file of integers may write them as 1.0.
    banner, _, rest = read_text(path).strip().partition("\n")
    data = f"{banner.replace(' integer', ' real')}\n{rest}\n".encode()
    require_sparse(*scipy.io.mminfo(BytesIO(data))[:3])
    return {"": scipy.io.mmread(BytesIO(data), spmatrix=False)}


def _pick(arrays: dict[str, Any], variable: str | None) -> Any:
    found = {name: a for name, a in arrays.items() if np.ndim(a) == 2 and a.dtype.kind in "biuf"}
    if not found:
        raise ValueError("it holds no two-dimensional array of real numbers")
    if variable in found:
        return found[variable]
    # MATLAB stores numbers and vectors as matrices too.
    names = [name for name, array in found.items() if min(array.shape) > 1] or list(found)
    if variable is not None or len(names) > 1:
        raise ValueError(f"choose a matrix with --variable; it holds {', '.join(map(repr, found))}")
    return found[names[0]]
