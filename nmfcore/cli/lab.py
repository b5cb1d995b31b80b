"""`nmfcore lab`."""

import os
from pathlib import Path

import typer

from . import course
from .errors import one_line_errors


def lab(context: typer.Context) -> None:
    """Open the course in JupyterLab.

    Outside a checkout, the notebooks are first copied into the current folder. No file is overwritten.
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
        root = here
        with one_line_errors():
            _copy_notebooks(here)

    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")  # or a user's own "python3" kernel may win
    from jupyterlab.labapp import LabApp

    os.chdir(root)
    LabApp.launch_instance([f"--LabApp.default_url=/lab/tree/{first}", *context.args])


def _copy_notebooks(folder: Path) -> None:
    n_copied = 0
    for notebook in course.notebooks():
        target, content = folder / notebook.name, notebook.read_bytes()
        if not target.exists():
            target.write_bytes(content)  # not a copy of the file, which may be read-only
            n_copied += 1
        elif target.read_bytes() != content:
            typer.echo(f"Kept your {target.name}. Rename or delete it to get a fresh copy.", err=True)
    if n_copied:
        typer.echo(f"Copied {n_copied} notebook{'s' * (n_copied > 1)} into {folder}.", err=True)
