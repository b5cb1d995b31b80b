"""Requests that no machine could hold are refused before anything is allocated, with their size."""

import numpy as np
import pytest
import scipy.sparse as sp

from nmfcore import TopicModel, factorize, find_loners, separable_nmf
from nmfcore._engine.memory import container_limits
from nmfcore.topics import scores
from nmfcore.topics.em import pure_em, variational_em
from nmfcore.topics.generate import generate, lda
from nmfcore.topics.gibbs import gibbs

DENSE = np.broadcast_to(1.0, (10**7, 10**7))
COUNTS = np.array([[2, 1, 0], [0, 3, 1]])


def sparse(m, n, value=1):
    return sp.coo_array(([value] * 2, ([0, 1], [0, 1])), (m, n))


REQUESTS = {
    "dense matrix": lambda: factorize(DENSE, 2),
    "sparse matrix": lambda: factorize(sparse(10**13, 10**13), 2),
    "mask": lambda: factorize(sparse(10**7, 10**7), 2, mask=DENSE),
    "factors": lambda: factorize(sparse(10**6, 10**6), 10**6),
    "dense separable": lambda: separable_nmf(DENSE, 2),
    "sparse separable": lambda: separable_nmf(sparse(10**7, 10**7), 2),
    "weights": lambda: separable_nmf(np.ones((10**6, 1)), 10**6),
    "loners": lambda: find_loners(DENSE),
    "documents": lambda: generate(COUNTS, lda([1, 1]), 10**14, 10),
    "tokens": lambda: gibbs(sp.eye_array(10**6) * 10**7, 2),
    "Gibbs topics": lambda: gibbs(COUNTS, 10**13),
    "pure topics": lambda: pure_em(COUNTS, 10**13),
    "variational topics": lambda: variational_em(COUNTS, 10**13),
    "top words": lambda: scores.coherence(np.ones((1, 10**6)), sparse(2, 10**6), top=10**6),
    "matching": lambda: scores.match_topics(np.ones((10**6, 1)), np.ones((10**6, 1))),
    "sparse documents": lambda: TopicModel(2).fit(sparse(10**13, 3)),
    "dense counts": lambda: scores.fold_in(np.ones((1, 10**7)), DENSE),
    "sparse counts": lambda: variational_em(sparse(10**13, 3), 2),
}


@pytest.mark.parametrize("name", REQUESTS)
def test_it_is_refused_with_its_size(name):
    with pytest.raises(ValueError, match=r"would need [\d,.]+ GB"):
        REQUESTS[name]()


@pytest.mark.parametrize(
    ("groups", "files", "expected"),
    [
        ("0::/", {"memory.max": "1000\n"}, [1000]),
        ("0::/hub/me", {"hub/me/memory.max": "max\n", "hub/memory.max": "2000\n"}, [2000]),
        ("3:cpu:/x\n4:memory:/docker/a", {"memory/memory.limit_in_bytes": "3000\n"}, [3000]),
        ("0::/", {}, []),
    ],
)
def test_a_containers_limit_is_found(tmp_path, groups, files, expected):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()} | {"proc/self/cgroup": groups}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert list(container_limits(tmp_path)) == expected
