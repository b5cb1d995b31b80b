"""Certified bounds on the classic test matrices, each shuffled and rescaled."""

from time import perf_counter

import numpy as np

from nmfcore import nonnegative_rank
from nmfcore.exact import examples

from .record import Record

TIME_LIMIT = 60
MATRICES = {
    "S4": examples.S4,
    "H6": examples.H6,
    **{f"{n}-gon": examples.ngon(n) for n in [*range(3, 17), 32]},
    **{f"LEDM{n}": examples.ledm(n) for n in (6, 8, 12, 16, 32)},
    **{f"UDISJ{n}": examples.udisj(n) for n in (4, 5, 6)},
    "cube": examples.cube(),
    "dodecahedron": examples.dodecahedron(),
    "24-cell": examples.cell24(),
    "icosidodecahedron": examples.icosidodecahedron(),
}


def main() -> None:
    record = Record("certified_rank", ("python-sat", "python-flint"))
    for seed, (name, M) in enumerate(MATRICES.items(), start=100):
        if record.has(matrix=name):
            continue
        start = perf_counter()
        bounds = nonnegative_rank(examples.disguise(M, seed), TIME_LIMIT)
        record.add(
            matrix=name,
            rows=len(M),
            columns=M.shape[1],
            rank=np.linalg.matrix_rank(M),
            lower=bounds.lower,
            upper=bounds.upper,
            exact=bounds.exact,
            seconds=round(perf_counter() - start, 2),
            time_limit=TIME_LIMIT,
            reason=bounds.reason,
        )
    record.publish()


if __name__ == "__main__":
    main()
