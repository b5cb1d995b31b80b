"""`nmfcore reproduce` and `nmfcore figures`, which both run notebooks."""

from collections.abc import Collection, Mapping
from difflib import get_close_matches
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from .. import _paths
from . import course
from .errors import one_line_errors
from .gallery import FORMATS, write_gallery

Out = Annotated[Path | None, typer.Option(help="Where the figures go. Default: figures/.")]


class Style(StrEnum):
    paper = "paper"
    slides = "slides"


def reproduce(
    names: Annotated[
        list[str] | None, typer.Argument(help="Notebook numbers or names. Default: all.")
    ] = None,
    out: Out = None,
) -> None:
    """Run and check every notebook, and redraw the figures."""
    paths = course.notebooks()
    with one_line_errors():
        wanted = {_spelled(name) for name in names or []}
        if unknown := wanted.difference(*(_aliases(path.stem) for path in paths)):
            known = ", ".join(path.stem for path in paths)
            raise ValueError(f"no notebook {min(unknown)!r}; there are {known}")
        _run({path: () for path in paths if not wanted or _aliases(path.stem) & wanted}, out)


def figures(
    names: Annotated[
        list[str] | None,
        typer.Argument(help="Figures (07_q_error or q_error) or notebooks (07). Default: all."),
    ] = None,
    formats: Annotated[str, typer.Option("--format", help="Any of pdf,svg,png, with commas.")] = "svg",
    style: Annotated[
        Style, typer.Option(help="paper fits a printed column; slides is as in the notebooks.")
    ] = Style.slides,
    out: Out = None,
    show_list: Annotated[bool, typer.Option("--list", help="Print names and captions instead.")] = False,
) -> None:
    """Draw figures for a report, running only the notebooks needed."""
    with one_line_errors():
        kinds = list(dict.fromkeys(kind.strip().lower() for kind in formats.split(",")))
        if not set(kinds) <= set(FORMATS):
            raise ValueError(f"--format takes any of pdf,svg,png; got {formats!r}")
        chosen = _choose_figures({_spelled(name) for name in names or []})
        if not show_list:
            return _run(chosen, out, formats=kinds, style=style.value)
    for captions in chosen.values():
        for name, caption in captions.items():
            typer.echo(f"{name:<26}{caption}")


def _spelled(name: str) -> str:
    return Path(name).stem.zfill(2)


def _aliases(stem: str) -> set[str]:
    return {stem, *stem.split("_", 1)}


def _choose_figures(wanted: set[str]) -> dict[Path, dict[str, str]]:
    """For each notebook that has to run, the captions of the figures wanted from it."""
    chosen: dict[Path, dict[str, str]] = {}
    known: set[str] = set()
    for path in course.notebooks():
        for name, caption in course.captions(path).items():
            aliases = _aliases(name) | _aliases(path.stem)
            known |= aliases
            if not wanted or aliases & wanted:
                chosen.setdefault(path, {})[name] = caption
    if unknown := wanted - known:
        hint = "".join(f" did you mean {name}?" for name in get_close_matches(min(unknown), known, 1))
        raise ValueError(f"no figure or notebook {min(unknown)!r};{hint} `nmfcore figures --list` names them")
    return chosen


def _run(chosen: Mapping[Path, Collection[str]], out: Path | None, **options: Any) -> None:
    from tqdm import tqdm

    folder = out or (_paths.ROOT if _paths.IN_CHECKOUT else Path()) / "figures"
    folder.mkdir(parents=True, exist_ok=True)  # a bad --out should not cost a run
    n_cells = sum(len(course.read_notebook(path).cells) for path in chosen)
    outcomes = []
    with tqdm(total=n_cells, unit="cell", disable=None, leave=False) as bar:
        for path, only in chosen.items():
            bar.set_description(path.stem)
            if bar.disable:
                typer.echo(f"running {path.stem}", err=True)
            outcomes.append(course.reproduce(path, folder, only=only, on_cell=bar.update, **options))
    write_gallery(folder)

    for outcome in outcomes:
        if outcome.failure:
            typer.echo(f"{outcome.name}: {outcome.failure}", err=True)
    for outcome in outcomes:
        verdict = "FAILED" if outcome.failure else "passed"
        typer.echo(f"{outcome.name:<26}{verdict}{outcome.seconds:6.0f} s{outcome.n_figures:4} figures")
    typer.echo(f"The figures are in {folder}", err=True)
    if any(outcome.failure for outcome in outcomes):
        raise typer.Exit(1)
