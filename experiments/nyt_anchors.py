"""Anchors of the NYT topics: infinite data, anchors added and removed, rare words, and LPs against greed.

    uv run python -m experiments.nyt_anchors

It takes about a minute, and resumes if interrupted. Only the last table, nyt_lp, holds times.
"""

import nmfcore
from nmfcore.topics import semi_synthetic as trials
from nmfcore.topics.methods import RECOVERIES

from .record import Record

SEEDS, DOCUMENTS = (0, 1, 2), 50_000


def main() -> None:
    truth = nmfcore.load_nyt_topics().topics
    floor, removal, rows, bars = (Record(f"nyt_{name}") for name in ("floor", "removal", "rows", "filter"))
    lps = Record("nyt_lp", ("cvxpy", "highspy"))

    for anchors, topics in [("natural", truth), ("added", trials.add_anchors(truth))]:
        for method in RECOVERIES:
            if not floor.has(anchors=anchors, method=method):
                summary = trials.error_summary(trials.exact_errors(topics, method))
                floor.add(anchors=anchors, method=method, **summary)
    for seed in SEEDS:
        for n in (1, 2, 5, 10, 25, 50, 75):
            if not removal.has(removed=n, seed=seed):
                groups = zip(("stripped", "intact"), trials.removal_errors(truth, n, seed=seed), strict=True)
                summaries = ({"topics": name, **trials.error_summary(errors)} for name, errors in groups)
                removal.extend(summaries, removed=n, seed=seed)
        key = {"documents": DOCUMENTS, "seed": seed}
        if not rows.has(**key):
            rows.extend(trials.row_errors(truth, DOCUMENTS, seed=seed), **key)
        if not bars.has(**key):
            bars.extend(
                trials.filter_errors(truth, DOCUMENTS, (1, 10, 30, 100, 1000, 3000), seed=seed), **key
            )

    trials.lp_against_greedy(trials.shrink(truth, 5, 20), 2)  # loads the solver
    for V in (400, 900, 1900, 3900, truth.shape[1]):
        if not lps.has(words=V + len(truth)):
            lps.add(**trials.lp_against_greedy(trials.shrink(truth, len(truth), V), 6))
    for record in (floor, removal, rows, bars, lps):
        record.publish()


if __name__ == "__main__":
    main()
