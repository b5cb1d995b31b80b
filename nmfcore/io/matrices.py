"""Matrices with their labels, in text tables, spreadsheets and array files."""

import re
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp

from .arrays import KINDS, read_array
from .decode import kind_of, naming, read_text
from .output import staged, write_table
from .tables import SPREADSHEETS, Row, separator_of, sheet_rows, text_rows

_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-"}
_NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,]*([eE][-+]?\d{1,3}|/\d+)?")
_TOTALS = re.compile(r"((grand )?total|sum)s?:?", re.IGNORECASE)
_ASK_LABELS = "the first column could be IDs or data; say which with --labels or --no-labels"
HEAD = 12  # rows that show how a table is laid out


@dataclass(frozen=True, eq=False)
class Matrix:
    """`values` is a float array with NaN where an entry is missing, a CSR array, or an array of Fractions."""

    values: Any
    row_labels: list[str] | None = None
    column_labels: list[str] | None = None
    notes: tuple[str, ...] = ()  # how the file was read, and which lines were skipped
    dtype: np.dtype[Any] | None = None  # what an array file stored; None for a table


def read_matrix(
    path: str | Path,
    exact: bool = False,
    *,
    header: bool | None = None,
    labels: bool | None = None,
    variable: str | None = None,
    encoding: str | None = None,
) -> Matrix:
    """Read a spreadsheet, .npy, .npz, .mtx or .mat file; any other name is a CSV, TSV or whitespace table.

    With `exact`, entries are Fractions (0.1 is 1/10, in binary files too) and none may be missing.
    `header` and `labels` say whether a table's first row and first column are names; by default they are
    if they hold text. `variable` picks one of several matrices in a .npz or .mat file, or a sheet.
    """
    path = Path(path).expanduser()
    with naming(path):
        if path.stat().st_size == 0:
            raise ValueError("the file is empty")
        if kind_of(path) in KINDS:
            array = read_array(path, variable)
            return Matrix(_fractions(array) if exact else array.astype(float, copy=False), dtype=array.dtype)
        if kind_of(path) in SPREADSHEETS:
            rows = [row for row in sheet_rows(path, variable) if any(row[1])]
            return _from_rows(rows, "\t", exact, header, labels)
        return _from_text(read_text(path, encoding), exact, header, labels)


def write_factors(folder: Path, A: Any, W: Any, of: Matrix, source: Path, numbered: bool = True) -> None:
    """Write A.csv and W.csv with the labels of the matrix, or numbers from 1. Both appear whole, or neither.

    Unless `numbered`, the factors of a matrix with no labels are bare numbers too.
    """
    parts = [f"part {k + 1}" for k in range(len(W))]
    rows = of.row_labels or [f"row {i + 1}" for i in range(len(A))]
    columns = of.column_labels or [f"column {j + 1}" for j in range(W.shape[1])]
    with staged(folder, source) as stage:
        for name, factor, side, top in ("A.csv", A, rows, parts), ("W.csv", W, parts, columns):
            if numbered or of.row_labels or of.column_labels:
                write_table(stage / name, ["", *top], zip(side), factor)
            else:
                np.savetxt(stage / name, factor, "%s", ",")


def _fractions(array: Any) -> Any:
    if array.shape[0] * array.shape[1] > 10**6:
        raise ValueError(f"exact reading is limited to a million entries; the shape is {array.shape}")
    array = array.toarray() if sp.issparse(array) else array
    if not np.isfinite(array).all():
        raise ValueError("some entries are missing or infinite")
    return np.array([[Fraction(str(x)) for x in row] for row in array * 1], dtype=object)


def _from_text(text: str, exact: bool, header: bool | None, labels: bool | None) -> Matrix:
    lines = ["" if line[:2] in ("#", "# ") else line for line in text.rstrip("\n").split("\n")]
    filled = list(islice(filter(str.strip, lines), 60)) or [""]
    # If the lines disagree, one line's separator lets us say which is at fault.
    delimiter = separator_of("\n".join(filled)) or separator_of(filled[(len(filled) - 1) // 2]) or " "
    if sum(delimiter in line for line in filled) < len(filled) / 2:
        delimiter = " "
    if delimiter == " ":
        lines = [line.strip().replace("\t", " ") for line in lines]
    rows = (row for row in text_rows(lines, delimiter) if any(row[1]))
    head = list(islice(rows, HEAD))
    if len(head) == HEAD and not exact and any(map(str.strip, rest := lines[head[-1][0] :])):
        with suppress(ValueError):
            return _with_plain_rows(_from_rows(head, delimiter, False, header, labels), rest, delimiter)
    return _from_rows(head + list(rows), delimiter, exact, header, labels)


def _with_plain_rows(head: Matrix, lines: list[str], delimiter: str) -> Matrix:
    """The usual case, at NumPy's speed: the rest of the table has a plain number in every cell."""
    fields: list[Any] = [("label", object)] * bool(head.row_labels) + [
        ("values", float, head.values.shape[1:])
    ]
    rest = np.loadtxt(lines, fields, None, delimiter.strip(" ") or None, quotechar='"', ndmin=1)
    labels = head.row_labels and head.row_labels + [label.strip() for label in rest["label"]]
    if (labels and _TOTALS.fullmatch(labels[-1])) or (delimiter == ";" and "." in "".join(lines)):
        raise ValueError("it needs a closer look")
    return Matrix(np.vstack([head.values, rest["values"]]), labels, head.column_labels)


def _from_rows(
    lines: list[Row], delimiter: str, exact: bool, header: bool | None, labels: bool | None
) -> Matrix:
    if not lines:
        raise ValueError("it holds no numbers")
    lines = [(number, cells.copy()) for number, cells in lines]
    width = len(lines[-1][1])
    while len(lines) > 1 and _is_title(lines[0][1], lines[1][1], width):
        del lines[0]
    if len(lines) > 1 and len(lines[0][1]) == width - 1 and any(map(_is_text, lines[0][1])):
        side = [cells[0] for _, cells in lines[1:]]
        if labels or any(map(_is_text, side)) or _counts_up(side, 2):
            lines[0][1].insert(0, "")  # R writes no cell above the row labels
        elif labels is None and width > 2 and all(map(str.isdecimal, side)) and len(set(side)) == len(side):
            raise ValueError(_ASK_LABELS)
        else:
            del lines[0]  # a title after all
    for number, cells in lines:
        if len(cells) != len(lines[0][1]):
            raise ValueError(
                f"line {number} has {len(cells)} cells, but line {lines[0][0]} has {len(lines[0][1])}"
            )
    if len(used := [j for j in range(width) if any(cells[j] for _, cells in lines)]) < width:
        lines = [(number, cells[used[0] : used[-1] + 1]) for number, cells in lines]

    header, labels = _find_names([cells for _, cells in lines], header, labels)
    gaps = np.diff([number for number, _ in lines[:3]]).tolist()
    if labels and not header and len(lines[0][1]) == 2 and gaps[1:] == [1] and gaps[0] > 1:
        raise ValueError(
            f"line {lines[0][0]} could be a title or data; delete it, or the blank line below it"
        )
    body = [(number, cells[labels:]) for number, cells in lines[header:]]
    if not body or not body[0][1]:
        raise ValueError("it holds no numbers")
    if labels and _TOTALS.fullmatch(lines[-1][1][0]):
        raise ValueError(f"line {lines[-1][0]} holds totals; delete it, or rename it if it is data")
    comma = _has_decimal_commas(body, delimiter)
    return Matrix(
        np.array([_parse_line(line, comma, exact) for line in body], dtype=object if exact else float),
        [cells[0] for _, cells in lines[header:]] if labels else None,
        lines[0][1][labels:] if header else None,
    )


def _is_text(cell: str) -> bool:
    return cell.lower() not in _MISSING and not _NUMBER.fullmatch(cell) and cell.lower() != "inf"


def _is_title(cells: list[str], below: list[str], width: int) -> bool:
    """Text that is too short to be the header, or that stands above the header."""
    filled = [cell for cell in cells if cell]
    above_header = all(map(_is_text, below[1:] or below)) and len(below) >= width - 1
    short = len(filled) == 1 < width - 1 or (len(cells) < width - 1 and all(map(_is_text, filled)))
    return _is_text(filled[0]) and (short or above_header)


def _find_names(rows: list[list[str]], header: bool | None, labels: bool | None) -> tuple[bool, bool]:
    """Whether the first row and column are names. Numbers that may be years or IDs are not guessed at."""
    corner, top, side = rows[0][0], rows[0][1:], [row[0] for row in rows[1:]]
    text_side = sum(map(_is_text, side)) > len(side) / 2
    if header is None:
        header = sum(map(_is_text, top)) > len(top) / 2 or (_is_text(corner) and not text_side and not top)
        header |= not corner and (text_side or bool(labels) or _counts_up(side, 3))
        steps = np.diff([int(cell) for cell in top]) if all(map(str.isdecimal, top)) else np.zeros(1)
        named = _is_text(corner) and len(top) > 1 and (all(steps > 0) or all(steps < 0))
        whole = all(map(str.isdecimal, rows[-1]))
        if not header and (named or (_counts_up(rows[0], 4) and not whole)):
            raise ValueError("the first row could be names or data; say which with --header or --no-header")
    if labels is None:
        labels = text_side or (header and not corner) or (not header and _is_text(corner) and not side)
        if header and not labels and _counts_up(side, 4):
            raise ValueError(_ASK_LABELS)
    return header, labels


def _counts_up(cells: list[str], at_least: int) -> bool:
    return len(cells) >= at_least and all(map(str.isdecimal, cells)) and all(np.diff([*map(int, cells)]) == 1)


def _has_decimal_commas(body: list[Row], delimiter: str) -> bool:
    """Refuses a table in which a comma or point may as well separate thousands."""
    text = "\n".join("\n".join(cells) for _, cells in body)
    mark = "." if delimiter == ";" else ","
    if mark in text:
        marked = [
            (number, cell) for number, cells in body for cell in cells if mark in cell and not _is_text(cell)
        ]
        grouped = re.compile(rf"[1-9]\d{{0,2}}([{mark}]\d{{3}})+")
        if marked and (("," in text and "." in text) or all(grouped.fullmatch(cell) for _, cell in marked)):
            raise ValueError(
                f"line {marked[0][0]}: {mark!r} in {marked[0][1]!r} could mark decimals or thousands; "
                "save the numbers with commas between them, decimal points and no thousands separators"
            )
    return "," in text


def _parse_line(line: Row, comma: bool, exact: bool) -> Any:
    number, cells = line
    cells = [cell.replace(",", ".") for cell in cells] if comma else cells
    if not exact:
        with suppress(ValueError):
            return np.array(list(map(float, cells)))
        with suppress(ValueError):  # failing this too, there is a fraction or a mistake
            return np.array([np.nan if cell.lower() in _MISSING else float(cell) for cell in cells])
    values: list[Any] = []
    for cell, written in zip(cells, line[1], strict=True):
        try:
            if cell.lower() in _MISSING and not exact:
                values.append(np.nan)
            else:
                value = Fraction(cell.replace("−", "-") if _NUMBER.fullmatch(cell) else "")
                values.append(value if exact else float(value))
        except (ValueError, ArithmeticError):
            fault = "an entry is missing" if cell.lower() in _MISSING else f"{written!r} is not a number"
            raise ValueError(f"line {number}: {fault}") from None
    return values
