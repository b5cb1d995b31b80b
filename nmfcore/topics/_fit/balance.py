"""The documents as a fit should weigh them: in tokens, and with none able to buy a topic for itself.

Likelihood counts tokens, so one book among short posts, or one post sent a thousand times, would get
topics of its own. We scale the longest documents down, and keep only a few of each document's copies.
"""

from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp
from scipy.special import gammaln, xlogy

from ..._engine.arrays import Array, Flags, Floats, Indices
from ..._engine.bits import random_bits
from ..._engine.kernels import compiled
from .._blocks import Block, Blocks, token_sizes

FEW_COPIES = 3  # times as many as the median document has
# A document of more different words than this is known by samples of them, which most near-copies share.
_SHORT, _N_SAMPLES, _SAMPLE_SIZE = 20, 3, 16


class _Survey(NamedTuple):
    """Of the documents in a block."""

    lengths: Floats
    token_sizes: Floats
    fingerprints: Array  # (documents, _N_SAMPLES)
    divisor: int  # the largest that all the counts share, if they are whole


def balanced(blocks: Blocks) -> Blocks:
    """The same blocks, with surplus copies emptied and the other documents rescaled."""
    spread, states = blocks.sweep(_survey, blocks.n_words)
    *parts, divisors = zip(*blocks.fetch(states), strict=True)
    lengths, sizes, fingerprints = map(np.concatenate, parts)
    if not (filled := lengths > 0).any():
        return blocks
    if (sizes != 1).any():
        token = _lower_median(sizes[filled])
    else:  # in documents of a word or two, a common divisor could be chance
        token = np.gcd.reduce(divisors) if blocks.n_entries > 2 * filled.sum() else 1

    few = FEW_COPIES * _lower_median(np.unique(fingerprints[filled, 0], return_counts=True)[1])
    earlier, n_copies = _copies(fingerprints)
    surplus = filled & (earlier >= few)
    longest = _longest_allowed(lengths[~surplus] / token)
    scales = 1 / np.maximum(token, lengths / longest)
    if not surplus.any() and (scales == 1).all():
        return blocks
    orders = np.column_stack([scales, earlier * surplus, n_copies])
    ends = np.cumsum([len(part) for part in parts[0]])
    return blocks.rewritten(_reweigh, spread, few, states=np.split(orders, ends[:-1]))


def _longest_allowed(lengths: Floats) -> float:
    """Three times what nine documents in ten stay under, or if that is more, a thousandth of the corpus."""
    if not len(lengths := lengths[lengths > 1]):
        return np.inf
    longest = 3 * np.quantile(lengths, 0.9, method="lower")
    while (share := np.minimum(lengths, longest).sum() / 1000) > 1.01 * longest:  # the corpus, once scaled
        longest = share
    return float(longest)


def _lower_median(values: Array) -> float:
    return float(np.quantile(values, 0.5, method="lower"))


def _copies(fingerprints: Array) -> tuple[Indices, Indices]:
    """For each document, how many earlier ones share a fingerprint with it, and how many do in all."""
    earlier, n_copies = np.zeros((2, len(fingerprints)), np.intp)
    for column in fingerprints.T:
        _, group, sizes = np.unique(column, return_inverse=True, return_counts=True)
        crowded = np.flatnonzero(sizes[group] > FEW_COPIES)
        crowded = crowded[np.argsort(group[crowded], kind="stable")]
        places = np.arange(len(crowded)) - np.searchsorted(group[crowded], group[crowded])
        earlier[crowded] = np.maximum(earlier[crowded], places)
        n_copies = np.maximum(n_copies, sizes[group])
    return earlier, n_copies


def _reweigh(block: Block, orders: Floats, spread: Floats, few: float) -> Block:
    (scales, earlier, n_copies), n_entries = orders.T, np.diff(block.starts)
    counts = block.counts * np.repeat(scales.astype(np.float32), n_entries)
    kept: Flags = earlier == 0
    if kept.all():
        return block._replace(counts=counts)
    repeated = sp.csr_array((counts, block.words, block.starts), (len(kept), len(spread)))[~kept]
    by_chance = _copies_by_chance(repeated, n_copies[~kept], spread)
    kept[~kept] = earlier[~kept] < few + np.floor(by_chance + 3 * np.sqrt(by_chance))
    entries = np.repeat(kept, n_entries)
    return Block(np.r_[0, np.cumsum(n_entries * kept)], block.words[entries], counts[entries])


def _copies_by_chance(documents: sp.csr_array, n_copies: Floats, spread: Floats) -> Floats:
    """About the most copies of each document that any topics could give. Short ones do recur by chance.

    No topic writes a document more often than its own word frequencies would. Given that its rarest word
    occurs, that chance rises by a factor of about e. The other documents with that word are the misses.
    For one or two words this says nothing, but their copies are still fewer than all their words' misses.
    """
    h, firsts = documents.data.astype(float), documents.indptr[:-1]
    n = np.add.reduceat(h, firsts)
    log_chance = gammaln(n + 1) - xlogy(n, n) + np.add.reduceat(xlogy(h, h) - gammaln(h + 1), firsts)
    chance = np.exp(1 + log_chance)
    misses = np.maximum(spread[documents.indices] - np.repeat(n_copies, np.diff(documents.indptr)), 0)
    odds = chance / np.maximum(1 - chance, 1e-9)
    fewest, all_misses = np.minimum.reduceat(misses, firsts), np.add.reduceat(misses, firsts)
    return np.where(chance < 1, np.minimum(odds * fewest, all_misses), all_misses)


def _survey(block: Block, _: None, V: int) -> tuple[Floats, _Survey]:
    """Sums each word's number of documents."""
    D = len(block.starts) - 1
    spread, lengths, fingerprints = np.zeros(V), np.zeros(D), np.zeros((D, _N_SAMPLES), np.uint64)
    lowest = np.empty((_N_SAMPLES, _SAMPLE_SIZE), np.uint64)
    _fingerprint(*block, block.counts.view(np.uint32), lowest, spread, lengths, fingerprints)
    divisor = 1 if block.counts.min(initial=2) == 1 else np.gcd.reduce(block.counts.astype(np.int64))
    return spread, _Survey(lengths, token_sizes(block.starts, block.counts), fingerprints, divisor)


@compiled()
def _fingerprint(
    starts: Any, words: Any, counts: Any, bits: Any, lowest: Any, spread: Any, lengths: Any, fingerprints: Any
) -> None:
    """MinHash: each (word, count) gets a random code and a bin, and a sample is each bin's lowest code."""
    for d in range(len(lengths)):
        for sample in range(_N_SAMPLES):
            for place in range(_SAMPLE_SIZE):
                lowest[sample, place] = ~np.uint64(0)
        whole, length = np.uint64(0), 0.0
        for j in range(np.uint64(starts[d]), np.uint64(starts[d + 1])):
            spread[np.uint32(words[j])] += 1
            code = random_bits(np.int64(words[j]) << 32 | np.int64(bits[j]))
            whole, length = whole + code, length + counts[j]
            for sample in range(_N_SAMPLES):
                code = code << np.uint64(21) | code >> np.uint64(43)
                place = code % np.uint64(_SAMPLE_SIZE)
                lowest[sample, place] = min(lowest[sample, place], code)
        lengths[d] = length
        for sample in range(_N_SAMPLES):
            sampled = np.uint64(0)
            for place in range(_SAMPLE_SIZE):
                sampled += lowest[sample, place]
            fingerprints[d, sample] = sampled if starts[d + 1] - starts[d] > _SHORT else whole
