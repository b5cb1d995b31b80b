import gc
import tempfile

import dask.array as da
import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st

from nmfcore import TopicModel, load_sotu
from nmfcore.topics._blocks.memory import add_by_fours
from nmfcore.topics.cooccurrence import cooccurrence
from nmfcore.topics.streaming import DiskBlocks, shard_blocks

pytestmark = pytest.mark.usefixtures("small_corpora_cut_both_ways")


@given(st.integers(0, 10**6), st.lists(st.integers(0, 12), max_size=5))
def test_any_way_of_cutting_a_corpus_gives_the_same_Q(seed, cuts):
    counts = np.random.default_rng(seed).poisson(0.7, (12, 6))
    counts[0, 0] = 2
    parts = np.split(counts, sorted(cuts))
    np.testing.assert_allclose(cooccurrence(DiskBlocks(parts)), cooccurrence(counts), atol=1e-15)


@given(st.integers(1, 300))
def test_the_tree_of_sums_takes_every_term_once_and_in_order(n):
    def add(terms):
        terms = list(terms)
        assert 2 <= len(terms) <= 4
        return [item for term in terms for item in term]

    assert add_by_fours(([i] for i in range(n)), n, add) == list(range(n))


def test_shards_on_disk_give_the_topics_and_mixtures_of_the_whole(tmp_path):
    counts = sp.hstack(
        [sp.csr_array((9006, 5)), load_sotu().counts[:9006]], format="csr"
    )  # with unused words
    for first in range(0, 9006, 700):
        sp.save_npz(tmp_path / f"{first:05}.npz", counts[first : first + 700], compressed=False)
    blocks = shard_blocks(sp.load_npz, sorted(tmp_path.iterdir()))
    whole, streamed = TopicModel(10).fit(counts), TopicModel(10).fit(blocks)
    np.testing.assert_array_equal(whole.components_, streamed.components_)
    np.testing.assert_array_equal(whole.transform(blocks), whole.transform(counts))


def test_a_dask_array_needs_no_cluster(planted):
    counts = planted(D=500).counts
    lazy = da.from_array(counts, chunks=(130, 25)).map_blocks(sp.csr_array)
    whole, model = TopicModel(4).fit(counts), TopicModel(4).fit(lazy)
    np.testing.assert_array_equal(model.components_, whole.components_)
    np.testing.assert_array_equal(whole.transform(lazy).compute(), whole.transform(counts))
    with pytest.raises(ValueError, match="expecting 60 features"):
        model.transform(lazy[:, :50])
    with pytest.raises(ValueError, match="in memory"):
        model.score(lazy)


def test_temporary_files_go_with_the_blocks(tmp_path, monkeypatch, planted):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    blocks = DiskBlocks([planted(D=100).counts])
    TopicModel(4).fit(blocks)
    gc.collect()
    assert len(list(tmp_path.iterdir())) == len(blocks.blocks)
    del blocks
    gc.collect()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ([], "no documents"),
        ([np.ones((2, 3)), np.ones((2, 4))], "3 and another 4"),
        ([-np.ones((2, 3))], "negative"),
    ],
)
def test_bad_parts_are_named(parts, message):
    with pytest.raises(ValueError, match=message):
        DiskBlocks(parts)


def test_a_fit_that_cannot_be_held_is_refused_with_its_size():
    pairs = sp.eye_array(2_000_000, format="csr") * 2
    with pytest.raises(ValueError, match=r"would need [\d,.]+ GB"):
        TopicModel(100_000).fit(pairs)
