"""Writing results: files that appear whole or not at all, and CSV that a spreadsheet will not run."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TextIO

OUTPUT_FILES = ("topics.csv", "words.csv", "mixtures.csv", "model.npz", "report.html")
_FORMULA, _NEEDS_QUOTES = re.compile(r"\s*[-+=@]"), re.compile(r'[",;\t\r\n]')


@contextmanager
def staged(folder: Path, *inputs: Path | None) -> Iterator[Path]:
    """A hidden folder to write in. Its files move to `folder` if all goes well, but never onto `inputs`."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".unfinished-", dir=folder) as stage:
        yield Path(stage)
        moves = {file: folder / file.name for file in Path(stage).iterdir()}
        for target in moves.values():
            if target.exists() and any(source and target.samefile(source) for source in inputs):
                raise ValueError(f"{target} is the input, and would be overwritten; choose another --out")
            if target.exists():
                target.open("ab").close()  # a file that Excel has locked fails here, before any is replaced
        for file, target in moves.items():
            file.replace(target)


def open_csv(path: Path) -> TextIO:
    return path.open(
        "w", encoding="utf-8-sig", errors="replace", newline=""
    )  # Excel needs the byte-order mark


def csv_cells(values: Iterable[Any]) -> str:
    """Values joined by commas. A spreadsheet would run text such as =1+1; an apostrophe keeps it text."""
    cells = []
    for value in values:
        cell = str(value)
        if isinstance(value, str) and _FORMULA.match(cell):
            cell = f"'{cell}"
        cells.append('"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell)
    return ",".join(cells)


def write_rows(file: TextIO, labels: Iterable[Iterable[Any]], numbers: Any, form: str = "%s") -> None:
    """Lines of some labels and then a row of numbers."""
    line = "%s" + f",{form}" * numbers.shape[1] + "\n"
    file.writelines(
        line % (csv_cells(label), *row.tolist()) for label, row in zip(labels, numbers, strict=True)
    )


def write_table(
    path: Path, names: Iterable[Any], labels: Iterable[Iterable[Any]], numbers: Any, form: str = "%s"
) -> None:
    with open_csv(path) as file:
        file.write(csv_cells(names) + "\n")
        write_rows(file, labels, numbers, form)
