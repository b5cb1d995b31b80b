"""Counting the entries of a vocabulary that are not single words, such as "new york", "2008" and "c++"."""

import string
from collections import defaultdict
from itertools import count

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import scipy.sparse as sp

from ..corpus import Tokenizer
from .pieces import Pieces


def count_phrases(pieces: Pieces, phrases: list[str], tokenizer: Tokenizer) -> sp.csr_array:
    """How often each text has each phrase.

    The phrases' symbols make a tree, and we walk down it from every place in the texts at once.
    """
    spelled = [tokenizer.symbols_in(phrase)[:-1] for phrase in phrases]
    numbers = {symbol: n for n, symbol in enumerate(set().union(*spelled), 1)}  # 0 is any other
    children: dict[int, int] = defaultdict(count(1).__next__)  # by node * width + symbol; the root is 0
    leaves, width = [], len(numbers) + 1
    for phrase in spelled:
        node = 0
        for symbol in phrase:
            node = children[node * width + numbers[symbol]]
        leaves.append(node)
    edges, symbols_of = pd.Index(children, dtype=np.int64), _symbols(pieces.distinct, numbers, tokenizer)

    def count_batch(batch: pa.ListArray) -> sp.csr_array:
        lists = symbols_of.take(batch.values)
        symbols, starts = np.append(lists.values, 0), lists.offsets.to_numpy()[batch.offsets]
        places = np.flatnonzero(symbols)
        walks = np.stack([places, np.searchsorted(starts, places, "right") - 1, np.zeros_like(places)])
        reached = [walks[1:, :0]]
        while walks.size:
            places, texts, nodes = walks
            nodes = edges.get_indexer(nodes * width + symbols[places]) + 1
            walks = np.stack([places + 1, texts, nodes])[:, (nodes > 0) & (places < starts[texts + 1])]
            reached.append(walks[1:])
        texts, nodes = np.hstack(reached).astype(np.int32)
        visits = sp.csr_array((np.ones_like(nodes), (texts, nodes)), (len(batch), len(edges) + 1))
        return visits[:, leaves]

    return sp.vstack(list(map(count_batch, pieces.batches)), format="csr")


def _symbols(pieces: pa.Array, numbers: dict[str, int], tokenizer: Tokenizer) -> pa.LargeListArray:
    """The numbers of each piece's symbols."""
    # Most pieces are a word of no phrase and some punctuation, and only the punctuation tells them apart.
    cores = pc.ascii_trim(pieces, string.punctuation)
    idle = pc.and_not(pc.ascii_is_alpha(cores), pc.is_in(cores, pa.array(numbers, cores.type)))
    kinds = pc.if_else(idle, pc.replace_substring_regex(pieces, "[a-z]+", "\0"), pieces).dictionary_encode()
    lists = ([numbers.get(x, 0) for x in tokenizer.symbols_in(kind)] for kind in kinds.dictionary.to_pylist())
    return pa.array(lists, pa.large_list(pa.int32())).take(kinds.indices)
