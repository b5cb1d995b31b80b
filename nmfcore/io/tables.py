"""Delimited text and spreadsheets as rows of cells."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods")
JSON = (".jsonl", ".ndjson", ".json")
KINDS = (".csv", ".tsv", ".tab", *JSON, *SPREADSHEETS)
SEPARATORS = "\t;,|"
_OTHER_ASCII = {code: None for code in range(128) if chr(code) not in SEPARATORS}  # only slows the sniffer
Row = tuple[int, list[str]]  # its last line's number in the file, and its cells


def separator_of(text: str) -> str | None:
    """What `csv.Sniffer` makes of the first lines, or of those further down, since a title confuses it."""
    unquoted = re.sub(r"\"[^\"]*(\"|\Z)|'", "x", text[: 2**22])
    lines = [f"x{line.translate(_OTHER_ASCII)}" for line in unquoted.split("\n", 60)[:60] if line.strip()]
    del lines[max(20, 20_000 // max(map(len, lines), default=1)) :]  # it is slow on very wide tables
    sniffer = csv.Sniffer()
    sniffer.preferred = list(SEPARATORS)
    for sample in lines, lines[len(lines) // 2 :]:
        with suppress(csv.Error):
            return sniffer.sniff("\n".join(sample), SEPARATORS).delimiter
    return None


def text_rows(lines: list[str], separator: str, **dialect: Any) -> Iterator[Row]:
    csv.field_size_limit(2**31 - 1)  # a cell may hold a book
    reader = csv.reader(
        (f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True, **dialect
    )
    try:
        for cells in reader:
            yield reader.line_num, list(map(str.strip, cells))
    except csv.Error as error:
        raise ValueError(
            f"line {reader.line_num}: a quotation mark is unmatched, or the file is truncated ({error})"
        ) from error


def sheet_rows(path: Path, sheet: str | None) -> list[Row]:
    """The named sheet, or the only one that holds more than a few lines of notes."""
    import pandas as pd

    with path.open("rb") as file:
        try:
            book = pd.read_excel(file, None, header=None, dtype=str, na_filter=False, engine="calamine")
        except Exception as error:  # a damaged file can raise nearly any type
            raise ValueError(
                f"not a readable spreadsheet; it may be truncated or locked ({error})"
            ) from error
    names = [name for name, table in book.items() if table.size]
    if not names:
        raise ValueError("the spreadsheet is empty")
    tables = [name for name in names if book[name].shape[1] > 1 or len(book[name]) > 10] or names
    if sheet not in names and (sheet is not None or len(tables) > 1):
        raise ValueError(f"choose a sheet with --sheet; it has {', '.join(map(repr, names))}")
    cells = book[sheet or tables[0]].to_numpy().tolist()
    return [(number, [str(cell).strip() for cell in row]) for number, row in enumerate(cells, 1)]
