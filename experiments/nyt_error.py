"""l1 error against corpus size, on documents drawn from the NYT topics: nmfcore beside MALLET.

    uv run python -m experiments.nyt_error

It takes about 25 minutes, needs an otherwise idle machine, and resumes if interrupted.
"""

from functools import partial

import numpy as np

import nmfcore
from nmfcore.topics.generate import generate, lda
from nmfcore.topics.scores import match_topics

from . import peers
from .record import Record

SIZES = (50_000, 10_000, 25_000)
ALPHA, LENGTH = 0.03, 300
METHODS = {  # each with its seeds, which draw the corpus and start the method
    "anchors only": (partial(peers.ours, steps=0), (0, 1, 2)),
    "nmfcore": (peers.ours, (0, 1, 2)),
    "MALLET": (peers.mallet, (0,)),
}


def main() -> None:
    record = Record("nyt_error")
    truth = nmfcore.load_nyt_topics().topics
    for method, (train_model, seeds) in METHODS.items():
        for D in SIZES:
            for seed in seeds:
                if record.has(method=method, documents=D, seed=seed):
                    continue
                counts = generate(truth, lda(np.full(len(truth), ALPHA)), D, LENGTH, seed=seed)
                topics, seconds = train_model(counts, len(truth), seed)
                errors = match_topics(topics, truth)[1]
                spread = {f"l1_p{p}": np.percentile(errors, p) for p in (0, 25, 50, 75, 100)}
                record.add(
                    method=method, documents=D, seed=seed, seconds=seconds, l1_mean=errors.mean(), **spread
                )
    record.publish()


if __name__ == "__main__":
    main()
