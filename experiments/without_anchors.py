"""l1 error and time of the methods that need no anchors, on documents drawn from the NYT topics.

    uv run python -m experiments.without_anchors [METHOD ...]

It takes about two minutes, needs an otherwise idle machine, and resumes if interrupted.
"""

import sys
from time import perf_counter

import numpy as np

import nmfcore
from nmfcore.topics.anchorless import face_topics, minimum_volume_topics, rectified_topics
from nmfcore.topics.anchors import anchor_candidates, fast_anchor_words
from nmfcore.topics.catchwords import tsvd
from nmfcore.topics.cooccurrence import CooccurrenceOperator, cooccurrence
from nmfcore.topics.generate import generate, lda
from nmfcore.topics.lowrank import rectify
from nmfcore.topics.recover import recover_l2
from nmfcore.topics.scores import match_topics
from nmfcore.topics.tensor import tensor_lda

from .record import Record

DOCUMENTS, ALPHA, LENGTH, SEEDS = 50_000, 0.03, 300, (0, 1, 2)


def anchor_words(counts, K, seed, dense_rectification=False):
    Q = CooccurrenceOperator(counts)
    candidates = anchor_candidates(Q.spread, Q.n_documents, K)
    if dense_rectification:
        Q = rectify(cooccurrence(counts), K)
    return recover_l2(Q, fast_anchor_words(Q, K, candidates=candidates, seed=seed)).A


def topic_model(counts, K, seed):
    return nmfcore.TopicModel(K, random_state=seed, progress=False).fit(counts).components_.T


METHODS = {  # each gives A (V x K)
    "RecoverL2": anchor_words,
    "truncation": lambda counts, K, seed: rectified_topics(counts, K, n_rounds=0, seed=seed),
    "rectification": rectified_topics,
    "dense rectification": lambda counts, K, seed: anchor_words(counts, K, seed, dense_rectification=True),
    "tensor": lambda counts, K, seed: tensor_lda(counts, K, K * ALPHA, seed=seed).A,
    "tensor, alpha0 = 1": lambda counts, K, seed: tensor_lda(counts, K, 1, seed=seed).A,
    "Face-Intersect": face_topics,
    "TSVD": lambda counts, K, seed: tsvd(counts, K, seed=seed).A,
    "minimum volume": minimum_volume_topics,
    "TopicModel": topic_model,
}


def measure(method, counts, truth, seed):
    method(counts[:2000, :300], 2, seed=seed)  # loads libraries and compiled kernels
    start = perf_counter()
    try:
        A = method(counts, len(truth), seed=seed)
    except ValueError as error:
        return {"refusal": str(error)}
    seconds, errors = perf_counter() - start, match_topics(A.T, truth)[1]
    return {"seconds": seconds, "l1_mean": errors.mean(), "l1_max": errors.max(), "lost": np.sum(errors > 1)}


def main() -> None:
    record, names = Record("without_anchors", ("scipy", "scikit-learn")), sys.argv[1:] or list(METHODS)
    truth = nmfcore.load_nyt_topics().topics
    for seed in SEEDS:
        counts = generate(truth, lda(np.full(len(truth), ALPHA)), DOCUMENTS, LENGTH, seed=seed)
        for name in names:
            if not record.has(method=name, seed=seed):
                record.add(method=name, seed=seed, **measure(METHODS[name], counts, truth, seed))
    record.publish(method=names)


if __name__ == "__main__":
    main()
