"""`nmfcore apply`."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

import typer

import nmfcore

from .errors import one_line_errors
from .topics import Column, Header, Sheet, Vocabulary, ZeroBased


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
) -> None:
    """Give new documents their mixtures of a saved model's topics, as CSV."""
    from ..io.output import open_csv, staged
    from ..io.results import write_mixtures
    from ..io.shards import Shards, is_sharded

    with one_line_errors(), ExitStack() as stack:
        if (path is None) == (not text):
            raise ValueError("give either a PATH or --text")
        if out and out.is_dir():
            raise ValueError(f"--out names a CSV file, but {out} is a folder")
        fitted = nmfcore.load_model(model)
        parts: Any
        if path is None:
            parts = [nmfcore.count_words(text or [], model=fitted)]
        elif is_sharded(path):
            parts = Shards(path, vocabulary, zero_based=zero_based)
        else:
            options: dict[str, Any] = {
                "column": column,
                "sheet": sheet,
                "header": header,
                "zero_based": zero_based,
            }
            parts = [nmfcore.read_corpus(path, vocabulary, model=fitted, **options)]

        file = sys.stdout
        if out:
            stage = stack.enter_context(staged(out.parent, path, model))
            file = stack.enter_context(open_csv(stage / out.name))
        empty = sum((counts.sum(axis=1) == 0).sum() for _, counts, _ in write_mixtures(file, fitted, parts))
    if empty:
        typer.echo(
            f"note: {empty:,} document(s) have none of the model's words, and get equal shares", err=True
        )
