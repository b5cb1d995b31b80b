"""`nmfcore apply`."""

import codecs
import sys
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from ..corpus import Corpus
from ..io.corpora import read_corpus, visible_files
from ..io.models import load_model, model_file
from ..io.output import open_csv, staged
from ..io.ownership import check_target
from ..io.results import write_mixtures
from ..io.shards import Shards, is_sharded
from ..io.text import count_words
from .errors import one_line_errors
from .options import Column, Encoding, Header, Sheet, Vocabulary, ZeroBased, tell


def apply(
    model: Annotated[Path, typer.Argument(help="A saved model, or a folder from `nmfcore topics --out`.")],
    path: Annotated[
        Path | None, typer.Argument(help="Documents, in any form that `nmfcore topics` reads.")
    ] = None,
    text: Annotated[
        list[str] | None, typer.Option(help="A document, in place of PATH. May be repeated.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="A CSV file to write. Default: standard output.")] = None,
    vocabulary: Vocabulary = None,
    column: Column = None,
    sheet: Sheet = None,
    header: Header = None,
    zero_based: ZeroBased = None,
    encoding: Encoding = None,
) -> None:
    """Give new documents their mixtures of a saved model's topics, as CSV."""
    with one_line_errors(), ExitStack() as stack:
        if (path is None) == (not text):
            raise ValueError("give either a PATH or --text")
        if out and out.is_dir():
            raise ValueError(f"--out names a CSV file, but {out} is a folder")
        fitted, inputs = load_model(model), [path, vocabulary, model_file(model)]
        options: dict[str, Any] = {"zero_based": zero_based, "encoding": encoding}
        parts: Iterable[Corpus]
        if path and is_sharded(path):
            parts = Shards(path, vocabulary, **options)
        else:
            options |= {"column": column, "sheet": sheet, "header": header, "model": fitted}
            corpus = (
                read_corpus(path, vocabulary, **options) if path else count_words(text or [], model=fitted)
            )
            tell(corpus.notes)
            parts = [corpus]
            if out and path and path.is_dir() and corpus.excerpts:
                inputs += visible_files(path)

        file: Any = codecs.getwriter("utf-8")(sys.stdout.buffer, "backslashreplace")  # whatever the locale
        if out:
            check_target(out, "mixtures.csv", inputs)
            file = stack.enter_context(open_csv(stack.enter_context(staged(out.parent)) / out.name))
        lengths = np.concatenate(
            [[], *(counts.sum(axis=1) for _, counts, _ in write_mixtures(file, fitted, parts))]
        )
        file.flush()
    typer.echo(f"{path or '--text'}: {len(lengths):,} document(s)", err=True)
    if empty := np.sum(lengths == 0):
        tell([f"{empty:,} document(s) have none of the model's words, and get equal shares"])
