"""The pass over documents on a Dask cluster. Blocks and states stay with the workers; sums come back."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from operator import add, itemgetter
from typing import Any

import dask
import numpy as np
from distributed import Client, get_client

from .blocks import Block, Blocks, as_counts, common_width, cut

_FAN_IN = 4


class ClusterBlocks(Blocks):
    """A block for each of `parts`, delayed count matrices (documents x words). Workers spill as needed."""

    in_memory = False

    def __init__(self, parts: list[Any], client: Client) -> None:
        self.client = client
        loaded = [dask.delayed(_load, nout=2)(part) for part in parts]
        futures = client.compute([piece for pair in loaded for piece in pair])
        sizes = np.array(client.gather(futures[::2]), dtype=np.int64).reshape(-1, 3)
        self.blocks = [block for block, size in zip(futures[1::2], sizes, strict=True) if size[0]]
        if not self.blocks:
            raise ValueError("the corpus has no documents")
        self.n_words = common_width(sizes[sizes[:, 0] > 0, 1].tolist())
        self.n_documents, _, self.n_entries = sizes.sum(axis=0).tolist()

    def sweep(
        self,
        function: Callable[..., tuple[Any, Any]],
        *parameters: Any,
        states: Sequence[Any] | None = None,
    ) -> tuple[Any, list[Any]]:
        # Scattered data would die with its worker. As a task, the parameters stay with the scheduler,
        # which can then replay a lost block's passes and arrive at the very same state.
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
            call = self.client.submit(_Call(function, parameters).itself, pure=False)
        states = states or [None] * len(self.blocks)
        results = self.client.map(_run, [call] * len(states), self.blocks, states, pure=False)
        sums, new_states = (self.client.map(itemgetter(i), results, pure=False) for i in (0, 1))
        del results  # so that each is freed once it has been split
        while len(sums) > 1:
            groups = [sums[first : first + _FAN_IN] for first in range(0, len(sums), _FAN_IN)]
            sums = self.client.map(_add, groups, pure=False)
            del groups
        total = sums[0].result()
        return total.copy() if isinstance(total, np.ndarray) else total, new_states  # callers may change it

    def fetch(self, handles: Sequence[Any]) -> Iterator[Any]:
        return (handle.result() for handle in handles)


def open_client() -> Client | None:
    try:
        return get_client()
    except ValueError:
        return None


class _Call:
    """Keeps a pass's parameters from Dask, which would take tuples and strings among them for tasks."""

    def __init__(self, function: Callable[..., Any], parameters: tuple[Any, ...]) -> None:
        self.function, self.parameters = function, parameters

    def itself(self) -> "_Call":
        return self


def _run(call: _Call, block: Block, state: Any) -> Any:
    return call.function(block, state, *call.parameters)


def _add(terms: list[Any]) -> Any:
    return reduce(add, terms)


def _load(part: Any) -> tuple[tuple[int, int, int], Block | None]:
    if part.shape[0] == 0:
        return (0, 0, 0), None
    matrix = as_counts(part)
    return (*matrix.shape, matrix.nnz), cut(matrix, 1)[0]
