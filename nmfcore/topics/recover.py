"""From anchor words to topics: Recover, RecoverL2 and RecoverKL (Arora et al. 2013), then R and alpha.

Q (V x V) is dense or a `CooccurrenceOperator`. A (V x K) has a topic in each column, and column k
belongs to anchors[k]. On the exact Q of a separable model, each step returns the truth.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..separable.mixtures import mixture_weights
from .anchors import word_probabilities

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Recovery:
    A: Floats  # (V, K), columns sum to 1
    negative_mass: float = 0.0  # Recover: the share of |A| that was negative and has been clipped
    unconverged: int = 0  # RecoverKL: words that stopped before reaching the tolerance


def recover(Q: Any, anchors: ArrayLike) -> Recovery:
    """Linear algebra alone. With S the anchors, solve Q_SS z = p_S; then A^T = (Q_SS diag z)^-1 Q_S."""
    p, S = _checked(Q, anchors)
    rows = _rows(Q, S)
    if np.linalg.matrix_rank(rows[:, S]) < len(S):
        raise ValueError("the anchors' own block of Q is singular; use recover_l2, which does not invert it")
    z = np.linalg.solve(rows[:, S], p[S])
    A = np.linalg.solve(rows[:, S], rows).T / z
    clipped = np.maximum(A, 0)
    return Recovery(clipped / clipped.sum(axis=0), negative_mass=float((clipped - A).sum() / np.abs(A).sum()))


def recover_l2(Q: Any, anchors: ArrayLike) -> Recovery:
    """Fit each word's row of Q by the nearest convex combination of the anchors' rows; then Bayes' rule.

    The paper approaches each minimum by exponentiated gradient; an active-set method finds it exactly.
    """
    p, S = _checked(Q, anchors)
    return Recovery(bayes_step(_l2_coefficients(Q, p, S), p))


def recover_kl(Q: Any, anchors: ArrayLike, *, tol: float = 1e-6, max_steps: int = 2000) -> Recovery:
    """Like `recover_l2`, with nearness measured by KL divergence: the maximum-likelihood combination.

    Exponentiated gradient runs, from near the L2 answer, until each word's duality gap is below `tol`.
    """
    p, S = _checked(Q, anchors)
    Z = _rows(Q, S) / p[S, None] + 1e-12  # so that no word is impossible under every anchor
    Z /= Z.sum(axis=1, keepdims=True)
    C, others, unconverged = _l2_coefficients(Q, p, S), np.setdiff1d(np.flatnonzero(p), S), 0
    for start in range(0, len(others), 256):
        words = others[start : start + 256]
        rows = _rows(Q, words)
        rows /= rows.sum(axis=1, keepdims=True)
        C[words], gaps = _minimize_kl(rows, Z, C[words], tol, max_steps)
        unconverged += int(np.sum(gaps > tol))
    return Recovery(bayes_step(C, p), unconverged=unconverged)


def bayes_step(C: Floats, p: Floats) -> Floats:
    """Turn C = P(topic | word), V x K, and p = P(word) into A = P(word | topic)."""
    joint = C * p[:, None]
    return joint / joint.sum(axis=0)


def topic_cooccurrence(Q: Any, A: Floats) -> Floats:
    """R = A+ Q A+^T, the probability that two tokens of a document have the topics k and l.

    Under noise, entries can be negative.
    """
    inverse = np.linalg.pinv(A)
    return inverse @ (Q @ inverse.T)


def dirichlet_alpha(R: Floats) -> Floats:
    """The alpha for which topic mixtures drawn from Dirichlet(alpha) have the second moments R."""
    R = R / R.sum()
    shares = R.sum(axis=1)
    mixed, variance = 1 - np.trace(R), np.trace(R) - shares @ shares
    if min(mixed, variance, shares.min()) <= 0:
        raise ValueError(
            f"no Dirichlet distribution fits R: its off-diagonal mass ({mixed:.3g}), total variance "
            f"({variance:.3g}) and smallest row sum ({shares.min():.3g}) must all be positive"
        )
    return mixed / variance * shares


def _checked(Q: Any, anchors: ArrayLike) -> tuple[Floats, NDArray[np.intp]]:
    p, S = word_probabilities(Q), np.asarray(anchors)
    if S.ndim != 1 or S.dtype.kind not in "iu" or not 0 <= S.min() <= S.max() < len(p):
        raise ValueError(f"anchors must be a list of word numbers from 0 to {len(p) - 1}; got {S}")
    if len(set(S)) < len(S) or not p[S].all():
        raise ValueError(f"anchors must be distinct words that occur beside others; got {S}")
    return p, S


def _rows(Q: Any, words: NDArray[np.intp]) -> Floats:
    if isinstance(Q, np.ndarray):
        return Q[words]
    units = np.zeros((Q.shape[0], len(words)))
    units[words, np.arange(len(words))] = 1
    return np.maximum((Q @ units).T, 0, order="C")


def _l2_coefficients(Q: Any, p: Floats, S: NDArray[np.intp]) -> Floats:
    Z = _rows(Q, S) / p[S, None]
    C = mixture_weights(Z @ Z.T, Q @ Z.T / np.where(p > 0, p, 1)[:, None], convex=True)
    C[S] = np.eye(len(S))
    return C


def _minimize_kl(rows: Floats, Z: Floats, start: Floats, tol: float, max_steps: int) -> tuple[Floats, Floats]:
    """For each row q, the convex c that minimizes KL(q || c Z), and a duality gap to bound its excess."""
    # A multiplicative update never leaves zero, so we move off it: the further, the worse the start is.
    nudge = np.clip((rows / (start @ Z) @ Z.T).max(axis=1, keepdims=True) - 1, 1e-14, 0.01)
    C = (1 - nudge) * start + nudge / len(Z)
    gaps, live = np.full(len(C), np.inf), np.arange(len(C))
    logs, fit, step_size = np.log(C), C @ Z, np.ones((len(C), 1))
    for _ in range(max_steps):
        gradient = 1 - (rows / fit) @ Z.T  # shifted so that c . gradient = 0
        gaps[live] = -gradient.min(axis=1)
        if not (going := gaps[live] > tol).all():
            live, rows, fit, logs = live[going], rows[going], fit[going], logs[going]
            gradient, step_size = gradient[going], step_size[going]
        if len(live) == 0:
            break

        trial = logs - step_size * gradient
        trial -= trial.max(axis=1, keepdims=True)
        trial = np.maximum(trial - np.log(np.exp(trial).sum(axis=1, keepdims=True)), -40)
        move = np.exp(trial) - C[live]
        change = move @ Z
        # Near the optimum, subtracting two values of the loss would leave only rounding error.
        gain = np.einsum("ij,ij->i", rows, np.log1p(np.maximum(change / fit, 1e-16 - 1))) - move.sum(axis=1)
        good = gain >= -1e-4 * np.einsum("ij,ij->i", gradient, move)
        logs[good], C[live[good]] = trial[good], np.exp(trial[good])
        fit = C[live] @ Z
        step_size *= np.where(good, 1.5, 0.4)[:, None]
    return C, gaps
