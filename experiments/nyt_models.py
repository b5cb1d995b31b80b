"""l1 error under the pure model, LDA, PAM and correlated topics, on the NYT topics with anchors added.

    uv run python -m experiments.nyt_models [--methods nmfcore ...]

It takes about five minutes, records no times, and resumes if interrupted.
"""

from argparse import ArgumentParser
from itertools import product

import nmfcore
from nmfcore.topics.semi_synthetic import add_anchors, sample_errors

from .record import Record

CORRELATED = [("CTM", rho) for rho in (0, 0.1, 0.5, 0.9)]
RUNS = {  # (model, rho), documents, seed
    "RecoverL2": [
        *product([("pure", 0), ("LDA", 0), ("PAM", 0), ("CTM", 0.5)], (10_000, 40_000, 160_000), (0, 1)),
        *product(CORRELATED, [10_000], (0, 1)),
    ],
    "Gibbs": list(product([("CTM", 0), ("CTM", 0.5), ("CTM", 0.9)], [10_000], (0, 1))),
    "nmfcore": list(product(CORRELATED, [10_000], (0, 1))),
}


def main() -> None:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--methods", nargs="+", choices=list(RUNS), default=list(RUNS))
    methods = parser.parse_args().methods
    record, truth = Record("nyt_models"), add_anchors(nmfcore.load_nyt_topics().topics)
    for method in methods:
        for (model, rho), documents, seed in RUNS[method]:
            if not record.has(method=method, model=model, rho=rho, documents=documents, seed=seed):
                (row,) = sample_errors(truth, [method], documents, seed=seed, model=model, rho=rho)
                record.add(**{column: value for column, value in row.items() if "seconds" not in column})
    record.publish(method=methods)


if __name__ == "__main__":
    main()
