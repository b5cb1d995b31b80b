"""Executing the course's notebooks."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nbformat import NotebookNode

FIGURE_FOLDER_VARIABLE = "NMFCORE_FIGURES"


@dataclass(frozen=True)
class Outcome:
    name: str
    seconds: float
    n_figures: int
    failure: str | None  # the cell that failed and its traceback


def read_notebook(path: Path) -> NotebookNode:
    import nbformat

    return nbformat.read(path, as_version=4)


def execute(
    notebook: NotebookNode, *, figures: Path | None = None, on_cell: Callable[[], object] = tuple
) -> None:
    """Run a notebook in memory, in a fresh kernel of this Python and in an empty working folder."""
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import AsyncKernelManager
    from nbclient import NotebookClient

    # With no kernel folders to search, a user's own "python3" kernel cannot stand in for ours.
    kernel = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(notebook, km=kernel, record_timing=False, store_widget_state=False)
    client.coalesce_streams = True  # or timing would decide where printed text is split
    client.on_cell_start = lambda **_: on_cell()
    with tempfile.TemporaryDirectory() as folder:
        if os.name == "posix":  # a private socket file, so that no port is open to other users
            kernel.transport, kernel.ip = "ipc", str(Path(folder, "kernel"))
        environment = {**os.environ, FIGURE_FOLDER_VARIABLE: str(figures or "")}
        client.execute(cwd=folder, env=environment, cleanup_kc=True)


def reproduce(path: Path, figures: Path, *, on_cell: Callable[[], object] = tuple) -> Outcome:
    """Run one notebook, leaving its file as it is. If every check passes, put its figures in `figures`."""
    from nbclient.exceptions import CellExecutionError, DeadKernelError

    start = perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        try:
            execute(read_notebook(path), figures=Path(folder), on_cell=on_cell)
        except (CellExecutionError, DeadKernelError) as error:
            return Outcome(path.stem, perf_counter() - start, 0, str(error))
        figures.mkdir(parents=True, exist_ok=True)
        drawn = [shutil.copy(figure, figures) for figure in Path(folder).iterdir()]
    return Outcome(path.stem, perf_counter() - start, len(drawn), None)
