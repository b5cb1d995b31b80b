from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nmfcore.separable.faces import face_intersect
from nmfcore.topics.anchorless import face_topics
from nmfcore.topics.scores import l1_error

SUPPORTS = {  # the faces that hold rows; a single vertex is an anchor
    "edges of a triangle": list(combinations(range(3), 2)),
    "facets of a tetrahedron": list(combinations(range(4), 3)),
    "a cycle of edges": [(k, (k + 1) % 5) for k in range(5)],
    "two edges and two anchors": [(0, 1), (0, 2), (1,), (2,)],
    "anchors alone": [(0,), (1,), (2,)],
}


def on_faces(supports, rng):
    r = max(map(max, supports)) + 1
    parts = [rng.dirichlet(np.full(r, 10), 5)]
    for face in supports:
        weights = rng.dirichlet(np.full(len(face), 4), 8)
        weights = np.vstack([weights, weights.mean(axis=0)]) if len(face) > 1 else weights[:1]
        parts.append(weights @ np.eye(r)[list(face)])
    A = np.vstack(parts)
    return A * rng.uniform(0.5, 2, (len(A), 1)), rng.dirichlet(np.ones(20), r)


@pytest.mark.parametrize("kind", SUPPORTS)
@settings(max_examples=4)
@given(st.integers(0, 10_000))
def test_exact_data_gives_the_planted_vertices(kind, seed):
    A, W = on_faces(SUPPORTS[kind], np.random.default_rng(seed))
    M = np.vstack([np.zeros(20), A @ W])
    fit = face_intersect(M, len(W))
    assert l1_error(fit.W, W) < 1e-8
    np.testing.assert_allclose(fit.A @ fit.W, M, atol=1e-8)
    assert fit.n_intersections == len(W) - sum(len(face) == 1 for face in SUPPORTS[kind])
    supports = {tuple(np.flatnonzero(A[rows - 1].any(axis=0))) for rows in fit.faces}
    assert supports == {tuple(sorted(face)) for face in SUPPORTS[kind] if len(face) > 1}


@pytest.mark.parametrize("seed", range(3))
def test_a_little_noise_is_allowed_for(seed):
    rng = np.random.default_rng(seed)
    A, W = on_faces(SUPPORTS["edges of a triangle"], rng)
    noise = rng.standard_normal((len(A), 20))
    M = A / A.sum(axis=1, keepdims=True) @ W + 1e-4 * noise / np.linalg.norm(noise, axis=1, keepdims=True)
    assert l1_error(face_intersect(M, 3, eps=1e-4).W, W) < 0.01


def test_topics_come_from_long_documents():
    rng = np.random.default_rng(0)
    A = on_faces(SUPPORTS["edges of a triangle"], rng)[0]
    counts = rng.multinomial(100_000, rng.dirichlet(np.ones(3), 3000) @ (A / A.sum(axis=0)).T)
    assert l1_error(face_topics(counts, 3).T, A.T) < 0.01


@pytest.mark.parametrize(
    ("M", "r", "eps", "cause"),
    [
        (np.ones((501, 3)), 2, 0, "at most 500"),
        (np.eye(12), 11, 0, "from 1 to 10"),
        (np.eye(3), 1.5, 0, "from 1 to 10"),
        (np.ones((5, 3)), 2, 0, "rank 1"),
        (np.zeros((5, 3)), 2, 0, "rank 0"),
        (-np.eye(3), 2, 0, "positive sum"),
        (np.eye(3), 2, -1, "eps"),
    ],
)
def test_bad_input_is_named(M, r, eps, cause):
    with pytest.raises(ValueError, match=cause):
        face_intersect(M, r, eps=eps)
