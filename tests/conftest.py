from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def planted():
    """Makes a separable LDA model, its exact Q and a corpus. Word k is the anchor of topic k."""

    def make(seed=0, V=60, K=4, D=0, length=60, concentration=0.15):
        rng = np.random.default_rng(seed)
        A = rng.random((V, K)) ** 3 + 0.01
        A[:K] = np.diag(0.1 * A.sum(axis=0))
        A /= A.sum(axis=0)
        alpha = concentration * rng.uniform(0.7, 1.4, K)
        R = (np.outer(alpha, alpha) + np.diag(alpha)) / (alpha.sum() * (alpha.sum() + 1))
        theta = rng.dirichlet(alpha, D)
        counts = rng.multinomial(length, theta @ A.T)
        return SimpleNamespace(A=A, alpha=alpha, R=R, Q=A @ R @ A.T, theta=theta, counts=counts)

    return make
