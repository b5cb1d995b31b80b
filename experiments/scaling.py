"""How the topic model grows with documents, words and topics, up to the full New York Times' shape.

    uv run python -m experiments.scaling

The documents are generated from the long-tailed topics of `full_shape`. Each fit has a process of its own,
whose peak memory includes the counts. It takes about five minutes, and resumes if interrupted.
"""

import tempfile
from pathlib import Path

import numpy as np
import scipy.sparse as sp

from nmfcore.topics.generate import generate, lda

from . import peers
from .full_shape import LENGTH, long_tailed_topics
from .record import Record, alone, peak_gb

CASES = {  # documents, words, topics
    "base": (30_000, 10_000, 100),
    "10 x documents": (300_000, 10_000, 100),
    "10 x words": (30_000, 100_000, 100),
    "10 x topics": (30_000, 10_000, 1000),
    "full shape": (300_000, 30_000, 100),
}


def write_counts(path: Path, D: int, V: int) -> None:
    """Documents of full length over the V commonest words, so that every V has as many tokens."""
    topics, alpha, _ = long_tailed_topics(np.random.default_rng(1))
    kept = np.sort(np.argsort(-alpha @ topics)[:V])
    sp.save_npz(path, generate(topics[:, kept], lda(alpha), D, LENGTH + 10, seed=1), compressed=False)


def measure(path: Path, K: int, passes: int) -> dict:
    counts = sp.load_npz(path)
    seconds = peers.ours(counts, K, 0, steps=passes)[1]
    used = np.count_nonzero(np.ones(counts.shape[0], np.int32) @ counts)
    return {"nonzeros": counts.nnz, "words_used": used, "seconds": seconds, "peak_gb": peak_gb()}


def main() -> None:
    record = Record("scaling")
    for case, (D, V, K) in CASES.items():
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "counts.npz")
            for passes in (0, peers.PASSES):
                if record.has(case=case, passes=passes):
                    continue
                if not path.exists():
                    alone(write_counts, path, D, V)
                key = {"case": case, "documents": D, "words": V, "K": K, "passes": passes, "seed": 0}
                record.add(**key, **alone(measure, path, K, passes))
    record.publish()


if __name__ == "__main__":
    main()
