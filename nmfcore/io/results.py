"""What `nmfcore topics --out` writes: tables, the model and a report. docs/output.md describes them."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import numpy as np
import pandas as pd
import scipy.sparse as sp
from jinja2 import Environment, PackageLoader

from ..corpus import Corpus
from ..topics import scores
from ..topics.model import TopicModel
from .models import save_model
from .output import csv_cells, open_csv, staged, write_rows, write_table
from .shards import Shards

N_WORDS, N_TYPICAL = 15, 3
COHERENCE_DOCUMENTS = 100_000


class Typical(NamedTuple):
    share: float
    number: int
    about: str
    text: str


def write_results(
    model: TopicModel, corpus: Corpus | Shards, folder: str | Path, *, title: str = "a corpus"
) -> None:
    """Write a fitted model's topics, each document's mixture, the model and report.html.

    Earlier output is replaced only once all the new files are complete. Other files never are.
    """
    parts = [corpus] if isinstance(corpus, Corpus) else corpus
    words, topics, K = _words(model), model.components_, len(model.components_)
    top = scores.top_word_numbers(topics, N_WORDS)
    judged = np.unique(top[:, :10])
    typical: list[list[Typical]] = [[] for _ in range(K)]
    sample, n_documents, n_empty = [], 0, 0

    with staged(Path(folder).expanduser()) as stage:
        with open_csv(stage / "mixtures.csv") as file:
            for part, counts, mixtures in write_mixtures(file, model, parts):
                lengths = counts.sum(axis=1)
                for k, found in enumerate(typical):
                    found += _typical(part, counts, mixtures[:, k] * (lengths > 0), words, n_documents)
                    distinct = {
                        document.text: document for document in sorted(found, key=_rank, reverse=True)
                    }
                    found[:] = sorted(distinct.values(), key=_rank)[:N_TYPICAL]
                filled = np.flatnonzero(lengths)  # blank texts would make any two words seem to go together
                sample.append(
                    counts[filled[:: 1 + len(filled) * len(parts) // COHERENCE_DOCUMENTS]][:, judged]
                )
                n_documents, n_empty = n_documents + len(lengths), n_empty + np.sum(lengths == 0)

        coherence = scores.coherence(topics[:, judged], sp.vstack(sample)) if len(judged) > 1 else np.zeros(K)
        rows = [
            (k, anchor, model.shares_[k].round(6), coherence[k].round(4), " ".join(words[top[k]]))
            for k, anchor in enumerate(model.anchor_names())
        ]
        write_table(
            stage / "topics.csv",
            ["topic", "anchor", "share", "coherence", "top words"],
            rows,
            np.empty((K, 0)),
        )
        write_table(stage / "words.csv", ["word", *_topic_names(model)], zip(words), topics.T, "%.6g")
        save_model(model, stage / "model.npz")
        template = Environment(loader=PackageLoader("nmfcore.io", "."), autoescape=True, trim_blocks=True)
        page = template.get_template("report.html").render(
            title=title,
            n_documents=n_documents,
            n_empty=n_empty,
            n_words=len(words),
            topics=rows,
            bars=[
                list(zip(words[numbers], topic[numbers], strict=True))
                for topic, numbers in zip(topics, top, strict=True)
            ],
            typical=typical,
        )
        (stage / "report.html").write_text(page, encoding="utf-8", errors="replace")


def write_mixtures(
    file: TextIO, model: TopicModel, parts: Iterable[Corpus]
) -> Iterator[tuple[Corpus, Any, Any]]:
    """Write a CSV line per document. Yields each part, its counts of the model's words and its mixtures."""
    first = 0
    for part in parts:
        if not (n := part.counts.shape[0]):
            continue
        by_word = part.vocabulary is not None and model.vocabulary_ is not None
        counts = part.counts_of(_words(model)) if by_word else sp.csr_array(part.counts)
        if counts.shape[1] != (V := model.n_features_in_):
            raise ValueError(f"the counts have {counts.shape[1]:,} words, but the model has {V:,}")
        mixtures = np.asarray(model.transform(part))  # whatever `set_output` asked for
        about = pd.DataFrame() if part.metadata is None else part.metadata.astype(object).fillna("")
        if first == 0:
            ours = ["document", "tokens", *_topic_names(model)]
            theirs = [f"{name} (input)" if name in ours else name for name in about]
            file.write(csv_cells([ours[0], *theirs, *ours[1:]]) + "\n")
        labels = zip(
            range(first + 1, first + n + 1), *(column.tolist() for _, column in about.items()), strict=True
        )
        write_rows(file, labels, np.column_stack([counts.sum(axis=1, dtype=float), mixtures]), "%.7g")
        first += n
        yield part, counts, mixtures


def _typical(part: Corpus, counts: Any, shares: Any, words: Any, first: int) -> Iterator[Typical]:
    """The documents with the largest shares, and a few more in case some are copies."""
    n = min(len(shares), 3 * N_TYPICAL)
    for d in np.argpartition(-shares, n - 1)[:n]:
        if shares[d] > 0:
            if part.excerpts:
                text = part.excerpts[d]
            else:
                entries = slice(*counts.indptr[d : d + 2])
                commonest = np.argsort(-counts.data[entries].astype(float), kind="stable")[:20]
                text = "Commonest words: " + ", ".join(words[counts.indices[entries][commonest]])
            cells = (
                [] if part.metadata is None else part.metadata.iloc[[d], :4].astype(object).iloc[0].dropna()
            )
            about = " · ".join(filter(None, (str(cell)[:80] for cell in cells)))
            yield Typical(shares[d], first + d + 1, about, text)


def _rank(document: Typical) -> tuple[float, int]:
    return -document.share, document.number


def _words(model: TopicModel) -> Any:
    names = range(model.n_features_in_) if model.vocabulary_ is None else model.vocabulary_
    return np.array([str(name) for name in names], dtype=object)


def _topic_names(model: TopicModel) -> list[str]:
    return [f"topic {k}" for k in range(len(model.components_))]
