"""`nmfcore lab`."""

import os
from pathlib import Path

import typer

from .. import _paths
from . import course
from .errors import one_line_errors


def lab(context: typer.Context) -> None:
    """Open the course in JupyterLab.

    Outside a checkout, the notebooks and their pictures/ are first copied into the current folder, or into
    nmfcore-course/ if you have a pictures folder of your own. No file is overwritten.
    Other options, such as --port or --no-browser, go to JupyterLab.
    """
    here, first = Path.cwd(), course.notebooks()[0].name
    checkouts = [
        folder
        for folder in (here, *here.parents)
        if (folder / "notebooks" / first).is_file() and (folder / "nmfcore").is_dir()
    ]
    if checkouts:
        root, first = checkouts[0], f"notebooks/{first}"
    else:
        root = folder = here
        with one_line_errors():
            while _has_other_pictures(folder):
                folder /= "nmfcore-course"
            _copy_course(folder)
        first = (folder / first).relative_to(root).as_posix()

    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")  # or a user's own "python3" kernel may win
    from jupyterlab.labapp import LabApp

    os.chdir(root)
    LabApp.launch_instance([f"--LabApp.default_url=/lab/tree/{first}", *context.args])


def _has_other_pictures(folder: Path) -> bool:
    """Whether the name `pictures` is the user's. Many file systems do not tell it from `Pictures`."""
    ours, theirs = (place / "pictures" / "__init__.py" for place in (_paths.NOTEBOOKS, folder))
    if theirs.is_file() and theirs.read_bytes().splitlines()[:1] == ours.read_bytes().splitlines()[:1]:
        return False
    return any(path.name.lower() in ("pictures", "pictures.py") for path in folder.glob("*"))


def _copy_course(folder: Path) -> None:
    (folder / "pictures").mkdir(parents=True, exist_ok=True)
    n_copied = 0
    for source in [*sorted(_paths.NOTEBOOKS.glob("pictures/*.py")), *course.notebooks()]:
        name, content = source.relative_to(_paths.NOTEBOOKS), source.read_bytes()
        try:
            with (folder / name).open("xb") as file:  # not a copy of the file, which may be read-only
                file.write(content)
            n_copied += 1
        except FileExistsError:
            if not (folder / name).is_file() or (folder / name).read_bytes() != content:
                advice = "If it is from an older release it may not run: rename it to get a fresh copy"
                typer.echo(f"Kept your {name}. {advice}.", err=True)
    if n_copied:
        typer.echo(f"Copied {n_copied} of the course's files into {folder}.", err=True)
