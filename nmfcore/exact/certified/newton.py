"""Gauss-Newton steps on A W = B, which converge where alternating sweeps only crawl."""

from typing import Any

import numpy as np
import scipy.sparse as sp

MAX_UNKNOWNS = 2000  # the normal equations are dense


def flat(A: np.ndarray, W: np.ndarray) -> np.ndarray:
    return np.concatenate([A.ravel(), W.ravel()])


def unflat(x: np.ndarray, shape: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    m, n = shape
    r = len(x) // (m + n)
    return x[: m * r].reshape(m, r), x[m * r :].reshape(r, n)


def normal_matrix(A: np.ndarray, W: np.ndarray, free: np.ndarray) -> np.ndarray:
    """JᵀJ, where J is the derivative of A W with respect to the `free` entries of flat(A, W)."""
    (i, k), (h, j) = map(np.nonzero, unflat(free, (len(A), W.shape[1])))
    mixed = W[np.ix_(k, j)] * A[np.ix_(i, h)]
    in_A, in_W = (i[:, None] == i) * (W @ W.T)[np.ix_(k, k)], (j[:, None] == j) * (A.T @ A)[np.ix_(h, h)]
    return np.block([[in_A, mixed], [mixed.T, in_W]])


def polish(
    B: np.ndarray, A: np.ndarray, W: np.ndarray, free: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray, float]:
    """Damped steps in the `free` entries (by default all) that keep A, W >= 0. Also the squared error."""
    if free is None:
        A, W = evened(A, W)
    residual, damping = B - A @ W, 1.0
    error = float(np.sum(residual**2))
    errors = [np.inf] * 8
    while 1e-30 * B.size < error < errors[-8] / 2:
        errors.append(error)
        x, descent = flat(A, W), flat(residual @ W.T, A.T @ residual)
        moving = (x > 1e-12) | (descent > 0) if free is None else free
        if moving.sum() > MAX_UNKNOWNS:
            break
        H = normal_matrix(A, W, moving)
        x[moving] += np.linalg.solve(H + (damping * error + 1e-11) * np.eye(len(H)), descent[moving])
        trial = unflat(np.maximum(x, 0), B.shape)
        if (smaller := float(np.sum((B - trial[0] @ trial[1]) ** 2))) < error:
            (A, W), residual, error, damping = trial, B - trial[0] @ trial[1], smaller, damping / 3
        else:
            damping *= 10
    return A, W, error


def turning_slopes(A: np.ndarray, W: np.ndarray) -> Any:
    """The sparse derivative of flat(A (I + X), (I + X)⁻¹ W) at X = 0. Such a turn keeps the product."""
    return sp.vstack([sp.kron(A, sp.eye(len(W))), -sp.kron(sp.eye(len(W)), W.T)], format="csr")


def turn_positive(A: np.ndarray, W: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Turn factors of any sign to shrink their negative parts: r² unknowns, however large A and W are."""

    def shapes(A: np.ndarray, W: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return A / np.linalg.norm(A, axis=0), W / np.linalg.norm(W, axis=1, keepdims=True)

    def negativity(A: np.ndarray, W: np.ndarray) -> float:
        return float(np.sum(np.minimum(flat(*shapes(A, W)), 0) ** 2))

    errors, damping = [np.inf] * 20, 1.0
    while 1e-30 < (error := negativity(A, W)) < 0.9 * errors[-20]:
        errors.append(error)
        sizes = np.sqrt(np.linalg.norm(W, axis=1) / np.linalg.norm(A, axis=0))
        A, W = A * sizes, W / sizes[:, None]
        x = flat(A, W)
        weights = (
            1 / flat(np.linalg.norm(A, axis=0) + 0 * A, np.linalg.norm(W, axis=1)[:, None] + 0 * W)[x < 0]
        )
        J = turning_slopes(A, W)[x < 0].multiply(weights[:, None])
        H = (J.T @ J).toarray() + (damping * error + 1e-13) * np.eye(len(W) ** 2)
        turn = np.eye(len(W)) - np.linalg.solve(H, J.T @ (weights * x[x < 0])).reshape(len(W), -1)
        trial = A @ turn, np.linalg.solve(turn, W)
        (A, W), damping = (trial, damping / 3) if negativity(*trial) < error else ((A, W), damping * 10)
    return A, W


def evened(A: np.ndarray, W: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The same terms, each with equal maxima in A and in W."""
    scale = np.sqrt((A.max(axis=0) + 1e-100) / (W.max(axis=1) + 1e-100))
    return A / scale, W * scale[:, None]
