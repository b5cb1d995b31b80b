import numpy as np

from nmfcore import load_nyt_topics, load_results
from nmfcore._paths import DATA


def test_the_nyt_topics_are_small_and_are_those_of_the_recorded_run():
    trained, run = load_nyt_topics(), load_results("nyt_truth").iloc[0]
    assert (DATA / "nyt_topics.npz").stat().st_size < 3e6
    assert trained.topics.shape == (run.K, len(trained.vocabulary)) == (len(trained.alpha), 6053)
    assert trained.topics.min() > 0
    np.testing.assert_allclose(trained.topics.sum(axis=1), 1)
    with np.load(DATA / "nyt_topics.npz") as stored:
        assert stored["tokens"].sum() == run.tokens


def test_the_nyt_vocabulary_lines_up_with_the_topics():
    trained = load_nyt_topics()
    cooking = trained.topics[trained.topics[:, trained.vocabulary == "sugar"].argmax()]
    assert {"cup", "butter", "pepper"} <= set(trained.vocabulary[np.argsort(-cooking)[:15]])
