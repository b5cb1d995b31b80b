"""How well and how fast `n_topics="auto"` counts topics, and how fast new anchors redraw them.

python -m experiments.steering [planted] [unequal] [rivals] [real] [cost] [redraw]

The last two parts are timings, and need an idle machine. The rule was tuned on other seeds.
"""

import sys
import time
from functools import partial
from itertools import product

import numpy as np

import nmfcore
from nmfcore.topics.generate import generate, lda
from nmfcore.topics.other_counts import best_predicting, embedded_hull
from nmfcore.topics.steering import Steering

from .record import SHARED, Record

SIZES = (5, 10, 20, 35, 50, 75, 100)
FAMILIES = {  # the words and Dirichlet parameter of random topics, or MALLET's; and the mixtures' alpha
    "random, V=3000": ((3000, 0.05), 0.1),
    "random, V=8000": ((8000, 0.02), 0.05),
    "NYT topics, alpha=0.03": (None, 0.03),
    "NYT topics, alpha=0.1": (None, 0.1),
}
UNEQUAL = {  # the topics' sizes
    "90/10": [90, 10],
    "80/10/10": [80, 10, 10],
    "70 and nine small": [70] + [30 / 9] * 9,
    "1, 1/2, ..., 1/20": 1 / np.arange(1, 21),
}
REAL = {
    "sotu": nmfcore.load_sotu,
    "nips": lambda: nmfcore.read_corpus(SHARED / "data/nips/docword.nips.txt.gz"),
    "nyt": lambda: nmfcore.read_corpus(SHARED / "data/nyt/counts.npz"),
}


def lda_corpus(family, K, seed):
    """200 documents of 100 words for each topic."""
    (law, alpha), rng = FAMILIES[family], np.random.default_rng([seed, K])
    topics = rng.dirichlet(np.full(*law), K) if law else rng.permutation(nmfcore.load_nyt_topics().topics)[:K]
    return generate(topics, lda(np.full(K, alpha)), 200 * K, 100, seed=seed)


def by_spectrum(counts, seed):
    return len(nmfcore.TopicModel("auto", refine=0, random_state=seed).fit(counts).components_)


def by_hull(counts, seed):
    return len(embedded_hull(counts, seed=seed)[2])


def seconds(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def planted(done):
    for family, K, seed in product(FAMILIES, SIZES, range(501, 506)):
        if not done(**(key := dict(corpus=family, method="spectrum", K=K, seed=seed))):
            yield dict(key, estimate=by_spectrum(lda_corpus(family, K, seed), seed))


def unequal(done):
    """Dirichlet(0.05) topics of 1,000 words, in documents of 80 words with a mean alpha of 0.1."""
    for (name, sizes), D, seed in product(UNEQUAL.items(), (4000, 20_000, 100_000), range(501, 506)):
        key = dict(corpus=f"{name}, D={D}", method="spectrum", K=len(sizes), seed=seed)
        if not done(**key):
            topics = np.random.default_rng([seed, len(sizes)]).dirichlet(np.full(1000, 0.05), len(sizes))
            counts = generate(topics, lda(0.1 * np.divide(sizes, np.mean(sizes))), D, 80, seed=seed)
            yield dict(key, estimate=by_spectrum(counts, seed))


def rivals(done):
    for K, seed, method in product((5, 10, 20, 50, 100), (301, 302), ("held-out", "hull")):
        if not done(**(key := dict(corpus="NYT topics, alpha=0.03", method=method, K=K, seed=seed))):
            counts = lda_corpus(key["corpus"], K, seed)
            # Choices around the truth flatter prediction, but trying every K would take hours.
            choices = sorted({round(K * factor) for factor in (0.6, 0.8, 0.9, 1, 1.1, 1.3)})
            estimate = (
                by_hull(counts, seed) if method == "hull" else best_predicting(counts, choices, seed=seed)[0]
            )
            yield dict(key, estimate=estimate)


def real(done):
    for name, method in [*product(REAL, ["spectrum"]), ("sotu", "hull")]:
        counts, estimator = REAL[name]().counts, by_hull if method == "hull" else by_spectrum
        for seed in range(301, 306):
            if not done(**(key := dict(corpus=name, method=method, seed=seed))):
                yield dict(key, estimate=estimator(counts, seed))


def cost():
    """The median of three fits with "auto", and of three that are told the number."""

    def compare(name, counts, K=None):
        found = by_spectrum(counts, 0)
        models = [nmfcore.TopicModel(n, progress=False) for n in ("auto", K or found)]
        auto, fit = np.median([[seconds(model.fit, counts) for model in models] for _ in range(3)], axis=0)
        return dict(corpus=name, K=K, estimate=found, seconds=auto, fit_seconds=fit)

    for family, K in product(list(FAMILIES)[1:3], (5, 10, 20, 50, 100)):
        yield compare(family, lda_corpus(family, K, 301), K)
    for name in ("sotu", "nips"):
        yield compare(name, REAL[name]().counts)


def redraw():
    """Ten edits, the first call included. Each has five random common words and five pairs of them."""
    for name, sizes in [("sotu", (20, 50)), ("nyt", (20, 100))]:
        corpus = REAL[name]()
        common = corpus.vocabulary[np.argsort(-corpus.counts.sum(axis=0))[:2000]]
        for K in sizes:
            start = time.perf_counter()
            steering = Steering(corpus, K)
            setup = time.perf_counter() - start
            for seed in range(10):
                words = np.random.default_rng(seed).choice(common, 15, replace=False)
                anchors = [*words[:5], *words[5:].reshape(5, 2)]
                yield dict(
                    corpus=name,
                    K=K,
                    seed=seed,
                    seconds=seconds(steering.redraw, anchors),
                    setup_seconds=setup,
                )


def main():
    parts = {part.__name__: part for part in (planted, unequal, rivals, real, cost, redraw)}
    for name in sys.argv[1:] or parts:
        record = Record("steering", ("scikit-learn",))
        if name in ("cost", "redraw"):
            record.extend(parts[name](), part=name)
        else:
            for row in parts[name](partial(record.has, part=name)):
                record.add(part=name, **row)
        record.publish(part=[name])


if __name__ == "__main__":
    main()
