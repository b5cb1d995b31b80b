"""The loner tests against one LP per row in HiGHS: `python -m experiments.loners`."""

import subprocess
import sys
import tempfile
import time
from itertools import product

import highspy
import numpy as np
import scipy.sparse

from nmfcore._engine.threads import thread_map
from nmfcore.separable import (
    find_loners,
    find_robust_loners,
    hull_distance,
    ignored_radius,
    noise_limit,
    robustness,
)
from nmfcore.separable.synthetic import planted

from .record import Record

# name: m, n, r, Dirichlet concentration, kind of noise, rows on which HiGHS runs
CASES = {
    "exact": (2000, 50, 10, 1.0, None, 2000),
    "noisy": (2000, 50, 10, 1.0, "spread", 2000),
    "crowded corners": (2000, 50, 5, 0.2, "spread", 400),
    "spiky noise": (2000, 50, 10, 0.5, "spiky", 400),
    "rank-deficient": (2000, 50, 60, 0.5, None, 400),
    "large exact": (20000, 100, 20, 1.0, None, 8),
    "large noisy": (20000, 100, 20, 1.0, "spread", 8),
    "large spiky": (20000, 100, 20, 0.1, "spiky", 8),
}

FIRST_CALL = """
import sys, time, numpy as np
M, eps, alpha = np.load(sys.argv[1]), *map(float, sys.argv[2:])
start = time.perf_counter()
import nmfcore
nmfcore.find_robust_loners(M, eps, alpha) if eps else nmfcore.find_loners(M)
print(time.perf_counter() - start)
"""


def instance(m, n, r, concentration, noise, seed=2012):
    """M, and its ε (90% of what the guarantee allows) and α."""
    rng = np.random.default_rng(seed)
    W = rng.random((r, n))
    if noise is None:
        return planted(m, W, concentration=concentration, seed=seed).M, 0.0, 1.0
    alpha = robustness(W)
    eps = 0.9 * noise_limit(alpha)
    M = planted(m, W, eps=eps * (noise == "spread"), concentration=concentration, seed=seed).M
    if noise == "spiky":  # all of a row's noise in two entries, which least squares handles worst
        rows, source = np.arange(m), rng.integers(n, size=m)
        moved = np.minimum(eps / 2, M[rows, source])
        M[rows, source] -= moved
        M[rows, rng.integers(n, size=m)] += moved
    return M, eps, alpha


def plain_distances(M, rows, radius, *, form, strategy, warm):
    """Each row's distance to the hull beyond `radius`. Only bounds change from row to row.

    Also returns the seconds taken, without those for building the model.
    """
    (m, n), inf, highs = M.shape, highspy.kHighsInf, highspy.Highs()
    for option, value in {"output_flag": False, "presolve": "off", "simplex_strategy": strategy}.items():
        highs.setOptionValue(option, value)
    if form == "primal":  # min sum(p + q) with λM + p - q = x and sum(λ) = 1
        matrix = np.block([[M.T, np.eye(n), -np.eye(n)], [np.ones(m), np.zeros(2 * n)]])
        highs.addVars(m + 2 * n, np.zeros(m + 2 * n), np.full(m + 2 * n, inf))
        highs.changeColsCost(2 * n, np.arange(m, m + 2 * n), np.ones(2 * n))
        lower = upper = np.ones(n + 1)
    else:  # min t - y·x with My <= t and |y| <= 1
        matrix = np.c_[M, -np.ones(m)]
        highs.addVars(n + 1, np.r_[-np.ones(n), -inf], np.r_[np.ones(n), inf])
        lower, upper = np.full(m, -inf), np.zeros(m)
    csr = scipy.sparse.csr_array(matrix)
    highs.addRows(len(matrix), lower, upper, csr.nnz, csr.indptr, csr.indices, csr.data)

    distances, hidden, start = [], [], time.perf_counter()
    for x in M[rows]:
        near = np.flatnonzero(np.abs(M - x).sum(axis=1) <= radius)
        for indices, shown in [(hidden, True), (near, False)]:
            for j in indices:
                if form == "primal":
                    highs.changeColBounds(j, 0, inf if shown else 0)
                else:
                    highs.changeRowBounds(j, -inf, 0 if shown else inf)
        hidden = near
        if form == "primal":
            for i in range(n):
                highs.changeRowBounds(i, x[i], x[i])
        else:
            highs.changeColsCost(n + 1, np.arange(n + 1), np.r_[-x, 1])
        if not warm:
            highs.clearSolver()
        highs.run()
        if highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:  # a stale basis can fail
            highs.clearSolver()
            highs.run()
        assert highs.getModelStatus() == highspy.HighsModelStatus.kOptimal, highs.getModelStatus()
        distances.append(abs(highs.getObjectiveValue()))
    return np.array(distances), time.perf_counter() - start


def timed(function):
    start = time.perf_counter()
    return function(), time.perf_counter() - start


def best_settings(M, radius):
    """The fastest of eight ways to call HiGHS, on a few rows. Large inputs try four."""
    rows = np.arange(12 if len(M) <= 2000 else 2)
    forms = ["primal", "dual"] if len(M) <= 2000 else ["primal"]
    trials = [
        {"form": form, "strategy": strategy, "warm": warm}
        for form, strategy, warm in product(forms, [1, 4], [True, False])  # 1 is dual simplex, 4 primal
    ]
    return min(trials, key=lambda trial: plain_distances(M, rows, radius, **trial)[1])


def measure(case):
    m, n, r, concentration, noise, n_plain = CASES[case]
    M, eps, alpha = instance(m, n, r, concentration, noise)
    runs = [timed(lambda: find_robust_loners(M, eps, alpha) if eps else find_loners(M)) for _ in range(4)]
    found, seconds = runs[0][0], np.median([seconds for _, seconds in runs[1:]])
    with tempfile.NamedTemporaryFile(suffix=".npy") as file:
        np.save(file.name, M)
        first = subprocess.check_output([sys.executable, "-c", FIRST_CALL, file.name, str(eps), str(alpha)])

    rows, radius = np.arange(n_plain), max(ignored_radius(eps, alpha), 1e-7)
    settings = best_settings(M, radius)
    halves = list(thread_map(lambda half: plain_distances(M, half, radius, **settings), np.split(rows, 2)))
    plain = np.mean([seconds for _, seconds in halves]) * m / n_plain  # HiGHS gets both cores too
    differ = (np.concatenate([values for values, _ in halves]) > max(2 * eps, 1e-7)) != np.isin(rows, found)
    fresh = min(timed(lambda j=j: hull_distance(M[j], np.delete(M, j, axis=0)))[1] for j in range(2))
    return {
        **{"case": case, "m": m, "n": n, "r": r, "loners": len(found), "seconds": seconds},
        **{"first_call_s": float(first), "highs_s": plain, "highs_rows": n_plain, "cvxpy_row_s": fresh},
        **{"disagreements": int(differ.sum()), "speedup": plain / seconds, **settings},
    }


if __name__ == "__main__":
    results = Record("loners", ("highspy", "cvxpy"))
    for name in CASES:
        if not results.has(case=name):
            results.add(**measure(name))
    results.publish()
