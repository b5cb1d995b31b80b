"""How many topics? The rank of Q, read from its spectrum. `TopicModel(n_topics="auto")` uses this.

The exact Q of K topics has K positive eigenvalues, and sampling adds more, as large as those of a corpus
with shuffled tokens. Real text has no such end: its eigenvalues fade away, down to single words that
tend to repeat. There we stop when one more topic would add under 1% to what the others explain.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import scipy.sparse as sp

from .._engine import lanes
from .._engine.arrays import Floats, Singles
from ._blocks import Block
from .cooccurrence import CooccurrenceOperator, _multiply_block

_LEAST_GAIN = 0.01
_MAX_BASIS = 1024


def count_topics(Q: CooccurrenceOperator, rng: np.random.Generator) -> tuple[int, Floats]:
    """An estimate of K, and the curve behind it: rows of (eigenvalue, the bar it must clear), to past K.

    The matrix is Q with each document weighted by its length, and with rows and columns divided by the
    square roots of the words' probabilities. These are padded, so that the rarest words add little noise.
    """
    sums, weights = Q.blocks.sweep(_tally, len(Q.p), states=Q.weights)
    padded = sums[:, :1] + sums[:, 0].sum() / Q.n_documents
    noise, repeats = (sums[:, 1:] / padded).T
    scale, own = (padded**-0.5).astype(np.float32), noise[:, None].astype(np.float32)

    def multiply(X: Singles) -> Singles:
        product, _ = Q.blocks.sweep(_multiply_block, lanes.padded(scale * X), states=weights)
        return scale * product[:, : X.shape[1]] - own * X

    before = np.zeros(0)
    for values in _eigenvalues(multiply, len(noise), rng):
        spectrum = np.column_stack([values, _bars(values, noise, repeats.sum(), Q.n_documents)])
        seen = _last_to_clear(spectrum)
        K = seen + _hidden_topics(values, seen, noise, repeats.sum(), Q.n_documents)
        # The first eigenvalue to fail must be too far below its bar to reach it at its present pace.
        if (
            len(before) > 3 * K
            and 2 * (values[seen] - before[seen]) < np.ptp(spectrum[seen]) + 0.005 * values[seen]
        ):
            break
        before = values
    return K, spectrum[: K + max(10, K // 2)]


def noise_edge(variances: Floats, n_documents: int) -> float:
    """The largest eigenvalue that sampling alone would give, with no need to shuffle the corpus.

    It is the edge of Marchenko and Pastur's law for words of unequal variance, less the self-pairs.
    For V words of variance 1 / n, it comes to (V / D + 2 sqrt(V / D)) / n.
    """
    s = 1 / (1 + np.geomspace(1e-3, 1e3, 80))[:, None] / variances.max()
    a = np.sum(variances / (1 - s * variances), axis=1, keepdims=True) / n_documents
    return float(np.min(a / 2 + np.sqrt(a * a / 4 + a / s)))


def describe_spectrum(spectrum: Floats, K: int) -> str:
    """The curve behind the choice of K topics, as a few lines of text."""
    seen = _last_to_clear(spectrum)
    lines = [f"Number of topics: {K}. Eigenvalue {seen} of the co-occurrences is the last to clear its bar."]
    if seen < K:
        lines.append(
            f"The other {K - seen} are too weak to show, and come from repeated words or chosen anchors."
        )
    ranks = np.r_[np.linspace(2, len(spectrum), 7).round(), seen, seen + 1].astype(int)
    for k in np.unique(ranks.clip(1, len(spectrum))):
        ratio = spectrum[k - 1, 0] / spectrum[k - 1, 1]
        chart = "#" * int(np.clip(10 * ratio, 0, 40))
        lines.append(f"{k:5} {ratio:7.2f} x bar  {chart[:10]:<10}|{chart[10:]}{'  <-' if k == seen else ''}")
    return "\n".join(lines)


def _last_to_clear(spectrum: Floats) -> int:
    return 1 + int(np.flatnonzero(spectrum[:, 0] > spectrum[:, 1]).max(initial=0))


def _bars(values: Floats, noise: Floats, trace: float, n_documents: int) -> Floats:
    """What each eigenvalue must exceed. The true ones sum to the trace, which counts repeated words."""
    # Repeats that the topics so far do not account for are bursts, and make every word noisier.
    unexplained = np.maximum(trace - np.cumsum(np.maximum(values, 0)), 0)
    ranks = np.arange(1, len(values) + 1)
    edge = noise_edge(noise, n_documents) * np.sqrt(_room(noise, ranks))
    floor = edge + (edge + np.average(noise, weights=noise)) * unexplained / noise.sum()
    # The edge is good to a few percent. A false topic matters most where there are few true ones.
    floor *= 1 + 1.5 / (ranks + 4)
    # And if the spectrum falls off a cliff to about this floor, then the noise starts there.
    for cliff in np.flatnonzero((values[:-1] > 2 * values[1:]) & (values[1:] < 1.15 * floor[1:]))[:1]:
        floor[cliff + 1 :] *= 1.15 if cliff else 1
    gains = np.maximum(values - floor, 0)
    # If K topics made the corpus, the misfit vanishes at K, and with it the demand for a gain.
    misfit = np.maximum(unexplained, np.cumsum(gains) - trace)
    misfit[n_documents // 10 :] = np.inf  # topics of a few documents each can fit anything
    return floor + _LEAST_GAIN * np.minimum(np.cumsum(gains) - gains[0], misfit)


def _hidden_topics(values: Floats, seen: int, noise: Floats, trace: float, n_documents: int) -> int:
    """How many topics lie within the noise, where the spectrum sinks into it with no cliff.

    Noise lifts a true eigenvalue x > b to x + a + b^2 / x, and swallows those below b. What the visible
    ones leave of the trace is therefore the sum of hidden ones, each at most b.
    """
    if seen == len(values) or (seen > 1 and values[seen - 1] > 1.2 * values[seen]):
        return 0
    noise = noise * _room(noise, seen)
    a = noise.sum() / n_documents
    b, lifted = (noise_edge(noise, n_documents) - a) / 2, values[:seen] - a
    strengths = (lifted + np.sqrt(np.maximum(lifted**2 - 4 * b * b, 0))) / (2 * b)
    at_least = trace / b - strengths.sum()  # chance alone can make this 6
    if at_least > min(n_documents / 100, len(noise) / 5, 250) - seen:
        return 0  # more topics than the corpus could teach: these are the bursts of real text
    # The trace is noisy. A steadier guess is that as many topics lie just below b as just above it.
    by_density = min(np.sum(strengths < 2.5) - 3, 1.5 * at_least + 6)
    return round(max(at_least if at_least > 6 else 0, by_density))


def _room(noise: Floats, n_topics: Any) -> Any:
    """The share of the dimensions that so many topics leave to the noise."""
    return np.maximum(0.5, 1 - n_topics * np.sum(noise**2) / noise.sum() ** 2)


def _tally(block: Block, inverse_pairs: Floats, V: int) -> tuple[Floats, Floats]:
    """Per word, its weighted pairs with any token, itself and its repeats. Per document, length / pairs."""

    def matrix(entries: Floats) -> sp.csr_array:
        return sp.csr_array((entries, block.words, block.starts), (len(inverse_pairs), V))

    h = block.counts.astype(float)
    H = matrix(h)
    lengths = H @ np.ones(V)
    weights = lengths * inverse_pairs
    own, squares = weights @ matrix(np.minimum(h, h * h)), weights @ matrix(h * h)
    return np.column_stack([weights * lengths @ H - own, own, squares - own]), weights


def _eigenvalues(multiply: Callable[[Any], Any], V: int, rng: np.random.Generator) -> Iterator[Any]:
    """Ever better lower bounds on a symmetric operator's top eigenvalues, by the block Lanczos method."""
    size, due, limit = 0, 64, min(V, _MAX_BASIS)
    basis, projected = np.empty((limit, V), np.float32), np.zeros((limit, limit))
    image = rng.standard_normal((lanes.LANES, V), dtype=np.float32)
    while size < limit:
        new = image[: limit - size]
        # A trace of noise supplies fresh directions when the operator has run out of them.
        new = new + 1e-4 * np.abs(new).max(initial=1e-9) * (rng.random(new.shape, dtype=np.float32) - 0.5)
        for _ in range(2):  # the second round removes the first one's rounding
            new = (new - new @ basis[:size].T @ basis[:size]).astype(float)
            new = (np.linalg.inv(np.linalg.cholesky(new @ new.T)) @ new).astype(np.float32)
        basis[size : size + len(new)] = new
        image, size = multiply(new.T).T, size + len(new)
        projected[size - len(new) : size, :size] = image @ basis[:size].T
        if size >= min(due, limit):
            due = size * 5 // 4
            yield np.linalg.eigvalsh(projected[:size, :size])[::-1]
