import pickle
import subprocess
import sys

import numba
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks
from threadpoolctl import threadpool_limits

from nmfcore import Corpus, TopicModel, count_words, load_sotu
from nmfcore.topics.generate import generate, lda
from nmfcore.topics.scores import fold_in, held_out_likelihood, l1_error, match_topics

THEMES = ["cat dog hamster parrot rabbit", "bond stock market dividend broker", "rain snow wind cloud storm"]
TEXTS = [" ".join(np.random.default_rng(d).choice(THEMES[d % 3].split(), 12)) for d in range(30)]


@parametrize_with_checks([TopicModel(2, refine=10), TopicModel("auto", refine=2)])
def test_scikit_learns_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("refine", [0, 50])
def test_it_recovers_planted_topics_anchors_and_mixtures(planted, seed, refine):
    truth = planted(seed, V=200, K=6, D=4000, length=100, concentration=0.08)
    model = TopicModel(6, refine=refine, random_state=seed).fit(truth.counts)
    partners, errors = match_topics(model.components_, truth.A.T)
    assert errors.max() < 0.1
    assert model.anchors_[partners].tolist() == list(range(6))
    unavoidable = np.abs(fold_in(truth.A.T, truth.counts) - truth.theta).mean()  # given the true topics
    assert np.abs(model.transform(truth.counts)[:, partners] - truth.theta).mean() < 1.2 * unavoidable < 0.03
    np.testing.assert_allclose(model.shares_[partners], truth.theta.mean(axis=0), atol=0.02)


@pytest.mark.parametrize(("length", "D"), [(2, 60_000), (3, 30_000), (5, 20_000), (8, 8000), (3000, 30)])
def test_very_short_and_very_long_documents(planted, length, D):
    truth = planted(D=D, length=length, concentration=0.05)
    assert l1_error(TopicModel(4).fit(truth.counts).components_, truth.A.T) < 0.12


@pytest.mark.parametrize("scale", [1e-3, 0.3, 1e5])
def test_weights_of_any_scale_serve_as_counts(planted, scale):
    truth = planted(D=2000)
    assert l1_error(TopicModel(4).fit(scale * truth.counts).components_, truth.A.T) < 0.15


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("V", "evenness", "alpha", "length", "limit"),
    [(40, 2, 0.03, 300, 0.03), (40, 2, 0.3, 300, 0.05), (300, 0.1, 1, 100, 0.2)],
    ids=["alike", "alike and blended", "blended"],
)
def test_refinement_keeps_alike_topics_and_blended_documents_apart(seed, V, evenness, alpha, length, limit):
    shared = np.random.default_rng(seed).dirichlet(np.full(V, evenness), 10)
    truth = np.hstack([shared, np.diag(shared.max(axis=1))])
    counts = generate(truth, lda(np.full(10, alpha)), 5000, length, seed=seed)
    assert l1_error(TopicModel(10).fit(counts).components_, truth) < limit


def test_refinement_predicts_real_text_better_than_anchors_and_unigrams():
    counts = load_sotu().counts
    test, train = counts[::10], counts[np.arange(counts.shape[0]) % 10 > 0]
    refined, rough = (TopicModel(refine=passes).fit(train).score(test) for passes in (50, 0))
    assert refined > rough + 0.05
    assert rough > held_out_likelihood([train.sum(axis=0)], test) + 0.1


def test_one_seed_gives_one_result_on_any_number_of_threads(monkeypatch):
    counts, results = sp.vstack([load_sotu().counts] * 4), []  # enough for more blocks than threads
    for n_threads in (1, 3):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", n_threads)
        with threadpool_limits(min(n_threads, 2)):
            model = TopicModel(10, refine=10, random_state=7).fit(counts)
            results.append((model.components_, model.transform(counts[:500])))
    np.testing.assert_equal(*results)


def test_thirty_texts_in_a_pipeline():
    pipeline = make_pipeline(CountVectorizer(), TopicModel(3))
    mixtures = pipeline.fit_transform(TEXTS)
    words = pipeline[-1].top_words(5, vocabulary=pipeline[0].get_feature_names_out())
    assert sorted(map(sorted, words)) == sorted(sorted(theme.split()) for theme in THEMES)
    assert pipeline[-1].top_words(5, vocabulary=pipeline[0].vocabulary_) == words
    np.testing.assert_array_equal(mixtures, pipeline.fit(TEXTS).transform(TEXTS))
    assert pipeline.score(TEXTS) == pytest.approx(np.log(1 / 5), abs=0.1)


def test_a_new_corpus_is_matched_by_word_not_by_column():
    model = TopicModel(3).fit(count_words(TEXTS))
    new = Corpus(sp.csr_array([[9, 0, 5], [0, 9, 0]]), np.array(["storm", "cat", "zebra"], dtype=object))
    first, second = (model.top_words(5)[k] for k in model.transform(new).argmax(axis=1))
    assert "storm" in first
    assert "cat" in second
    assert model.tokenizer_("Rain, snow!") == ["rain", "snow"]


def test_storage_and_empty_documents_do_not_change_the_topics(planted):
    counts = planted(D=200).counts
    expected = TopicModel(4).fit(counts).components_
    unsorted = sp.csr_array(counts[:, ::-1].astype(np.float32))
    unsorted = sp.csr_array((unsorted.data, 59 - unsorted.indices, unsorted.indptr))
    before = unsorted.indices.copy()
    for form in [sp.csr_matrix(counts.astype(np.uint8)), sp.csc_array(counts), counts.tolist(), unsorted]:
        np.testing.assert_array_equal(TopicModel(4).fit(form).components_, expected)
    np.testing.assert_array_equal(unsorted.indices, before)
    with_gaps = np.insert(counts, [0, 50, 50, 200], 0, axis=0)
    np.testing.assert_array_equal(TopicModel(4).fit(with_gaps).components_, expected)


def test_a_flood_of_unused_words_takes_no_probability(planted):
    counts = sp.csr_array(planted(D=200).counts)
    wide = sp.hstack([sp.csr_array((200, 100_000)), counts])
    narrow, model = TopicModel(4).fit(counts), TopicModel(4).fit(wide)
    np.testing.assert_allclose(model.components_[:, 100_000:], narrow.components_, rtol=0.01)
    assert (model.anchors_ - 100_000).tolist() == narrow.anchors_.tolist()


@settings(max_examples=150)
@given(st.integers(0, 10**6), st.integers(1, 25), st.integers(1, 25), st.integers(1, 8), st.integers(0, 14))
def test_any_small_corpus_gives_sound_topics_or_lacks_the_rank(seed, D, V, K, refine):
    rng = np.random.default_rng(seed)
    counts = rng.poisson(2 * rng.random((D, 1)) ** 2 * rng.random(V), (D, V))[rng.integers(D, size=D)]
    usable = counts[counts.sum(axis=1) >= 2]
    model = TopicModel(K, refine=refine)
    if len(usable) == 0 or np.linalg.matrix_rank(usable) < K:
        with pytest.raises(ValueError, match=r"more than the data can support|two or more words"):
            model.fit(counts)
        return
    mixtures = model.fit_transform(counts)
    assert len(set(model.anchors_)) == K
    for rows in (model.components_, mixtures, model.shares_[None]):
        assert rows.min() >= 0
        np.testing.assert_allclose(rows.sum(axis=1), 1)


@pytest.mark.parametrize(
    ("value", "message"), [(-1, "negative"), (np.nan, "finite"), (np.inf, "finite"), (1e20, "at most")]
)
def test_bad_counts_are_named(planted, value, message):
    counts = planted(D=30).counts.astype(float)
    model = TopicModel(2).fit(counts)
    counts[3, 5] = value
    for call in (model.transform, model.score, TopicModel(2).fit):
        with pytest.raises(ValueError, match=message):
            call(sp.csr_array(counts))


@pytest.mark.parametrize("options", [{"n_topics": 0}, {"n_topics": 2.5}, {"refine": -1}, {"refine": True}])
def test_bad_options_are_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        TopicModel(**options).fit(np.ones((3, 3)))


def test_raw_text_is_pointed_to_count_words():
    with pytest.raises(ValueError, match="count_words"):
        TopicModel(3).fit(TEXTS)


def test_the_progress_bar_is_shown_on_request_and_not_in_a_log(capsys):
    TopicModel(3).fit(count_words(TEXTS))
    assert capsys.readouterr().err == ""
    TopicModel(3, progress=True).fit(count_words(TEXTS))
    assert "/51" in capsys.readouterr().err


def test_a_numpy_generator_is_a_seed(planted):
    counts = planted(D=200).counts
    first, again, other = (
        TopicModel(4, refine=0, random_state=np.random.default_rng(seed)).fit(counts).components_
        for seed in (1, 1, 2)
    )
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first, other)


def test_tables_and_corpora_are_matched_by_word_in_both_directions():
    corpus = count_words(TEXTS)
    table = pd.DataFrame(corpus.counts.toarray(), columns=corpus.vocabulary)
    backwards = Corpus(corpus.counts[:, ::-1], corpus.vocabulary[::-1])
    from_table, from_corpus = TopicModel(3).fit(table), TopicModel(3).fit(corpus)
    expected = from_corpus.transform(corpus.counts)
    for model, X in (from_table, backwards), (from_corpus, table.iloc[:, ::-1].assign(zebra=9)):
        np.testing.assert_allclose(model.transform(X), expected, atol=1e-6)
        assert model.score(X) == pytest.approx(from_corpus.score(corpus))
    assert from_table.top_words(5) == from_corpus.top_words(5)
    assert TopicModel(3).fit(corpus.counts).top_words(5, corpus.vocabulary) == from_corpus.top_words(5)
    with pytest.raises(ValueError, match="same order"):
        from_table.transform(table.iloc[:, ::-1])
    assert not hasattr(from_table.fit(corpus.counts), "feature_names_in_")


def test_masked_and_missing_counts_are_refused(planted):
    counts = planted(D=30).counts
    model, masked = TopicModel(2).fit(counts), np.ma.masked_greater(counts, 5)
    for X in masked, pd.DataFrame(counts, dtype="Int64").mask(masked.mask):
        for call in model.transform, model.score, TopicModel(2).fit:
            with pytest.raises(ValueError, match=f"{masked.mask.sum()} entries are NaN, masked"):
                call(X)
    np.testing.assert_array_equal(TopicModel(2).fit(np.ma.array(counts)).components_, model.components_)


def test_a_failed_fit_leaves_the_earlier_model_whole():
    model = TopicModel(3).fit(corpus := count_words(TEXTS))
    before = model.describe(), model.transform(corpus)
    with pytest.raises(ValueError, match="more than the data can support"):
        model.fit(np.ones((2, 4)))
    np.testing.assert_equal((model.describe(), model.transform(corpus)), before)


def test_a_pickled_model_keeps_its_pandas_output_in_a_new_process():
    model = TopicModel(3).set_output(transform="pandas").fit(count_words(TEXTS))
    code = "import pickle, sys; print(*pickle.load(sys.stdin.buffer).transform([[1] * 15]))"
    done = subprocess.run([sys.executable, "-c", code], input=pickle.dumps(model), capture_output=True)
    assert done.stdout.split() == [b"topicmodel0", b"topicmodel1", b"topicmodel2"], done.stderr
