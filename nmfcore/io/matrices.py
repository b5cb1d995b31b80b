"""Matrices with their labels, in text tables and in NumPy, Matrix Market and MATLAB files."""

import csv
import re
from dataclasses import dataclass
from fractions import Fraction
from io import StringIO
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse as sp

from .decode import naming, read_text

_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-"}
_NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,]*([eE][-+]?\d{1,3}|/\d+)?")
_Line = tuple[int, list[str]]  # its number in the file, and its cells


@dataclass(frozen=True, eq=False)
class Matrix:
    """`values` is a float array with NaN where an entry is missing, a CSR array, or an array of Fractions."""

    values: Any
    row_labels: list[str] | None = None
    column_labels: list[str] | None = None


def read_matrix(
    path: str | Path,
    exact: bool = False,
    *,
    header: bool | None = None,
    labels: bool | None = None,
    variable: str | None = None,
) -> Matrix:
    """Read a .npy, .npz, .mtx or .mat file; any other name is a CSV, TSV or whitespace table.

    With `exact`, entries are Fractions (0.1 is 1/10, in binary files too) and none may be missing.
    `header` and `labels` say whether a table's first row and first column are names; by default they are
    if they hold text. `variable` picks one of several matrices in a .npz or .mat file.
    """
    path = Path(path)
    kind = Path(path.name.lower().removesuffix(".gz")).suffix
    with naming(path):
        if path.stat().st_size == 0:
            raise ValueError("the file is empty")
        if kind in (".xls", ".xlsx", ".ods"):
            raise ValueError("spreadsheets are not read; save the sheet as CSV")
        if kind in (".npy", ".npz", ".mtx", ".mat"):
            return Matrix(_checked(_pick(_load_arrays(path, kind), variable), exact))
        try:
            return _read_table(read_text(path), exact, header, labels)
        except csv.Error as error:
            raise ValueError(f"not a table ({error})") from error


def write_matrix(path: Path, matrix: Matrix) -> None:
    """Write a dense matrix as CSV with labels, numbered from 1 if it has none. The file appears whole."""
    rows, columns = (
        # A spreadsheet would run a label such as =1+1; the apostrophe keeps it text.
        [re.sub(r"^(?=\s*[-+=@])", "'", label) for label in labels or [f"{kind} {i + 1}" for i in range(n)]]
        for labels, kind, n in zip(
            (matrix.row_labels, matrix.column_labels), ("row", "column"), matrix.values.shape, strict=True
        )
    )
    draft = path.with_name(f".{path.name}.part")
    with draft.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["", *columns])
        writer.writerows([label, *row.tolist()] for label, row in zip(rows, matrix.values, strict=True))
    draft.replace(path)


def _load_arrays(path: Path, kind: str) -> dict[str, Any]:
    try:
        if kind == ".mtx":
            return {"": scipy.io.mmread(path, spmatrix=False)}
        if kind == ".mat":
            return scipy.io.loadmat(path)
        with path.open("rb") as file:
            content = np.load(file, allow_pickle=False)
            if isinstance(content, np.ndarray):
                return {"": content}
            return {"": sp.load_npz(path)} if {"format", "shape"} <= set(content) else dict(content)
    except Exception as error:  # a damaged file can raise nearly any type
        raise ValueError(f"not a readable {kind} file ({error})") from error


def _pick(arrays: dict[str, Any], variable: str | None) -> Any:
    found = {name: a for name, a in arrays.items() if np.ndim(a) == 2 and a.dtype.kind in "biuf"}
    if not found:
        raise ValueError("it holds no two-dimensional array of real numbers")
    if variable in found:
        return found[variable]
    # MATLAB stores numbers and vectors as matrices too.
    names = [name for name, array in found.items() if min(array.shape) > 1] or list(found)
    if variable is not None or len(names) > 1:
        raise ValueError(f"choose a matrix with --variable; it holds {', '.join(map(repr, found))}")
    return found[names[0]]


def _checked(array: Any, exact: bool) -> Any:
    if sp.issparse(array):
        if hasattr(array, "check_format"):
            array.check_format(full_check=True)
        if not exact:
            return sp.csr_array(array, dtype=float)
    if not exact:
        return array.astype(float, copy=False)
    if array.shape[0] * array.shape[1] > 10**6:
        raise ValueError(f"exact reading is limited to a million entries; the shape is {array.shape}")
    array = array.toarray() if sp.issparse(array) else array
    if not np.isfinite(array).all():
        raise ValueError("some entries are missing or infinite")
    return np.array([[Fraction(str(x)) for x in row] for row in array * 1], dtype=object)


def _read_table(text: str, exact: bool, header: bool | None, labels: bool | None) -> Matrix:
    lines, delimiter = _split(text)
    width = len(lines[-1][1])
    while len(lines) > 1 and _is_title(lines[0][1], lines[1][1], width):
        del lines[0]
    if len(lines) > 1 and len(lines[0][1]) == width - 1 and any(map(_is_text, lines[0][1])):
        lines[0][1].insert(0, "")  # R writes no cell above the row labels
    for number, cells in lines:
        if len(cells) != len(lines[0][1]):
            raise ValueError(
                f"line {number} has {len(cells)} cells, but line {lines[0][0]} has {len(lines[0][1])}"
            )
    if len(used := [j for j in range(width) if any(cells[j] for _, cells in lines)]) < width:
        lines = [(number, cells[used[0] : used[-1] + 1]) for number, cells in lines]

    header, labels = _find_names([cells for _, cells in lines], header, labels)
    body = [(number, cells[labels:]) for number, cells in lines[header:]]
    if not body or not body[0][1]:
        raise ValueError("it holds no numbers")
    if labels and lines[-1][1][0].lower().rstrip("s:") in ("total", "grand total", "sum"):
        raise ValueError(f"line {lines[-1][0]} holds totals; delete it, or rename it if it is data")
    comma = _has_decimal_commas(body, delimiter)
    return Matrix(
        np.array([_parse_line(line, comma, exact) for line in body], dtype=object if exact else float),
        [cells[0] for _, cells in lines[header:]] if labels else None,
        lines[0][1][labels:] if header else None,
    )


def _split(text: str) -> tuple[list[_Line], str]:
    """The lines that hold something, cut at the first of tab, semicolon and comma that cuts the last few."""
    text = re.sub(r"(?m)^#( .*)?$", "", text)
    sample = [line for line in text.rstrip().rsplit("\n", 3)[-3:] if line.strip()]
    cuts = (
        d for d in "\t;,|" if sum(len(row) > 1 for row in csv.reader(sample, delimiter=d)) > len(sample) / 2
    )
    delimiter = next(cuts, " ")
    if delimiter == " ":
        text = "\n".join(line.strip().replace("\t", " ") for line in text.splitlines())
    reader = csv.reader(StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    lines = [(reader.line_num, cells) for row in reader if any(cells := list(map(str.strip, row)))]
    if not lines:
        raise ValueError("it holds no numbers")
    return lines, delimiter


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
            raise ValueError("the first column could be IDs or data; say which with --labels or --no-labels")
    return header, labels


def _counts_up(cells: list[str], at_least: int) -> bool:
    return len(cells) >= at_least and all(map(str.isdecimal, cells)) and all(np.diff([*map(int, cells)]) == 1)


def _has_decimal_commas(body: list[_Line], delimiter: str) -> bool:
    """Refuses a table in which a comma or point may as well separate thousands."""
    text = "\n".join("\n".join(cells) for _, cells in body)
    mark = "." if delimiter == ";" else ","
    if mark in text:
        marked = [(number, cell) for number, cells in body for cell in cells if mark in cell]
        grouped = re.compile(rf"[1-9]\d{{0,2}}([{mark}]\d{{3}})+")
        if ("," in text and "." in text) or all(grouped.fullmatch(cell) for _, cell in marked):
            raise ValueError(
                f"line {marked[0][0]}: {mark!r} in {marked[0][1]!r} could mark decimals or thousands; "
                "save the numbers with commas between them, decimal points and no thousands separators"
            )
    return "," in text


def _parse_line(line: _Line, comma: bool, exact: bool) -> Any:
    number, cells = line
    cells = [cell.replace(",", ".") for cell in cells] if comma else cells
    if not exact:
        try:
            return np.array(cells, dtype=float)
        except ValueError:
            pass  # a gap, a fraction or a mistake: look at each cell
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
