"""Raw text to word counts, and the choice of the words worth keeping."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import compress, count
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from ..corpus import Corpus, Tokenizer
from .decode import read_text
from .pieces import AT_PUNCTUATION, AT_SPACES, count_pieces
from .stop_words import BY_LANGUAGE

MAX_WORDS = 30_000
EXCERPT = 400  # characters kept of each text
StopWords = str | Path | Iterable[str] | None


def count_words(
    texts: Iterable[str],
    *,
    vocabulary: Iterable[str] | None = None,
    model: Any = None,
    **pruning: Any,
) -> Corpus:
    """Count the words of each text. Every text gets a row, even if none of its words is kept.

    With a `vocabulary`, exactly those words are counted; with a fitted `model`, its words, by its tokenizer.
    Otherwise stop words go, as do words in too few documents to have a co-occurrence pattern (under 2, rising
    to under 10 from 10,000 documents), words in over 90% of 100 or more documents, and all but the 30,000
    commonest. The options of `prune` change these rules.
    """
    if isinstance(texts, str):
        raise ValueError("texts must be a list of documents, not one string")
    if model is not None and (vocabulary := model.vocabulary_) is None:
        raise ValueError("the model was fitted to counts with no vocabulary, so it cannot read text")
    excerpts: list[str] = []

    def noted(text: str) -> str:
        if not isinstance(text, str):
            raise ValueError(f"document {len(excerpts)} must be a string; got {text!r:.40}")
        excerpts.append(text[:EXCERPT] + "…" * (len(text) > EXCERPT))
        return text

    tokenizer = model and model.tokenizer_
    table = AT_PUNCTUATION if tokenizer is None or tokenizer.is_built_in else AT_SPACES
    piece_counts, pieces = count_pieces(map(noted, texts), table)
    tokenizer = tokenizer or Tokenizer.suited_to(pieces)
    spellings, words = _tally(pieces, tokenizer)
    corpus = Corpus(piece_counts @ spellings, words, tokenizer=tokenizer, excerpts=excerpts)
    if vocabulary is not None:
        wanted = np.array(list(vocabulary), dtype=object)
        folded = np.array([tokenizer.fold(word) for word in wanted], dtype=object)
        counts = corpus.counts_of(folded).sorted_indices()
        return prune(replace(corpus, counts=counts, vocabulary=wanted), **pruning)

    if len(words) == 0:
        raise ValueError("the text has no words")
    D = np.count_nonzero(np.diff(corpus.counts.indptr))  # blank lines must not change what is kept
    rules: dict[str, Any] = {
        "stop_words": "auto",
        "min_documents": min(max(D // 1000, 2), 10),
        "max_share": 0.9 if D >= 100 else 1,
        "max_words": MAX_WORDS,
    }
    rules |= {name: rule for name, rule in pruning.items() if rule is not None}
    max_words = rules.pop("max_words")
    corpus = prune(corpus, **rules)
    words = np.asarray(corpus.vocabulary)
    order = np.array(sorted(range(len(words)), key=words.tolist().__getitem__))  # faster than argsort
    corpus = replace(corpus, counts=corpus.counts[:, order], vocabulary=words[order])
    if len(words) > max_words:  # last, so that ties go by the alphabet
        corpus = prune(corpus, max_words=max_words)
    corpus.counts.sort_indices()
    return corpus


def prune(
    corpus: Corpus,
    *,
    stop_words: StopWords = None,
    min_documents: int | None = None,
    max_share: float | None = None,
    max_words: int | None = None,
) -> Corpus:
    """The corpus without some of its words. A rule left at None drops nothing.

    Out go `stop_words`, words in under `min_documents` documents or over `max_share` of those that are not
    empty, and all but the `max_words` in the most documents. `stop_words` is a list of words, or a string
    of files, languages, "auto" (English, and the corpus's language) or "none", joined by commas.
    """
    if all(rule is None for rule in (stop_words, min_documents, max_share, max_words)):
        return corpus
    if max_share is not None and not 0 < max_share <= 1:
        raise ValueError(
            f"max_share must be a fraction of the documents, above 0 and up to 1; got {max_share}"
        )
    if max_words is not None and max_words < 1:
        raise ValueError(f"max_words must be at least 1; got {max_words}")
    counts, words = corpus.counts, corpus.vocabulary
    if words is None:
        raise ValueError("words cannot be dropped without a vocabulary to name those that stay")
    D, spread = np.count_nonzero(np.diff(counts.indptr)), np.zeros(len(words), np.int64)
    for first in range(0, counts.nnz, 2**22):  # bincount makes a wider copy
        spread += np.bincount(counts.indices[first : first + 2**22], minlength=len(words))
    useful = (spread >= (min_documents or 0)) & (spread <= (max_share or 1) * D)
    if stop_words is not None:
        stops = set(map(Tokenizer.fold, _stop_words(stop_words, corpus)))
        useful[useful] = [word.lower() not in stops for word in words[useful]]
    if not useful.any():
        raise ValueError(
            f"no word, stop words aside, recurs across the {D:,} document(s) within the pruning rules"
        )
    kept = np.flatnonzero(useful)
    kept = kept[np.sort(np.argsort(-spread[kept], kind="stable")[:max_words])]
    return replace(corpus, counts=counts[:, kept], vocabulary=words[kept])


def _stop_words(choice: str | Path | Iterable[str], corpus: Corpus) -> Iterable[str]:
    if isinstance(choice, str | Path) and Path(choice).expanduser().is_file():
        return read_text(Path(choice).expanduser()).replace(",", " ").split()
    if not isinstance(choice, str | Path):
        return choice
    if "," in (name := str(choice).lower()):
        return [word for part in str(choice).split(",") for word in _stop_words(part.strip(), corpus)]
    if name == "auto":
        tokens = dict(zip(np.asarray(corpus.vocabulary), corpus.counts.sum(axis=0).tolist(), strict=True))
        english = BY_LANGUAGE["english"]
        found = {
            stops: [tokens[word] for word in stops - english if word in tokens]
            for stops in BY_LANGUAGE.values()
        }
        best = max(found, key=lambda stops: sum(found[stops]))
        return (
            english | best
            if len(found[best]) > 3 and sum(found[best]) > 0.1 * sum(tokens.values())
            else english
        )
    if name != "none" and name not in BY_LANGUAGE:
        raise ValueError(
            f"stop words must be a file, auto, none or one of {', '.join(BY_LANGUAGE)}; got '{choice}'"
        )
    return BY_LANGUAGE.get(name, ())


def _tally(pieces: list[str], tokenizer: Tokenizer) -> tuple[sp.csr_array, NDArray[np.object_]]:
    """A 1 for each word of each piece, which a matrix product will add up, and the distinct words."""
    built_in = tokenizer.is_built_in  # then most pieces are a word as they stand, and a number is none
    plain = [built_in and len(piece) > 1 and piece.isascii() and piece.isalpha() for piece in pieces]
    rows = np.flatnonzero(plain).tolist()
    indices = list(range(len(rows)))
    columns = defaultdict(count(len(rows)).__next__, zip(compress(pieces, plain), indices, strict=True))
    for row in np.flatnonzero(np.logical_not(plain)).tolist():
        if not (built_in and pieces[row].isdecimal()):
            words = tokenizer(pieces[row])
            rows += [row] * len(words)
            indices += map(columns.__getitem__, words)
    places = np.array(rows, np.int32), np.array(indices, np.int32)
    matrix = sp.csr_array((np.ones(len(rows), np.int32), places), (len(pieces), len(columns)))
    return matrix, np.array(list(columns), dtype=object)
