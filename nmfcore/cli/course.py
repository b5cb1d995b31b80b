"""Finding and executing the course's notebooks."""

from __future__ import annotations

import json
import os
import shutil
import tempfile
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, Any

from .. import _paths

if TYPE_CHECKING:
    from nbformat import NotebookNode

EXPORT_VARIABLE = "NMFCORE_EXPORT"  # tells a kernel which figures to write, how and where


@dataclass(frozen=True)
class Outcome:
    name: str
    seconds: float
    n_figures: int
    failure: str | None  # the cell that failed and its traceback


def notebooks() -> list[Path]:
    return sorted(_paths.NOTEBOOKS.glob("[0-9][0-9]_*.ipynb"))


def read_notebook(path: Path) -> NotebookNode:
    import nbformat

    return nbformat.read(path, as_version=4)


def captions(path: Path) -> dict[str, str]:
    """The name and caption of each figure in a notebook's stored outputs."""
    cells = json.loads(path.read_bytes())["cells"]
    pictures = [
        out for cell in cells for out in cell.get("outputs", []) if "image/png" in out.get("data", {})
    ]
    names = ["".join(picture["data"]["text/plain"]).removeprefix("<Figure ")[:-1] for picture in pictures]
    texts = [picture["metadata"].get("image/png", {}).get("alt") for picture in pictures]
    return {name: text for name, text in zip(names, texts, strict=True) if text}


def execute(
    notebook: NotebookNode, *, export: dict[str, Any] | None = None, on_cell: Callable[[], object] = tuple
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
        environment = {**os.environ, EXPORT_VARIABLE: json.dumps(export) if export else ""}
        client.execute(cwd=folder, env=environment, cleanup_kc=True)


def reproduce(
    path: Path,
    figures: Path,
    *,
    formats: Sequence[str] = ("svg",),
    style: str = "slides",
    only: Collection[str] = (),
    on_cell: Callable[[], object] = tuple,
) -> Outcome:
    """Run one notebook, leaving its file as it is.

    If every check passes, put its figures, or `only` those named, in the folder `figures`.
    """
    from nbclient.exceptions import CellExecutionError, DeadKernelError

    start = perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        export = {"folder": folder, "formats": list(formats), "style": style, "only": list(only)}
        try:
            execute(read_notebook(path), export=export, on_cell=on_cell)
        except (CellExecutionError, DeadKernelError) as error:
            return Outcome(path.stem, perf_counter() - start, 0, str(error))
        figures.mkdir(parents=True, exist_ok=True)
        drawn = {Path(shutil.copy(figure, figures)).stem for figure in Path(folder).iterdir()}
    return Outcome(path.stem, perf_counter() - start, len(drawn), None)
