"""Where refinement starts, which Q's top eigenvectors decide."""

import numpy as np

from ..._engine.arrays import Floats
from ...separable.volume import minimum_volume
from ..cooccurrence import CooccurrenceOperator
from .refine import blended_alpha
from .spectral import anchor_points, word_points

_CLIFF = 2  # real text stays below: its eigenvalues fade slowly


def starting_topics(
    Q: CooccurrenceOperator, K: int, *, surplus: int, rng: np.random.Generator
) -> tuple[Floats, float]:
    """K rough topics in columns of any scale, up to `surplus` more where they help, and `blended_alpha`."""
    points = word_points(Q, K, max(surplus, 1), rng)
    eigenvalues = np.linalg.norm(points * Q.p[:, None] ** 0.75, axis=0)  # in rising order
    if len(eigenvalues) <= K or eigenvalues[-K] > _CLIFF * eigenvalues[-K - 1]:
        # Q plainly has rank K. Extra topics would be noise, and might push out true ones.
        surplus, anchored = 0, anchor_points(Q, points[:, -K:], K)[1]
        if alpha := blended_alpha(Q, anchored):
            return anchored, alpha  # the documents are far from the corners, so only anchors can mark those

    # The smallest simplex around the words also finds the topics that have no anchor.
    rows = (points[:, -K - surplus :] * Q.p[:, None]).astype(np.float32)
    return np.maximum(minimum_volume(rows, Q.p, 5.0, max_steps=20), 0), 0.0
