"""Subspace iteration: multiply a few columns by a matrix until they span its leading eigenvectors."""

from collections.abc import Callable

import numpy as np

from .arrays import Array


def subspace_iteration(
    multiply: Callable[[Array], Array], start: Array, n_passes: int
) -> tuple[Array, Array]:
    """An orthonormal basis, and its image under the symmetric matrix behind `multiply`.

    It takes `n_passes` products, two or more. Directions that the matrix all but removes are dropped.
    """
    image = multiply(start)
    for _ in range(n_passes - 1):
        basis = orthonormal(image)
        image = multiply(basis)
    return basis, image


def orthonormal(columns: Array) -> Array:
    """A basis of the columns' span, in their precision and layout. Two products are much faster than QR."""
    wide = columns.astype(float, copy=False)
    values, vectors = np.linalg.eigh(wide.T @ wide)
    kept = values > 1e-12 * values.max(initial=0)
    weights = (vectors[:, kept] / np.sqrt(values[kept])).astype(columns.dtype)
    return np.matmul(columns, weights, out=np.empty_like(columns, shape=(len(columns), kept.sum())))
