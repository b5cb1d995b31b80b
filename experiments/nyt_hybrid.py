"""Gibbs sampling from RecoverKL's topics against Gibbs from a random start, on 40,000 NYT articles.

    uv run python -m experiments.nyt_hybrid

The sampler is nmfcore's own, standing in for MALLET's. It takes about
nine minutes, needs an otherwise idle machine, and resumes if interrupted.
"""

from nmfcore.topics.methods import fit_methods
from nmfcore.topics.real_text import gibbs_progress

from . import peers
from .record import Record


def record_chains(name, sweeps_by_seed, K, train, test, *, folder=None):
    record = Record(name, folder=folder)
    peers.load_kernels(["RecoverKL", "Gibbs"])
    for seed, sweeps in enumerate(sweeps_by_seed):
        for method in ("random", "RecoverKL"):
            if not record.has(start=method, seed=seed, sweeps=sweeps):
                start = None if method == "random" else next(fit_methods(train, K, [method], seed=seed))
                record.extend(gibbs_progress(train, test, K, start, sweeps, seed), documents=train.shape[0])
    record.publish()


def main() -> None:
    from .shared import REPORT_SPLIT, yardstick  # only here: nyt_full has no need of the slice

    record_chains("nyt_hybrid", (1000, 100), 100, *yardstick.nyt(seed=REPORT_SPLIT))


if __name__ == "__main__":
    main()
