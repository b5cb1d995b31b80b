"""Face-Intersect (Ge and Zou 2015): find the faces on which many rows lie, and intersect them.

M = A W is subset-separable if, for all k and l, some row has A[i, k] = 0 < A[i, l]. Each vertex is then a row
or an intersection of faces. A face can be seen if it is filled: a row lies inside the hull of others on it.
Faces are held as orthonormal columns that span them. The thresholds for noise are ours, and carry no proof.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import milp

from .._engine.arrays import Floats, Indices
from .greedy import farthest_points
from .mixtures import mixture_weights
from .rows import as_matrix

MAX_ROWS, MAX_RANK = 500, 10  # up to r linear programs for each row


@dataclass(frozen=True, eq=False)
class FaceFactorization:
    A: Floats  # (m, r)
    W: Floats  # (r, n), rows sum to 1
    faces: list[Indices]  # the rows on each filled face
    n_intersections: int  # the first rows of W are where faces meet; SPA chose the others among M's rows


def face_intersect(M: Any, r: int, *, eps: float = 0.0) -> FaceFactorization:
    """Factor M, whose rows, once scaled to sum to 1, lie within Euclidean distance `eps` of exact ones.

    W must have full row rank. Where no face is filled this is SPA, and is right only if M is separable.
    """
    M, rounding = as_matrix(M)
    sums = M.sum(axis=1)
    used = np.flatnonzero(sums > 0)
    check_size(len(M), r)
    if not 0 <= eps < np.inf:
        raise ValueError(f"eps must be a finite number, 0 or more; got {eps}")
    if bad := np.sum(M.any(axis=1) & (sums <= 0)):
        raise ValueError(f"each nonzero row of M must have a positive sum; {bad} do not")
    left, values, right = np.linalg.svd(M[used] / sums[used, None], full_matrices=False)
    if (rank := np.sum(values > rounding * values.max(initial=0))) < r:
        raise ValueError(f"M has rank {rank}, but Face-Intersect needs rank r = {r}")
    # Whitened, the points spread by 1 in every direction, so one threshold serves all.
    spread = values[:r] / np.sqrt(len(used))
    X, eps = left[:, :r] * np.sqrt(len(used)), max(eps / spread[-1], 100 * rounding)

    filled = _filled_faces(X, eps)
    corners = _intersections(list(filled.values()), r, eps)
    corners *= np.sign(corners * spread @ right[:r].sum(axis=1))[:, None]
    # Noise can make a false face, whose corners cut off rows that SPA alone would have kept inside.
    if _complete(X, corners)[1] > _complete(X, corners[:0])[1] + eps:
        corners = corners[:0]
    W = np.maximum(_complete(X, corners)[0] * spread @ right[:r], 0)
    W /= W.sum(axis=1, keepdims=True)
    A = mixture_weights(W @ W.T, M @ W.T, convex=False)
    return FaceFactorization(A, W, [used[list(members)] for members in filled], len(corners))


def check_size(n_rows: int, r: int) -> None:
    if n_rows > MAX_ROWS or r not in range(1, MAX_RANK + 1):
        raise ValueError(
            f"Face-Intersect takes at most {MAX_ROWS} rows and r from 1 to {MAX_RANK}; got {n_rows:,} and {r}"
        )


def _filled_faces(X: Floats, eps: float) -> dict[tuple[int, ...], Floats]:
    """Each filled face under the rows on it, fullest first."""
    filled = {}
    for i in range(len(X)):
        face = _face_around(X[i], np.delete(X, i, axis=0), eps)
        if 1 < (dimension := face.shape[1]) < X.shape[1]:
            # All the rows near a face place it better than the few that revealed it.
            for reach in np.geomspace(np.sqrt(eps), 3 * eps, 4):
                members = np.flatnonzero(np.linalg.norm(_off(X, face), axis=1) < reach)
                _, extents, axes = np.linalg.svd(X[members], full_matrices=False)
                face = axes[extents > 3 * eps * np.sqrt(len(members))][:dimension].T
            if face.shape[1] > 1 and len(members) > face.shape[1] + 1:
                filled[tuple(members.tolist())] = face
    return {members: filled[members] for members in sorted(filled, key=len, reverse=True)}


def _face_around(x: Floats, others: Floats, eps: float) -> Floats:
    """The smallest face with x inside. A mixture that gives x can use only points of that face."""
    face, moments = x[:, None] / np.linalg.norm(x), np.outer(x, x)
    while face.shape[1] < len(x):
        mixture = [(others.T, x - eps, x + eps), (np.ones((1, len(others))), 1, 1)]
        weights = milp(-np.sum(_off(others, face) ** 2, axis=1), constraints=mixture).x
        if weights is None:  # x is a corner of the rows' hull
            break
        moments += others.T * weights @ others
        values, vectors = np.linalg.eigh(moments)
        wide = values > max(10 * eps, 1e-5)  # a point off the face can get a weight of about eps
        if wide.sum() <= face.shape[1]:
            break
        face = vectors[:, wide]
    return face


def _intersections(faces: list[Floats], r: int, eps: float) -> Floats:
    """As rows, the vertices where faces meet. Each round cuts as far as it can without repeating another."""
    corners, known = [], np.zeros((r, 0))
    for _ in range(r):
        part = np.eye(r)
        for face in faces:
            values, vectors = np.linalg.eigh(2 * np.eye(r) - part @ part.T - face @ face.T)
            if np.sum(_off((common := vectors[:, values < eps]).T, known) ** 2) > eps:
                part = common
        values, vectors = np.linalg.eigh(known @ known.T + part @ part.T)
        if part.shape[1] == 1 and np.sum(values > eps) > known.shape[1]:
            corners.append(part[:, 0])
        known = vectors[:, values > eps]
    return np.reshape(corners, (-1, r))


def _complete(X: Floats, corners: Floats) -> tuple[Floats, float]:
    """The corners with SPA's choice of the missing vertices, and how far the worst row lies outside them."""
    anchors = farthest_points(_off(X, np.linalg.qr(corners.T)[0]), X.shape[1] - len(corners))
    Z = np.vstack([corners, X[anchors]])
    return Z, np.linalg.norm(X - mixture_weights(Z @ Z.T, X @ Z.T, convex=False) @ Z, axis=1).max()


def _off(points: Floats, span: Floats) -> Floats:
    return points - points @ span @ span.T
