"""`factorize` beside scikit-learn's NMF, both at their default starts and stopping rules.

python -m experiments.factorize          adds the rows that data/results/factorize.csv lacks
"""

import time
import warnings
from statistics import median

import numpy as np
import scipy.io
import scipy.sparse as sp
from sklearn.decomposition import NMF

from nmfcore import factorize, load_sotu
from nmfcore.local.problem import Problem

from .record import SHARED, Record


def inputs():
    rng = np.random.default_rng(7)
    faces, scene = (
        scipy.io.loadmat(SHARED / f"data/matrices/{name}.mat")["X"] for name in ("CBCL", "Moffet")
    )
    yield "CBCL faces", faces, 49
    yield "Moffet scene", scene.clip(0), 8
    yield (
        "Poisson counts",
        rng.poisson(rng.gamma(0.3, 1, (2000, 30)) @ rng.gamma(0.3, 1, (30, 1000))) * 1.0,
        30,
    )
    product = rng.random((2000, 20)) @ rng.random((20, 1000))
    yield "product plus noise", product + 0.5 * rng.random(product.shape), 20
    yield "exact product", product, 20
    yield "sparse noise", sp.random_array((5000, 3000), density=0.01, rng=rng, format="csr"), 20
    yield "State of the Union", load_sotu().counts.astype(float), 25
    yield (
        "NYT articles",
        sp.csr_array(sp.load_npz(SHARED / "data/nyt/counts.npz")[200_000:210_000], dtype=float),
        50,
    )


def timed(function, *arguments):
    time.sleep(0.2)  # until the previous run's BLAS threads have stopped spinning
    start = time.perf_counter()
    return function(*arguments), time.perf_counter() - start


def main():
    warnings.filterwarnings("ignore", "Maximum number of iterations")
    record = Record("factorize", ("scikit-learn",))
    for name, M, r in inputs():
        for loss, options in [("frobenius", {}), ("kl", {"beta_loss": "kullback-leibler", "solver": "mu"})]:
            if record.has(data=name, loss=loss):
                continue
            peer = NMF(r, random_state=0, **options)
            A, peer_seconds = timed(peer.fit_transform, M)
            # With `largest` at 1 the problem keeps M's own scale, in which the factors are.
            measure = Problem(sp.csc_array(M) if sp.issparse(M) else M * 1.0, loss, largest=1).measure
            factorize(M, r, loss)  # loads the kernels
            fits, seconds = zip(*(timed(factorize, M, r, loss, None, seed) for seed in range(5)), strict=True)
            ratios = [measure(fit.A.T, fit.W) / measure(A.T, peer.components_) for fit in fits]
            record.add(
                data=name,
                shape="{} x {}".format(*M.shape),
                r=r,
                loss=loss,
                seconds=median(seconds),
                peer_seconds=peer_seconds,
                speed_up=peer_seconds / median(seconds),
                loss_ratio=median(ratios),
                worst_loss_ratio=max(ratios),
                iterations=median(len(fit.errors) - 1 for fit in fits),
            )
    record.publish()


if __name__ == "__main__":
    main()
