import numpy as np
import pytest

from nmfcore import Corpus
from nmfcore.topics.generate import generate, lda
from nmfcore.topics.languages import aligned_topics
from nmfcore.topics.scores import match_topics

K, V = 6, 600


def two_languages(seed):
    """Word i of the first is word V - 1 - i of the second, where the topics have other sizes."""
    rng = np.random.default_rng(seed)
    topics = rng.dirichlet(np.full(V, 0.05), K)
    truths, corpora = [topics, topics[:, ::-1]], []
    for side, letter in enumerate("ab"):
        counts = generate(truths[side], lda(rng.uniform(0.05, 0.2, K)), 2000, 80, seed=2 * seed + side)
        corpora.append(Corpus(counts, np.array([f"{letter}{i}" for i in range(V)], dtype=object)))
    return corpora, truths, rng


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("n_wrong", [0, 100])
def test_topics_line_up_despite_gaps_and_mistakes_in_the_dictionary(seed, n_wrong):
    corpora, truths, rng = two_languages(seed)
    known = rng.permutation(V)[:300]
    meant = np.r_[rng.permutation(known[:n_wrong]), known[n_wrong:]]
    dictionary = {f"a{i}": f"b{V - 1 - j}" for i, j in zip(known, meant, strict=True)} | {"absent": "b0"}
    models = aligned_topics(*corpora, dictionary, K)
    (first, one), (second, other) = (
        match_topics(m.components_, t) for m, t in zip(models, truths, strict=True)
    )
    assert first.tolist() == second.tolist()
    assert max(*one, *other) < 0.15


def test_what_is_missing_is_named():
    corpora, *_ = two_languages(0)
    with pytest.raises(ValueError, match="number of dictionary pairs"):
        aligned_topics(*corpora, {"cat": "chat"}, K)
    with pytest.raises(ValueError, match="vocabulary"):
        aligned_topics(corpora[0].counts, corpora[1], {}, K)
