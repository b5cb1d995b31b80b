import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfTransformer

from nmfcore import TopicModel, load_nyt_topics, load_sotu
from nmfcore.topics.cooccurrence import CooccurrenceOperator
from nmfcore.topics.generate import generate, lda, pure
from nmfcore.topics.how_many import count_topics, describe_spectrum, noise_edge
from nmfcore.topics.other_counts import best_predicting, embedded_hull
from nmfcore.topics.streaming import DiskBlocks


def corpus(K, seed=0, V=1500, alpha=0.1, per_topic=200, length=100):
    topics = np.random.default_rng(seed).dirichlet(np.full(V, 0.05), K)
    return generate(topics, lda(np.full(K, alpha)), per_topic * K, length, seed=seed)


def unequal(sizes, seed, D=20_000, V=1000, length=80, alpha=0.1, sparsity=0.05):
    K, shares = len(sizes), np.divide(sizes, np.sum(sizes))
    topics = np.random.default_rng(seed).dirichlet(np.full(V, sparsity), K)
    return generate(topics, lda(alpha * K * shares) if alpha else pure(shares), D, length, seed=seed)


def count(counts, seed=0):
    return count_topics(CooccurrenceOperator(counts), np.random.default_rng(seed))[0]


@pytest.mark.parametrize("K", [1, 2, 5, 17, 40, 100])
def test_it_finds_a_planted_number_of_topics(K):
    assert count(corpus(K, seed=K)) == K


@pytest.mark.parametrize(("length", "per_topic"), [(5, 5000), (2000, 15)])
def test_short_and_long_documents(length, per_topic):
    assert count(corpus(6, V=300, per_topic=per_topic, length=length)) == 6


def test_documents_of_very_unequal_length():
    assert count(sp.vstack([corpus(8, per_topic=100, length=n) for n in (1, 3, 30, 300)])) == 8


@pytest.mark.parametrize("sizes", [[90, 10], [80, 10, 10], [70] + [30 / 9] * 9, 1 / np.arange(1, 21)])
@pytest.mark.parametrize(
    "change", [{}, {"D": 3000}, {"D": 60_000}, {"V": 200}, {"V": 8000}, {"length": 12}, {"alpha": 0}], ids=str
)
def test_the_noise_of_small_topics_is_not_counted(sizes, change):
    assert [count(unequal(sizes, seed, **change)) for seed in range(2)] == [len(sizes)] * 2


@given(st.integers(0, 10**6), st.lists(st.sampled_from([1, 3, 10, 30]), min_size=1, max_size=6))
def test_topics_of_any_sizes(seed, sizes):
    assert count(unequal(sizes, seed, D=100 * sum(sizes) + 1000, V=400, length=50), seed) == len(sizes)


@pytest.mark.parametrize("sizes", [[99, 1], [80, 10, 10]])
def test_the_noise_ends_where_that_of_a_shuffled_corpus_does(sizes):
    counts, rng = unequal(sizes, 0), np.random.default_rng(0)
    tokens = rng.permutation(np.repeat(counts.indices, counts.data))
    shuffled = sp.csr_array((np.ones(len(tokens)), (np.arange(len(tokens)) // 80, tokens)), counts.shape)
    real, null = (count_topics(CooccurrenceOperator(H), rng)[1][:, 0] for H in (counts, shuffled))
    assert real[len(sizes)] == pytest.approx(null[1], rel=0.12)


def test_the_model_gets_the_small_topics_too():
    model = TopicModel("auto").fit(unequal([80, 10, 10], 0))
    np.testing.assert_allclose(model.shares_, [0.8, 0.1, 0.1], atol=0.02)


@pytest.mark.parametrize("sizes", [[90, 10], [80, 10, 10]])
@pytest.mark.parametrize("sublinear", [False, True])
def test_weights_give_the_same_number_as_counts(sizes, sublinear):
    weights = TfidfTransformer(sublinear_tf=sublinear).fit_transform(unequal(sizes, 0))
    assert len(TopicModel("auto", refine=0).fit(weights).components_) == len(sizes)


def test_hundreds_of_topics_are_not_taken_for_real_text():
    counts = unequal(1 / np.arange(1, 301), 0, D=50_000, V=3000, alpha=0.001, sparsity=0.01)
    assert count(counts) == 300


def test_topics_inside_the_noise_are_counted_from_the_trace():
    counts = generate(load_nyt_topics().topics[:70], lda(np.full(70, 0.1)), 14_000, 100)
    K, spectrum = count_topics(CooccurrenceOperator(counts), np.random.default_rng(0))
    assert np.sum(spectrum[:, 0] > spectrum[:, 1]) < K
    assert 63 <= K <= 77


def test_with_even_noise_the_spectrum_is_that_of_the_dense_matrix(planted):
    H = planted(D=500, V=90).counts.astype(float)
    H[::3] //= 2
    weights = 1 / (H.sum(axis=1) - 1)
    padded = H.sum(axis=0) + H.sum() / len(H)
    dense = (H.T * weights @ H - np.diag(weights @ H)) / np.sqrt(np.outer(padded, padded))
    _, spectrum = count_topics(CooccurrenceOperator(H), np.random.default_rng(0))
    np.testing.assert_allclose(spectrum[:, 0], np.linalg.eigvalsh(dense)[::-1][: len(spectrum)], atol=1e-3)


def test_the_edge_of_the_noise_against_a_random_matrix_and_a_formula():
    rng, (V, D) = np.random.default_rng(0), (600, 1500)
    variances = rng.uniform(0.1, 1, V)
    X = rng.standard_normal((D, V)) * np.sqrt(variances)
    largest = np.linalg.eigvalsh(X.T @ X / D - np.diag(variances))[-1]
    assert noise_edge(variances, D) == pytest.approx(largest, rel=0.05)
    assert noise_edge(np.ones(V), D) == pytest.approx(V / D + 2 * np.sqrt(V / D), rel=0.005)


def test_real_text_gives_a_stable_and_readable_number():
    counts = load_sotu().counts
    found = [count(counts, seed) for seed in range(3)]
    assert 20 <= min(found) <= max(found) <= min(60, 1.1 * min(found))
    assert 10 <= count(counts > 0) <= 100  # presence alone, with no repeated words


def test_auto_fits_keeps_its_curve_and_reads_from_disk():
    counts = corpus(7)
    model = TopicModel("auto").fit(counts)
    assert model.components_.shape == (7, 1500)
    assert (model.spectrum_[:, 0] > model.spectrum_[:, 1]).tolist() == [True] * 7 + [False] * 10
    assert "Number of topics: 7." in describe_spectrum(model.spectrum_, 7)
    on_disk = TopicModel("auto").fit(DiskBlocks([counts[:500], counts[500:]]))
    np.testing.assert_allclose(on_disk.spectrum_, model.spectrum_, atol=1e-3)
    assert model.set_params(n_topics=3).fit(counts).spectrum_ is None


@given(st.integers(0, 10**6), st.integers(1, 40), st.integers(1, 40), st.sampled_from([0.01, 1, 1000]))
def test_auto_fits_any_small_corpus(seed, D, V, scale):
    rng = np.random.default_rng(seed)
    counts = rng.poisson(3 * rng.random((D, V)) ** 4)[rng.integers(D, size=D)]
    counts[0, [0, -1]] += 2
    if V > 1 or scale >= 1:
        model = TopicModel("auto", refine=3).fit(scale * counts)
        assert 1 <= len(model.components_) <= np.linalg.matrix_rank(counts)
        assert np.isfinite(model.spectrum_).all()
        assert "nan" not in describe_spectrum(model.spectrum_, len(model.components_))


def test_prediction_finds_a_planted_number():
    K, scores = best_predicting(corpus(5), [8, 3, 5])
    assert K == 5
    assert scores[1] < scores[2] - 0.1


def test_the_hull_encloses_every_word():
    _, places, vertices = embedded_hull(corpus(4), dimensions=2, n_words=60)
    corners = places[vertices]
    sides, offsets = np.roll(corners, -1, axis=0) - corners, places[:, None] - corners
    assert (sides[:, 0] * offsets[..., 1] - sides[:, 1] * offsets[..., 0]).min() > -1e-3
