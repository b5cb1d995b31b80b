"""Fits on a local Dask cluster of two processes: agreement, bytes moved, and a corpus that spills.

    uv run python -m experiments.cluster

It takes about four minutes.
"""

from time import perf_counter

import dask
import dask.array as da
import numpy as np
import scipy.sparse as sp
from distributed import Client, LocalCluster

import nmfcore
from nmfcore.topics.generate import generate, lda
from nmfcore.topics.scores import l1_error

from .record import Record, peak_gb

LENGTH, WORKERS = 300, 2


def chunk(K: int, size: int, seed: int) -> sp.csr_array:
    return generate(nmfcore.load_nyt_topics().topics[:K], lda(np.full(K, 0.03)), size, LENGTH, seed=seed)


def corpus(K: int, n_chunks: int, size: int) -> da.Array:
    """Documents from the first K NYT topics, drawn by the workers."""
    shape, meta = (size, len(nmfcore.load_nyt_topics().vocabulary)), sp.csr_array((0, 0), dtype=np.int32)
    parts = [dask.delayed(chunk)(K, size, seed) for seed in range(n_chunks)]
    return da.concatenate([da.from_delayed(part, shape, meta=meta) for part in parts])


def fit_on_cluster(X: da.Array, model: nmfcore.TopicModel, limit: float) -> dict:
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 40, "memory_limit": limit}
    with (
        LocalCluster(n_workers=WORKERS, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
    ):
        workers, start = set(client.nthreads()), perf_counter()
        model.fit(X)
        seconds = perf_counter() - start
        moved = client.run(lambda dask_worker: dask_worker.transfer_outgoing_bytes_total)
        return {
            "documents": X.shape[0],
            "chunks": X.numblocks[0],
            "K": model.n_topics,
            "passes": model.refine,
            "seconds": seconds,
            "workers_limit_gb": WORKERS * limit / 1e9,
            "workers_lost": len(workers - set(client.nthreads())),
            "sent_by_workers_gb": sum(moved.values()) / 1e9,
            "client_peak_gb": peak_gb(),
        }


def larger_than_memory() -> dict:
    K, n_chunks, size = 16, 270, 8000
    model = nmfcore.TopicModel(K, refine=10, progress=False)
    row = fit_on_cluster(corpus(K, n_chunks, size), model, 6e8)
    error = l1_error(model.components_, nmfcore.load_nyt_topics().topics[:K])
    return row | {"corpus_gb": 8e-9 * n_chunks * chunk(K, size, 0).nnz, "l1_to_truth": error}


def agreement() -> dict:
    K, n_chunks, size = 100, 6, 7000
    model, counts = (
        nmfcore.TopicModel(K, progress=False),
        sp.vstack([chunk(K, size, i) for i in range(n_chunks)]),
    )
    row = fit_on_cluster(corpus(K, n_chunks, size), model, 4e9)
    start = perf_counter()
    in_memory = nmfcore.TopicModel(K, progress=False).fit(counts).components_
    row |= {"seconds_in_memory": perf_counter() - start, "corpus_gb": 8e-9 * counts.nnz}
    return row | {"largest_l1_to_memory": np.abs(model.components_ - in_memory).sum(axis=1).max()}


def main() -> None:
    record = Record("cluster", ("dask", "distributed"))
    for case in (larger_than_memory, agreement):  # in this order, since peak memory only rises
        if not record.has(case=case.__name__):
            record.add(case=case.__name__, seed=0, **case())
    record.publish()


if __name__ == "__main__":
    main()
