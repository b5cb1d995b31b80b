"""Write a stand-in for UCI's full New York Times corpus: its format and shape, with generated documents.

python -m experiments.full_shape FOLDER

The 100 topics are those of `load_nyt_topics`, each given a share of a long tail of invented words.
"""

import gzip
import sys
from pathlib import Path

import numpy as np

from nmfcore import load_nyt_topics
from nmfcore.topics.generate import BLOCK_SIZE, generate, lda

D, V, N_GAPS, LENGTH = 300_000, 102_660, 248, 257
TAIL_SHARE = 0.35


def long_tailed_topics(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The topics (K x V), the Dirichlet's parameter and the vocabulary, in alphabetical order."""
    nyt = load_nyt_topics()
    K, n_common = nyt.topics.shape
    tail = rng.dirichlet(np.full(K, 0.03), V - n_common).T * np.arange(n_common, V) ** -1.5
    topics = np.hstack([(1 - TAIL_SHARE) * nyt.topics, TAIL_SHARE * tail / tail.sum(axis=1, keepdims=True)])
    stems = rng.choice(nyt.vocabulary, V - n_common)
    words = np.array([*nyt.vocabulary, *(f"{stem}_{i}" for i, stem in enumerate(stems))])
    order = np.argsort(words)
    return topics[:, order], nyt.alpha, words[order]


def main(folder: Path) -> None:
    rng = np.random.default_rng(0)
    topics, alpha, words = long_tailed_topics(rng)
    counts = generate(topics, lda(alpha), D - N_GAPS, LENGTH)
    numbers = np.sort(rng.choice(D, D - N_GAPS, replace=False)) + 1
    spaced, ended = (np.array([f"{i}{end}" for i in range(D + 1)], "S") for end in " \n")

    folder.mkdir(parents=True, exist_ok=True)
    (folder / "vocab.full.txt").write_text("\n".join(words) + "\n")
    with gzip.open(folder / "docword.full.txt.gz", "wb", compresslevel=4) as file:
        file.write(f"{D}\n{V}\n{counts.nnz}\n".encode())
        for first in range(0, counts.shape[0], BLOCK_SIZE):
            block = counts[first : first + BLOCK_SIZE].tocoo()
            columns = spaced[numbers[first + block.row]], spaced[block.col + 1], ended[block.data]
            file.write(np.column_stack(columns).tobytes().translate(None, b"\0"))
    print(f"{D:,} documents, {V:,} words, {counts.nnz:,} nonzeros")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
