"""`nmfcore reproduce`."""

from pathlib import Path
from typing import Annotated

import typer

from .. import _paths, course
from .errors import one_line_errors


def reproduce(
    names: Annotated[
        list[str] | None, typer.Argument(help="Notebook numbers or names. Default: all.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="Where the figures go. Default: figures/.")] = None,
) -> None:
    """Run and check every notebook, and redraw the figures."""
    from tqdm import tqdm

    figures = out or (_paths.ROOT if _paths.IN_CHECKOUT else Path()) / "figures"
    outcomes = []
    with one_line_errors():
        paths = _select(names or [])
        n_cells = sum(len(course.read_notebook(path).cells) for path in paths)
        with tqdm(total=n_cells, unit="cell", disable=None, leave=False) as bar:
            for path in paths:
                bar.set_description(path.stem)
                if bar.disable:
                    typer.echo(f"running {path.stem}", err=True)
                outcomes.append(course.reproduce(path, figures, on_cell=bar.update))

    for outcome in outcomes:
        if outcome.failure:
            typer.echo(f"{outcome.name}: {outcome.failure}", err=True)
    for outcome in outcomes:
        verdict = "FAILED" if outcome.failure else "passed"
        typer.echo(f"{outcome.name:<26}{verdict}{outcome.seconds:6.0f} s{outcome.n_figures:4} figures")
    if any(outcome.failure for outcome in outcomes):
        raise typer.Exit(1)


def _select(names: list[str]) -> list[Path]:
    paths = sorted(_paths.NOTEBOOKS.glob("*.ipynb"))
    aliases = {path: {path.name, path.stem, *path.stem.split("_", 1)} for path in paths}
    wanted = {Path(name).name.zfill(2) for name in names}
    if unknown := wanted.difference(*aliases.values()):
        raise ValueError(f"no notebook {min(unknown)!r}; there are {', '.join(path.stem for path in paths)}")
    return [path for path in paths if not names or aliases[path] & wanted]
