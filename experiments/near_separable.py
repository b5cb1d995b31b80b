"""`separable_nmf`'s methods under noise: `python -m experiments.near_separable [robustness] [moffet]`."""

import sys
from itertools import product

import numpy as np
import scipy.io

from nmfcore.separable import METHODS, separable_nmf
from nmfcore.separable.synthetic import benchmark

from .record import SHARED, Record

BENCHMARKS = {
    ("middle", None): [0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5],
    ("dirichlet", None): [0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5],
    ("middle", 1e3): [0.002, 0.005, 0.02, 0.05, 0.1, 0.3, 0.5],
    ("dirichlet", 1e3): [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1],
}


def share_found(truth, method):
    """The share of the true anchors that a method returns. The LPs are told the size of the noise."""
    noise = np.abs(truth.M - truth.A @ truth.W).sum(axis=1).max()
    eps = {"hottopixx": noise, "gillis_luce": noise / 2}.get(method)  # they allow an error of 2 eps
    try:
        anchors = separable_nmf(truth.M, 10, method, normalize=False, eps=eps).anchors
    except ValueError:  # it found fewer than ten anchors, and says so
        return 0.0
    return np.isin(truth.anchors, anchors).mean()


def robustness():
    record = Record("separable_robustness", ("highspy",))
    for ((kind, condition), deltas), method in product(BENCHMARKS.items(), METHODS[:8]):
        for delta in deltas:
            key = {"kind": kind, "condition": condition or 0, "method": method, "delta": delta}
            if method != "smoothed_spa" and not record.has(**key):  # with one pure row each, it is SPA
                seeds = range(100, 104 if method in ("hottopixx", "gillis_luce") else 125)
                found = [
                    share_found(benchmark(kind, delta, condition=condition, seed=s), method) for s in seeds
                ]
                record.add(**key, found=np.mean(found), worst=min(found), trials=len(found))
    record.publish()


def moffet():
    record = Record("separable_moffet")
    M = scipy.io.loadmat(SHARED / "data" / "matrices" / "Moffet.mat")["X"].T
    spectrum = np.linalg.svd(M, compute_uv=False)
    for r in (3, 4, 6):
        floor = np.linalg.norm(spectrum[r:]) / np.linalg.norm(spectrum)
        for method in ("svd", *METHODS[:6]):
            if not record.has(r=r, method=method):
                record.add(
                    r=r, method=method, error=floor if method == "svd" else separable_nmf(M, r, method).error
                )
    record.publish()


if __name__ == "__main__":
    for name in sys.argv[1:] or ["robustness", "moffet"]:
        {"robustness": robustness, "moffet": moffet}[name]()
