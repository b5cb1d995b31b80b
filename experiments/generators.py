"""How long the document generators and a Gibbs sweep take, at the size of the lectures' experiments.

python -m experiments.generators
"""

import time
from itertools import islice

import numpy as np
import scipy.sparse as sp

from nmfcore.topics.generate import ctm, generate, generate_blocks, lda, pam, pure
from nmfcore.topics.gibbs import gibbs_chain

from .record import SHARED, Record


def main():
    record, K = Record("generators"), 100
    topics = np.random.default_rng(0).dirichlet(np.full(15_000, 0.05), K)
    groups = np.kron(np.eye(10), np.ones(10))
    models = {
        "pure": pure(np.ones(K)),
        "LDA": lda(np.full(K, 0.03)),
        "CTM": ctm(np.zeros(K), 0.9 * np.eye(K) + 0.1 * groups.T @ groups),
        "PAM": pam(np.full(10, 0.1), 0.3 * groups),
    }
    generate(topics, models["pure"], 1, 1)  # loads the kernels
    for name, mixtures in models.items():
        if record.has(task=f"generate {name}"):
            continue
        start = time.perf_counter()
        n_documents = sum(len(theta) for _, theta in generate_blocks(topics, mixtures, 2_000_000, 300))
        record.add(task=f"generate {name}", documents=n_documents, seconds=time.perf_counter() - start)

    chain = gibbs_chain(sp.load_npz(SHARED / "data/nyt/counts.npz")[:40_000], K)
    next(islice(chain, 1, None))
    start = time.perf_counter()
    next(islice(chain, 19, None))
    record.add(task="Gibbs sweep on NYT", documents=40_000, seconds=(time.perf_counter() - start) / 20)
    record.publish()


if __name__ == "__main__":
    main()
