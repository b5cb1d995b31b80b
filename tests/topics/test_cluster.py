"""On a real local cluster, whose workers are separate processes."""

import os

import dask
import dask.array as da
import numpy as np
import psutil
import pytest
import scipy.sparse as sp
from distributed import Client, LocalCluster

from nmfcore import TopicModel, load_sotu
from nmfcore.topics._blocks.cluster import ClusterBlocks
from nmfcore.topics.streaming import shard_blocks

pytestmark = pytest.mark.filterwarnings("ignore:Sending large graph")  # these chunks start in the client


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture(scope="module")
def counts():
    return sp.vstack([load_sotu().counts[:, ::4]] * 9, format="csr")  # eight blocks


def in_chunks(counts, size=7000):
    parts = [counts[first : first + size] for first in range(0, counts.shape[0], size)]
    meta = sp.csr_array((0, 0), dtype=counts.dtype)
    return da.concatenate([da.from_delayed(dask.delayed(part), part.shape, meta=meta) for part in parts])


def test_topics_and_mixtures_equal_the_fit_in_memory(client, counts):
    whole, spread = (TopicModel(10, refine=12).fit(X) for X in (counts, in_chunks(counts)))
    np.testing.assert_array_equal(whole.components_, spread.components_)
    np.testing.assert_array_equal(whole.anchors_, spread.anchors_)
    np.testing.assert_array_equal(whole.transform(in_chunks(counts)).compute(), whole.transform(counts))


def test_killing_a_worker_in_mid_fit_changes_no_bit(client, counts, monkeypatch):
    expected = TopicModel(10, refine=12).fit(in_chunks(counts)).components_
    sweep, passes, killed = ClusterBlocks.sweep, [], []

    def sweep_and_kill(self, *arguments, states=None):
        passes.append(1)
        if len(passes) == 11:  # the worker dies with states that took several passes to reach
            (holder, *_) = client.who_has(states[:1])[states[0].key]
            killed.append(client.run(os.getpid, workers=[holder])[holder])
            psutil.Process(killed[0]).kill()
        return sweep(self, *arguments, states=states)

    monkeypatch.setattr(ClusterBlocks, "sweep", sweep_and_kill)
    np.testing.assert_array_equal(TopicModel(10, refine=12).fit(in_chunks(counts)).components_, expected)
    client.wait_for_workers(2)
    assert killed[0] not in client.run(os.getpid).values()


def test_the_workers_read_the_shards_and_report_a_bad_one(client, counts, tmp_path):
    def read(path, client_process=os.getpid()):  # noqa: B008
        assert os.getpid() != client_process
        return sp.load_npz(path)

    paths = [tmp_path / f"{name}.npz" for name in "abc"]
    for path, part in zip(paths, [counts[:900], counts[:0], counts[900:2000]], strict=True):
        sp.save_npz(path, part)
    model = TopicModel(5, refine=0).fit(blocks := shard_blocks(read, paths))
    np.testing.assert_allclose(
        model.components_, TopicModel(5, refine=0).fit(counts[:2000]).components_, atol=1e-5
    )
    np.testing.assert_array_equal(model.transform(blocks), model.transform(counts[:2000]))

    sp.save_npz(paths[1], -counts[:5].astype(int))
    with pytest.raises(ValueError, match="negative"):
        shard_blocks(read, paths)


def test_the_workers_hold_back_copies_and_a_long_document_too(client):
    counts = load_sotu().counts
    extra = [counts[[7] * 3000], 10**4 * counts[[4000]].astype(int)]
    X = sp.vstack([counts, *extra], format="csr")[
        np.random.default_rng(0).permutation(counts.shape[0] + 3001)
    ]
    whole, spread = (TopicModel(10, refine=12).fit(form) for form in (X, in_chunks(X, 2500)))
    np.testing.assert_array_equal(whole.components_, spread.components_)
    assert (spread.components_ @ (counts[[7, 4000]].toarray() > 0).T).max() < 0.4
