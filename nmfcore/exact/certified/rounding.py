"""From floating-point factors to rational ones nearby. Both methods only propose; the caller verifies."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import chain

import numpy as np
import scipy.sparse as sp
from scipy.linalg import qr
from scipy.optimize import linprog

from ..rational import exact, inverse, matmul, pseudo_inverse, rank, solve
from .core import Core
from .newton import MAX_UNKNOWNS, evened, flat, normal_matrix, polish, turning_slopes, unflat

Pair = tuple[np.ndarray, np.ndarray]
ZERO = 1e-6  # a smaller entry of a balanced factor is taken for 0


def roundings(core: Core, A: np.ndarray, W: np.ndarray, rng: np.random.Generator) -> Iterator[Pair]:
    """Rational candidates for factors of core.M, from A W close to core.B."""
    # Scaling by powers of two gives a matrix that is both exact and nearly balanced.
    u, v = (np.rint(logs / np.log(2)).astype(int) for logs in (core.log_rows, core.log_columns))
    A, W = evened(
        A * np.exp(core.log_rows - u * np.log(2))[:, None], W * np.exp(core.log_columns - v * np.log(2))
    )
    rows, columns = (np.array([Fraction(2) ** int(power) for power in powers]) for powers in (u, v))
    N = core.M / rows[:, None] / columns
    candidates = _by_newton(N, A, W, rng)
    if len(W) == core.rank:
        turn, zeros = _loosening(A, W)
        near = np.eye(len(W)) + 1e-3 * turn
        loose = A @ near * ~zeros[0].T, np.linalg.solve(near, W) * ~zeros[1]
        candidates = chain(_by_subspaces(N, A, W, turn, zeros), _by_newton(N, *loose, rng), candidates)
    for left, right in candidates:
        yield left * rows[:, None], right * columns


def _by_subspaces(
    N: np.ndarray, A: np.ndarray, W: np.ndarray, turn: np.ndarray, zeros: Pair
) -> Iterator[Pair]:
    """With rank(N) terms, N = C Z gives A = C S and W = T Z with T S = I, and each zero is a linear equation.

    Round the columns of S and rows of T one by one, most constrained first, each within its exact subspace.
    """
    r = len(W)
    rows, columns = (qr(X, pivoting=True, mode="r")[1][:r] for X in (A.T, W))
    if rank(N[np.ix_(rows, columns)]) < r:
        return
    C, Z = N[:, columns], solve(N[np.ix_(rows, columns)], N[rows])
    own = {(side, k): X[zeros[side][k]] for side, X in enumerate([C, Z.T]) for k in range(r)}
    order = sorted((key for key in own if key[0] == 0 or len(own[key])), key=lambda key: -rank(own[key]))
    for step, bits in (0.1, 10), (1e-3, 24), (1e-6, 48):
        S = np.linalg.lstsq(C.astype(float), A + step * A @ turn)[0]
        guesses = S.T, np.linalg.pinv(S)
        fixed: dict[tuple[int, int], np.ndarray] = {}
        for side, k in order:
            K = np.vstack([own[side, k], *(x for (s, h), x in fixed.items() if s != side and h != k)])
            x = exact(np.rint(guesses[side][k] / np.abs(guesses[side][k]).max() * 2**bits))[:, None]
            x = (x - matmul(pseudo_inverse(K), matmul(K, x)) if K.any() else x)[:, 0]
            if not x.any():
                return
            fixed[side, k] = x / np.abs(x).max()
        if rank(S := np.column_stack([fixed[0, k] for k in range(r)])) == r:
            yield matmul(C, S), matmul(inverse(S), Z)


def _loosening(A: np.ndarray, W: np.ndarray) -> tuple[np.ndarray, Pair]:
    """A search stops on needless zeros. The turn that lifts the most of them, and the zeros that remain."""
    r, x, shape = len(W), flat(A, W), (len(A), W.shape[1])
    zero, turn = x < ZERO, np.zeros(r * r)
    if n := int(zero.sum()):
        slopes = turning_slopes(*unflat(x * ~zero, shape))[zero]
        gains, bounds = np.repeat([0, -1], [r * r, n]), [(-1, 1)] * r * r + [(0, 0.02)] * n
        best = linprog(gains, sp.hstack([-slopes, sp.eye(n)]), np.zeros(n), bounds=bounds).x
        if best is not None and (lifted := slopes @ best[: r * r] > 1e-4).any():
            zero[zero.copy()], turn = ~lifted, best[: r * r]
    in_A, in_W = unflat(zero, shape)
    return turn.reshape(r, r), (in_A.T, in_W)


def _by_newton(N: np.ndarray, A: np.ndarray, W: np.ndarray, rng: np.random.Generator) -> Iterator[Pair]:
    """Freeze entries at short fractions until the rest have one solution, and hope that it is rational."""
    B, x = N.astype(float), flat(A, W)
    if (support := x > ZERO).sum() > MAX_UNKNOWNS:
        return
    A, W, error = polish(B, *unflat(x * support, B.shape), support)
    if error > 1e-26 * B.size:
        return
    x = flat(A, W)
    support = x > ZERO
    values, vectors = np.linalg.eigh(normal_matrix(A, W, support))
    for attempt, bits in enumerate([3, 10, 10, 20, 20, 20] if len(values) < 400 else [20]):
        # A W is linear in each term, so freezing whole terms of one factor tends to leave linear equations.
        queue = rng.permutation(len(W)) + (-1) ** attempt * len(W)
        order = np.argsort((flat(queue + 0 * A, queue[:, None] % len(W) + 0 * W) - x / (1 + x))[support])
        free, freedom = support.copy(), vectors[:, values < 1e-11 * values[-1]]
        for e in order:
            if (size := np.linalg.norm(direction := freedom[e])) > 1e-3:
                free[np.flatnonzero(support)[e]] = False
                freedom = freedom - np.outer(freedom @ direction, direction) / size**2
        mantissa, power = np.frexp(x * support)
        start = np.where(free, x, np.ldexp(np.rint(mantissa * 2**bits), power - bits))
        *pair, error = polish(B, *unflat(start, B.shape), free)
        if error < 1e-26 * B.size and (found := _recognized(N, *pair, free=free)):
            yield found


def _recognized(N: np.ndarray, A: np.ndarray, W: np.ndarray, *, free: np.ndarray) -> Pair | None:
    """Solve for the free entries to hundreds of digits, and read fractions off their expansions."""
    precision = 600 + 24 * max(x.numerator.bit_length() for x in N.flat)
    unit, H = 1 << precision, np.linalg.pinv(normal_matrix(A, W, free), hermitian=True)
    to_integers = np.frompyfunc(lambda x, scale: int(Fraction(x) * scale), 2, 1)
    x, target, before = to_integers(flat(A, W), unit), to_integers(N, unit**2), unit**2
    while (size := np.abs(residual := target - np.dot(*unflat(x, N.shape))).max()) > unit << 20:
        if size > before >> 4:  # Newton's method has stalled: there is no simple root here
            return None
        residual, before = (residual / size).astype(float), size
        x[free] += to_integers(H @ flat(residual @ W.T, A.T @ residual)[free], size >> precision)
    for e in range(len(x)):
        x[e] = Fraction(x[e], unit).limit_denominator(1 << precision // 2 - 32)
        if x[e].denominator.bit_length() > precision // 2 - 48:
            return None
    return unflat(x, N.shape)
