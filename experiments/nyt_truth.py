"""Train MALLET on the whole NYT slice, less the test documents, and store its topics in data/nyt_topics.npz.

uv run python -m experiments.nyt_truth      (about 50 minutes on two cores)
"""

import numpy as np

from . import peers
from .record import RESULTS, SHARED, Record
from .shared import REPORT_SPLIT, yardstick

K = 100


def main() -> None:
    record = Record("nyt_truth")
    train, test = yardstick.nyt(n_train=None, seed=REPORT_SPLIT)
    state = peers.mallet_state(train, K, seed=0)
    words = (SHARED / "data" / "nyt" / "vocab.txt").read_text(encoding="utf-8").split()
    draft = RESULTS.parent / "nyt_topics.part.npz"
    np.savez_compressed(draft, tokens=state.tokens, alpha=state.alpha, beta=state.beta, vocabulary=words)
    draft.replace(RESULTS.parent / "nyt_topics.npz")
    topics = state.tokens + state.beta
    record.add(
        method="MALLET",
        documents=train.shape[0],
        tokens=int(train.sum()),
        K=K,
        split=REPORT_SPLIT,
        seed=0,
        seconds=state.seconds,
        held_out=yardstick.held_out(topics, test),
        npmi=yardstick.coherence(topics, train),
    )
    record.publish()


if __name__ == "__main__":
    main()
