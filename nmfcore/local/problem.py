"""A checked and rescaled matrix, and the two losses measured on it."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from .._engine.arrays import Array
from .._engine.memory import require
from .products import DenseSingle, Double, Products, SparseSingle, entries


class Problem:
    """M / 4^exponent, whose largest entry is near 1, so that no square overflows.

    With a mask, M is sparse and stores exactly the observed entries, zeros included.
    Pairs come in the order of the factors (B = A^T, W): first for M^T, then for M.
    """

    def __init__(self, M: Any, mask: Any, loss: str) -> None:
        if mask is None and np.ma.is_masked(M):
            mask = ~M.mask
        self.loss, self.masked = loss, mask is not None
        M = _real_matrix(M, "M")
        if self.masked:
            M = _observed_entries(M, _real_matrix(mask, "mask"))
        values = entries(M)
        largest = values.max(initial=0)
        if not np.isfinite(largest):
            raise ValueError(
                f"M has {np.sum(~np.isfinite(values))} NaN or infinite entries that no mask hides"
            )
        if values.min(initial=0) < 0:
            raise ValueError(
                f"M must be >= 0, but {np.sum(values < 0)} entries are not, down to {values.min():g}"
            )
        if not sp.issparse(M) and M.size > 10**4 and np.mean(values[::97] > 0) < 0.05:
            M = sp.csc_array(M)

        self.exponent = int(np.frexp(largest)[1]) // 2
        with np.errstate(over="ignore"):
            self.totals = _totals(M)
        self.empty = [total == 0 for total in self.totals]
        if abs(self.exponent) < 8:  # near enough, and it saves a copy
            self.exponent = 0
        else:
            M = M * 2.0**-self.exponent * 2.0**-self.exponent
            self.totals = _totals(M)
        self.M = M
        self.size = float(entries(M) @ entries(M) if loss == "frobenius" else self.totals[0].sum())
        self._products: dict[Any, list[Products]] = {}
        self.sides = (sp.csc_array(M.T) if sp.issparse(M) else M.T), M

    def suits_float32(self) -> bool:
        """No row or column is so faint that its products would underflow, and the kernels exist."""
        even = all(t[~empty].min() > 1e-9 * t.max() for t, empty in zip(self.totals, self.empty, strict=True))
        return even and not (self.masked and self.loss == "frobenius")

    def restored(self, B: Array, W: Array) -> list[Array]:
        """The factors in the scale of the original M, and exactly zero where it has an empty line."""
        lowest = 1e-150 if self.loss == "kl" else 0  # for lines that underflowed in the rescaling
        return [
            np.ldexp(np.maximum(X, lowest), self.exponent) * ~e
            for X, e in zip((B, W), self.empty, strict=True)
        ]

    def products(self, dtype: Any, *, of_mask: bool = False) -> list[Products]:
        if (dtype, of_mask) not in self._products:
            kind = Double if dtype == np.float64 else SparseSingle if sp.issparse(self.M) else DenseSingle
            self._products[dtype, of_mask] = [
                kind(sp.csc_array((np.ones(M.nnz), M.indices, M.indptr), M.shape) if of_mask else M)
                for M in self.sides
            ]
        return self._products[dtype, of_mask]

    def measure(self, B: Array, W: Array) -> float:
        """||M - A W||^2 or D(M || A W), in float64."""
        plain, values = Double(self.M), entries(self.M)
        if self.loss == "frobenius":
            if sp.issparse(self.M) and not self.masked:
                return max(0.0, self.size - 2 * np.vdot(plain.times(B), W) + np.vdot(B @ B.T, W @ W.T))
            residual = entries(plain.fitted(B, W))
            residual -= values
            return float(residual @ residual)
        return max(0.0, plain.log_sum(plain.ratios(B, W)) - self.size + self.mass(B, W))

    def exposure(self, side: int, fixed: Array) -> Array:
        """A^T times the mask. With no mask all its columns are equal, and one stands for them."""
        if self.masked:
            return self.products(fixed.dtype.type, of_mask=True)[side].times(fixed)
        return fixed.sum(axis=1, keepdims=True)

    def mass(self, B: Array, W: Array) -> float:
        """The sum of A W over the observed entries."""
        if self.masked:
            return float((self.exposure(1, B) * W).sum(dtype=float))
        return float(B.sum(axis=1, dtype=float) @ W.sum(axis=1, dtype=float))


def _totals(M: Any) -> list[Array]:
    return [M @ np.ones(M.shape[1]), np.ones(M.shape[0]) @ M]


def _real_matrix(M: Any, name: str) -> Any:
    M = M if sp.issparse(M) else np.asarray(M)
    if M.ndim != 2 or 0 in M.shape or M.dtype.kind not in "biufO":
        raise ValueError(f"{name} must be a matrix of real numbers; got shape {M.shape} and type {M.dtype}")
    m, n = map(int, M.shape)
    require(36 * M.nnz + 24 * (m + n) if sp.issparse(M) else 24 * m * n, f"fitting a matrix of {m:,} x {n:,}")
    if sp.issparse(M):
        M = sp.csc_array(M, dtype=float, copy=M.format == "csc")
        M.sum_duplicates()
        return M
    return np.asarray(M, dtype=float, order="F" if M.flags.f_contiguous else "C")


def _observed_entries(M: Any, mask: Any) -> sp.csc_array:
    if mask.shape != M.shape:
        raise ValueError(f"mask must have the shape of M, {M.shape}; got {mask.shape}")
    mask = sp.csc_array(mask)
    mask.eliminate_zeros()
    if not mask.nnz or np.any(mask.data != 1):
        raise ValueError(
            "mask must be 1 or True where M is observed, at least once, and 0 or False elsewhere"
        )
    where = mask.tocoo()
    return sp.csc_array((M[where.row, where.col], mask.indices, mask.indptr), M.shape)
