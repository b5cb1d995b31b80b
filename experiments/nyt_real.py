"""Every method on the whole NYT slice, beside the MALLET run that nyt_truth recorded.

    uv run python -m experiments.nyt_real [--methods nmfcore ...]

It takes about three minutes, needs an otherwise idle machine, and resumes if interrupted. Only the chosen
methods' rows are replaced. "MALLET" scores the stored topics, and does not train them again.
"""

from argparse import ArgumentParser

import nmfcore
from nmfcore.topics.methods import METHODS, Fit, fit_methods
from nmfcore.topics.real_text import judge, matched_words, scoring_details

from . import peers
from .record import Record


def record_methods(name, methods, seeds, reference, train, test, vocabulary, *, folder=None):
    """Write the tables NAME (times and scores), NAME_words and NAME_scoring; the last two for seed 0."""
    scores, words, details = (Record(name + suffix, folder=folder) for suffix in ("", "_words", "_scoring"))
    K = len(reference.topics)
    sizes = {"documents": train.shape[0], "words": train.shape[1], "K": K, "reference": reference.method}

    def add(fit, seed):
        if seed == 0 and not words.has(method=fit.method):
            words.extend(matched_words(fit, reference, vocabulary))
        if seed == 0 and not details.has(method=fit.method):
            details.extend(scoring_details(fit, test))
        scores.add(method=fit.method, seed=seed, **sizes, **fit.times, **judge(fit, reference, train, test))

    if reference.method in methods and not scores.has(method=reference.method):
        add(reference, 0)
    peers.load_kernels(METHODS)
    for seed in seeds:
        waiting = [m for m in methods if m != reference.method and not scores.has(method=m, seed=seed)]
        for fit in fit_methods(train, K, waiting, seed=seed):
            add(fit, seed)
    for record in (words, details, scores):
        record.publish(method=methods)


def main() -> None:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--methods", nargs="+", choices=[*METHODS, "MALLET"], default=[*METHODS, "MALLET"])
    methods = parser.parse_args().methods
    from .shared import REPORT_SPLIT, yardstick  # only here: nyt_full has no need of the slice

    trained = nmfcore.load_nyt_topics()
    mallet = Fit("MALLET", trained.topics, None, {"seconds": nmfcore.load_results("nyt_truth").seconds[0]})
    train, test = yardstick.nyt(n_train=None, seed=REPORT_SPLIT)
    record_methods("nyt_real", methods, (0, 1, 2), mallet, train, test, trained.vocabulary)


if __name__ == "__main__":
    main()
