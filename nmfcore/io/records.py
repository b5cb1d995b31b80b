"""Documents as one column of a CSV, TSV, JSON or Excel table, whose other columns are metadata."""

import csv
import json
from pathlib import Path
from statistics import median_low

import pandas as pd

from .decode import kind_of, read_text
from .tables import JSON, SPREADSHEETS, Row, separator_of, sheet_rows, text_rows

_PLAIN_NUMBER = r"(-?(0|[1-9]\d{0,14})(\.\d+)?)?"  # but not a code such as 007


def read_records(
    path: Path, column: str | None, sheet: str | None, header: bool | None
) -> tuple[list[str], pd.DataFrame]:
    """The text of each row, and the other columns."""
    if kind_of(path) in JSON:
        table = _json_table(read_text(path))
    else:
        rows = sheet_rows(path, sheet) if kind_of(path) in SPREADSHEETS else _delimited(path)
        table = _table(rows, header is not False)
    if table.empty:
        raise ValueError("the table has no documents")
    if column is None:
        column = _text_column(table)
        if header is None and (len(column.split()) > 4 or any(map(str.isdecimal, table.columns))):
            raise ValueError("the first row could be names or data; say which with --header or --no-header")
    elif column not in table:
        raise ValueError(f"it has no column {column!r}, only {', '.join(map(repr, table.columns[:20]))}")
    texts = table.pop(column).astype(object).fillna("").tolist()
    return [" ".join(map(str, text)) if isinstance(text, list) else str(text) for text in texts], table


def _json_table(text: str) -> pd.DataFrame:
    if text.lstrip().startswith("["):
        text, lines = "", [text]
    else:
        lines = text.split("\n")
    records = []
    for number, line in enumerate(lines):
        try:
            value = json.loads(line, strict=False) if line.strip() else []
        except json.JSONDecodeError as error:
            raise ValueError(
                f"line {number + error.lineno} is not JSON, or the file is truncated ({error.msg})"
            ) from error
        records += value if isinstance(value, list) else [value]
    return pd.json_normalize([record if isinstance(record, dict) else {"text": record} for record in records])


def _delimited(path: Path) -> list[Row]:
    text = read_text(path)
    separator = separator_of(text) or ("," if kind_of(path) == ".csv" else "\t")
    try:
        return list(text_rows(text.split("\n"), separator, strict=True))
    except ValueError:
        if separator != "\t":
            raise
        return list(text_rows(text.split("\n"), separator, quoting=csv.QUOTE_NONE))  # TSV need not quote


def _table(rows: list[Row], header: bool) -> pd.DataFrame:
    """The table starts at the first row that reaches as far right as most do; a title does not."""
    rows = [row for row in rows if any(row[1]) or row[1] == [""]]
    reaches = [max((j + 1 for j, cell in enumerate(cells) if cell), default=0) for _, cells in rows[:100]]
    if not any(reaches):
        raise ValueError("the file is empty")
    usual = median_low(filter(None, reaches))
    rows = rows[next(i for i, reach in enumerate(reaches) if reach >= usual) :]
    top, names = rows[0]
    rows = [row for row in rows[header:] if any(row[1]) or len(names) == 1]
    for number, cells in rows:
        if len(cells) < len(names) or any(cells[len(names) :]):
            raise ValueError(f"line {number} has {len(cells)} cells, but line {top} has {len(names)}")

    table = {}
    for j, name in enumerate(names):
        values = pd.Series([cells[j] for _, cells in rows], dtype=str)
        if (values != "").any() or (header and name):
            name = name if header and name and name not in table else f"column {j + 1}"
            plain = (
                values[:100].str.fullmatch(_PLAIN_NUMBER).all() and values.str.fullmatch(_PLAIN_NUMBER).all()
            )
            numbers = pd.to_numeric(values) if plain else values
            table[name] = numbers.convert_dtypes() if numbers.hasnans else numbers
    return pd.DataFrame(table)


def _text_column(table: pd.DataFrame) -> str:
    """The column called "text", or the one with far the most prose; codes and links have no spaces."""
    if named := [name for name in table if name.lower() == "text"]:
        return named[0]
    sample = table[:: 1 + len(table) // 1000]
    prose = {
        name: sum(len(cell) for cell in map(str, sample[name].dropna()) if " " in cell or not cell.isascii())
        for name in table
    }
    if not any(prose.values()):
        raise ValueError(
            "no column holds text; name one with --column, or factorize numbers with `nmfcore factor`"
        )
    likely = [name for name in table if prose[name] > max(prose.values()) / 2]
    if len(likely) > 1:
        raise ValueError(f"choose the text with --column: {', '.join(map(repr, likely[:20]))}")
    return likely[0]
