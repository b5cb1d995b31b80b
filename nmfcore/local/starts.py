"""Where local search starts. Each start is a pair (A^T, W) for the rescaled M."""

from itertools import islice
from typing import Any

import numpy as np
import scipy.sparse as sp
from scipy.linalg import polar, qr

from .._engine.arrays import Array
from .._engine.subspace import orthonormal, subspace_iteration
from .._engine.threads import serial_blas
from ..separable import separable_nmf
from .frobenius import extrapolated_hals
from .incomplete import Incomplete
from .problem import Pair, Problem

_MAX_DENSE = 10**8


def start(problem: Problem, r: int, init: Any, seed: int, *, positive: bool, real: Any) -> Pair:
    """`positive` asks for the kind of start that multiplicative updates need; `real` is the precision."""
    (m, n), rng = problem.M.shape, np.random.default_rng(seed)
    if not isinstance(init, str):
        B, W = _given(problem, r, init)
    elif init == "separable":
        B, W = _separable(problem, r)
    elif init == "random":
        B, W = _scaled(problem, rng.random((r, m)), rng.random((r, n)))
    elif init != "svd":
        raise ValueError(f"init must be 'svd', 'random', 'separable' or a pair (A, W); got {init!r}")
    elif r == min(m, n) and not isinstance(problem, Incomplete):  # M = M I = I M cannot be beaten
        M = problem.M.toarray() if sp.issparse(problem.M) else problem.M
        B, W = _balanced(M.T, np.eye(n)) if r == n else _balanced(np.eye(m), M)
    elif positive:
        # Terms that begin nearly alike part slowly, and find better minima than terms that begin sharp.
        B, W = _positive_parts(*_turned(*_singular_vectors(problem, r, rng, real)))
        B, W = _scaled(problem, B + 10 * B.mean(axis=0), W + 10 * W.mean(axis=0))
    else:
        # A poor minimum mostly lacks one good term, so more than r compete for a few iterations.
        spare = min(m, n, r + int(np.ceil(1.5 * r**0.5)))
        B, W = _positive_parts(*_turned(*_singular_vectors(problem, spare, rng, real)))
        B, W = _most_useful(*next(islice(extrapolated_hals(problem, B, W), 8, None))[1:], r)
    B, W = B * ~problem.empty[0], W * ~problem.empty[1]
    if problem.loss == "kl":  # the divergence from a zero is infinite
        B, W = (np.maximum(X, 1e-15 * X.mean(axis=0) + 1e-150) for X in (B, W))
    return B, W


def _given(problem: Problem, r: int, init: Any) -> Pair:
    (m, n), (A, W) = problem.M.shape, (np.asarray(factor, dtype=float) for factor in init)
    if (A.shape, W.shape) != ((m, r), (r, n)):
        raise ValueError(f"init must have shapes {(m, r)} and {(r, n)}; got {A.shape} and {W.shape}")
    if not (
        all(np.isfinite(X).all() and X.min() >= 0 for X in (A, W)) and np.dot(A.any(axis=0), W.any(axis=1))
    ):
        raise ValueError("the factors in init must be finite and >= 0, and their product not all zero")
    B, W = _balanced(np.ldexp(A.T, -problem.exponent), np.ldexp(W, -problem.exponent))
    peak = B.max()
    return (B, W) if 1e-6 < peak < 1e6 else _scaled(problem, B / peak, W / peak)


def _separable(problem: Problem, r: int) -> Pair:
    M = problem.M
    if isinstance(problem, Incomplete) or M.shape[0] * M.shape[1] > _MAX_DENSE:
        raise ValueError(f"init='separable' needs a matrix with no mask and at most {_MAX_DENSE:,} entries")
    fit = separable_nmf(M.toarray() if sp.issparse(M) else M, r)
    return _balanced(fit.A.T, fit.W)


def _scaled(problem: Problem, B: Array, W: Array) -> Pair:
    """Both factors times the number that gives A W the mean of M."""
    scale = float(problem.mean / (B.mean(axis=1, dtype=float) @ W.mean(axis=1, dtype=float))) ** 0.5
    return B * scale, W * scale


def _balanced(B: Array, W: Array) -> Pair:
    """The same product, with both factors of each term equally large."""
    left, right = np.sqrt(B.max(axis=1, keepdims=True)), np.sqrt(W.max(axis=1, keepdims=True))
    ratio = np.divide(right, left, out=np.ones_like(left), where=(left > 0) & (right > 0))
    return np.multiply(B, ratio, order="C"), np.divide(W, ratio, order="C")


def _singular_vectors(problem: Problem, r: int, rng: np.random.Generator, real: Any) -> Pair:
    """Rows sqrt(s_k) u_k and sqrt(s_k) v_k of the leading r singular triples, by subspace iteration.

    The divergence weighs an error by 1 / M, so for it heavy rows and columns are weighted down.
    """
    products, (m, n) = problem.products(real), problem.M.shape
    power, n_rounds = (-0.25, 5) if problem.loss == "kl" else (0, 3)
    weights = [((t + 1e-9 * t.max()) ** power).astype(real) for t in map(problem.best_totals, (0, 1))]
    short = int(n < m)

    def onto(side: int, columns: Array) -> Array:
        """The weighted M or its transpose, times the columns."""
        weighted = np.multiply(columns.T, weights[1 - side], order="C")
        return (products[side].times(weighted) * weights[side]).T

    def there_and_back(columns: Array) -> Array:
        halfway = orthonormal(onto(1 - short, columns))  # without this step, faint directions are lost
        return onto(short, halfway)

    noise = rng.standard_normal((min(r + 10, m, n), min(m, n)), dtype=real).T
    _, image = subspace_iteration(there_and_back, noise, n_rounds - 1)
    basis = orthonormal(onto(1 - short, orthonormal(image)))
    wide = (image := onto(short, basis)).astype(float)
    squares, rotation = (x[..., : -r - 1 : -1] for x in np.linalg.eigh(wide.T @ wide))
    roots = np.maximum(squares, 1e-14 * squares[0])[:, None] ** 0.25
    pair = (rotation.T / roots).astype(real) @ image.T, (rotation.T * roots).astype(real) @ basis.T
    U, V = (  # where M's rank is below r, faint noise makes up the number
        np.vstack([X, 0.03 * X.std() * rng.standard_normal((r - len(X), X.shape[1]))], dtype=real)
        for X in pair
    )
    return (V / weights[0], U / weights[1]) if short else (U / weights[0], V / weights[1])


def _turned(U: Array, V: Array) -> Pair:
    """The same product U^T V, rotated so that each term stands for one of the most distinct rows or columns.

    Singular vectors mix M's parts, and at random where singular values tie. Pivoted QR picks the lines.
    """
    shorter = min(U, V, key=np.size)
    with serial_blas():  # or SciPy's own threads would go on spinning beside NumPy's
        picked = qr(shorter, mode="r", pivoting=True)[1][: len(U)]
        rotation = polar(shorter[:, picked])[0].T
    return rotation @ U, rotation @ V


def _positive_parts(U: Array, V: Array) -> Pair:
    """NNDSVD: of u v^T = (u+ - u-)(v+ - v-)^T keep the larger of u+ v+^T and u- v-^T."""
    plus, minus = (
        np.linalg.norm(np.maximum(sign * U, 0), axis=1) * np.linalg.norm(np.maximum(sign * V, 0), axis=1)
        for sign in (1, -1)
    )
    signs = np.where(plus >= minus, 1, -1).astype(U.dtype)[:, None]
    return _balanced(np.maximum(signs * U, 0), np.maximum(signs * V, 0))


def _most_useful(B: Array, W: Array, r: int) -> Pair:
    """Drop, one at a time, the term that the others could replace at the least cost, signs aside."""
    grams = np.array([B @ B.T, W @ W.T], dtype=float)
    sizes = grams.diagonal(axis1=1, axis2=2)
    inverses = np.linalg.inv(grams + (1e-5 * sizes[..., None] + 1e-30) * np.eye(len(B)))
    kept = np.arange(len(B))
    while len(kept) > r:
        drop = (sizes[::-1, kept] / inverses[:, kept, kept]).min(axis=0).argmin()
        k, kept = kept[drop], np.delete(kept, drop)
        inverses -= inverses[:, :, [k]] * inverses[:, [k]] / inverses[:, k, k, None, None]
    return _balanced(B[kept], W[kept])
