"""`nmfcore topics`."""

from pathlib import Path
from typing import Annotated

import typer

import nmfcore

from .errors import one_line_errors

_PATH = (
    "UCI bag-of-words, .npz, a folder of texts, or a text per line. Default: State of the Union addresses."
)


def topics(
    path: Annotated[Path | None, typer.Argument(help=_PATH)] = None,
    k: Annotated[int, typer.Option("-k", "--topics", min=1, help="Number of topics.")] = 20,
    vocabulary: Annotated[Path | None, typer.Option(help="A file with one word per line.")] = None,
    top: Annotated[int, typer.Option(min=1, help="Words to print per topic.")] = 10,
    refine: Annotated[
        int | None, typer.Option(min=0, help="Passes of refinement; 0 keeps the anchor topics.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Seed of the search for anchors.")] = 0,
) -> None:
    """Print each topic's anchor, share and top words."""
    with one_line_errors():
        if vocabulary and not path:
            raise ValueError("--vocabulary needs a corpus to go with it")
        corpus = nmfcore.read_corpus(path, vocabulary) if path else nmfcore.load_sotu()
        model = nmfcore.TopicModel(k, random_state=seed)
        if refine is not None:
            model.set_params(refine=refine)
        model.fit(corpus)

    typer.echo(f"{path or 'State of the Union addresses'}: {corpus.summary()}", err=True)
    if corpus.vocabulary is None:
        typer.echo("No vocabulary was found, so words are column numbers from 0. Use --vocabulary.", err=True)
    typer.echo(model.describe(top))
