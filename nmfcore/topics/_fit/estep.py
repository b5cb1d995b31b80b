"""The E step: share each token among the topics, in proportion to theta[k] * A[word, k].

Refinement, `transform` and held-out scoring all run this one kernel. They differ in how a document's
topic counts N become its next theta, and in how many times they go round.
"""

from typing import Any, NamedTuple

import numpy as np

from ..._engine import lanes
from ..._engine.arrays import Singles
from ..._engine.gather import four_counts, four_words, prefetch_four, rows_ahead
from ..._engine.kernels import compiled
from ..._engine.lanes import LANES, fill, larger, load, store, total
from .._blocks import Block


class Rule(NamedTuple):
    """theta = max(N - discount, 0) + alpha, `steps` times or until N moves by under `tol` of its sum."""

    alpha: float
    discount: float = 0.0
    steps: int = 1
    tol: float = 0.0
    momentum: float = 0.0  # each step goes this much further than plain EM


def e_step(block: Block, N: Singles | None, A: Singles, rule: Rule, collect: bool) -> tuple[Any, Singles]:
    """Update the documents' topic counts N (None: start with equal topics), given topics A (V x K).

    Matrices have the layout of `lanes.padded`, and A has no zero row. With `collect`, also returns the
    V x K sums whose product with A is the expected number of tokens of each word in each topic.
    """
    width = A.shape[1]
    new = lanes.zeros(len(block.starts) - 1, width)
    sums = lanes.zeros(len(A) if collect else 0, width)
    alpha, discount, steps, tol, momentum = rule
    numbers = np.array([alpha, discount, tol, momentum], dtype=np.float32)
    _update(*block, new if N is None else N, A, numbers, steps, lanes.zeros(2, width), new, sums)
    return sums, new


@compiled(error_model="numpy")
def _update(
    starts: Any,
    words: Any,
    counts: Any,
    old: Any,
    A: Any,
    numbers: Any,
    steps: int,
    work: Any,
    N: Any,
    sums: Any,
) -> None:
    alpha, discount, tol, momentum = numbers[0], numbers[1], numbers[2], numbers[3]
    THETA, PULL, width, ahead = 0, 1, A.shape[1], rows_ahead(A)
    for d in range(len(starts) - 1):
        for k in range(0, width, LANES):
            store(N, d, k, load(old, d, k))
        end = starts[d + 1]
        for step in range(steps):
            collect = len(sums) > 0 and step == steps - 1
            for k in range(0, width, LANES):
                store(work, THETA, k, larger(load(N, d, k) - discount, 0) + alpha)
                store(work, PULL, k, fill(0))

            for j in range(starts[d], end, 4):
                (a, b, c, e), h = four_words(words, j, end - 1), four_counts(counts, j, end)
                soon = four_words(words, j + ahead, len(words) - 1)
                pa = pb = pc = pe = fill(1e-30)
                for k in range(0, width, LANES):
                    theta = load(work, THETA, k)
                    pa, pb = pa + theta * load(A, a, k), pb + theta * load(A, b, k)
                    pc, pe = pc + theta * load(A, c, k), pe + theta * load(A, e, k)
                    if collect:
                        prefetch_four(sums, soon, k)
                ua, ub, uc, ue = h[0] / total(pa), h[1] / total(pb), h[2] / total(pc), h[3] / total(pe)
                for k in range(0, width, LANES):
                    pull = load(A, a, k) * ua + load(A, b, k) * ub + load(A, c, k) * uc + load(A, e, k) * ue
                    store(work, PULL, k, load(work, PULL, k) + pull)
                    if collect:
                        theta = load(work, THETA, k)
                        store(sums, a, k, load(sums, a, k) + theta * ua)
                        store(sums, b, k, load(sums, b, k) + theta * ub)
                        store(sums, c, k, load(sums, c, k) + theta * uc)
                        store(sums, e, k, load(sums, e, k) + theta * ue)
                    if step == 0:
                        prefetch_four(A, soon, k)

            moved = length = fill(0)
            for k in range(0, width, LANES):
                tokens = load(work, THETA, k) * load(work, PULL, k)
                change = tokens - load(N, d, k)
                store(N, d, k, larger(tokens + change * momentum, tokens * 0.3))
                moved, length = moved + larger(change, 0), length + tokens
            if total(moved) < tol * total(length):
                break
