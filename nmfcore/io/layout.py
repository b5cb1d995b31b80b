"""What a grid's cells mean: title, header, labels and body. Where the cells do not tell, we ask.

Every line that is not blank ends up as a row, as the header, or in a note that says it was skipped.
"""

import re
from dataclasses import dataclass
from itertools import compress
from statistics import median_high

import numpy as np

from .._engine.arrays import Flags, Floats, Indices
from .tables import Grid

MISSING = {"", "na", "n/a", "nan", "null", "none", "?", "-", "–", "<na>"}
MISSING |= {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
TOTALS = re.compile(r"((grand|sub)[ -]?)?(total|sum)s?:?", re.IGNORECASE)
_NUMBER = re.compile(r"[-+−]?([.,]?\d([\d.,]|[ '\xa0\u202f]\d{3})*(e[-+]?\d+|/\d+)?|inf)", re.IGNORECASE)
_USUAL_NAME = re.compile(
    r"(\S+[_.-]|\w+ (?=[A-Z]|text|id))?(?i:text|id|name|label|title|body|content|review|comment|abstract|"
    r"document|message|tweet|description|sentence|summary|feedback|headline|article|post|question|answer|"
    r"response|transcript|category|date|year|author|index|sample|unnamed: 0)s?"
)
_UNIT = re.compile(r"[(\[].*[)\]]|(?![^\w%]*\d)\S+|1/[^\d\s]+")  # but not $5 or <0.1
_CAPTION = re.compile(r"|[(\[].*[)\]]|-|[Uu]nits?:?")  # what a row of units has above text
_ASK_LABELS = "the first column could be IDs or data; say which with labels=True or labels=False"
_SAMPLE = 200  # rows and columns that show how a table is laid out
Cells = list[str]


@dataclass(frozen=True)
class Table:
    body: Grid
    names: Cells | None
    labels: Cells | None


def is_text(cell: str) -> bool:
    return cell.lower() not in MISSING and not _NUMBER.fullmatch(cell)


def arrange(grid: Grid, header: bool | None, labels: bool | None, notes: list[str], *, prose: bool) -> Table:
    """Find the table in a grid of numbers, or of documents if `prose`, and say in `notes` what was found."""
    filled = grid.filled()
    rows = _table_rows(grid, filled, header, labels, prose)
    left, right = np.flatnonzero(filled[rows].any(axis=0))[[0, -1]] + [0, 1]
    table = grid[rows, left:right]
    top, below = table.row(0), table[1:_SAMPLE, :_SAMPLE].columns()
    widths = np.minimum(table.widths, right)
    if header is not False and _lacks_corner(table, right, labels, prose):
        top, header, widths[0] = ["", *top[:-1]], True, right
    if len(odd := np.flatnonzero(widths != widths[0])):
        line, n_cells = table.lines[odd[0]], table.widths[odd[0]]
        raise ValueError(f"line {line} has {n_cells} cells, but line {table.lines[0]} has {table.widths[0]}")
    if header is None:
        header = _heads_texts(top[:_SAMPLE], below) if prose else _heads_numbers(top[:_SAMPLE], below, labels)
    if header is None:
        raise ValueError(
            f"line {table.lines[0]} could be names or data; say which with header=True or header=False"
        )
    if labels is None and (labels := _has_labels(top, below, header)) is None:
        raise ValueError(_ASK_LABELS)

    kept = np.zeros(len(filled), bool)
    if not labels:  # bare separators are how pandas writes a row of missing values
        first = rows[0] if header or left or filled[: rows[0]].any() else 0
        kept[first : np.flatnonzero(grid.widths)[-1] + 1 if right == 1 else rows[-1]] = True
        kept &= ~filled.any(axis=1) & ((grid.widths > 0) | (prose and right == 1))
    kept[rows[header:]] = True
    if header and len(top) > 1:
        kept[rows[_more_headers(table, below, labels)]] = False

    notes.append(f"line {table.lines[0]} is the header" if header else "there is no header")
    if not prose:
        notes.append("the first column is labels" if labels else "there are no row labels")
    skipped = np.setdiff1d(np.flatnonzero(~kept & (grid.widths > 0)), rows[:header])
    notes += [f"skipped line {grid.lines[i]}: {' '.join(grid.row(i)).strip()[:60]!r}" for i in skipped[:10]]
    if len(skipped) > 10:
        notes.append(f"also skipped lines {', '.join(map(str, grid.lines[skipped[10:]]))}")
    if left or right < table.widths[0]:
        notes.append("skipped empty columns at the edge")
    body = grid[kept, left:right]
    side = body[:, :1].columns()[0] if labels else None
    return Table(body[:, labels:], top[labels:] if header else None, side)


def _table_rows(grid: Grid, filled: Flags, header: bool | None, labels: bool | None, prose: bool) -> Indices:
    """The rows with something in them, less comments, a title above and footnotes below."""
    n_filled, side = filled.sum(axis=1), np.array(grid[:, :1].columns()[0], object)
    if not n_filled.any():
        raise ValueError("the file is empty")
    marked = np.array([cell[:1] == "#" and is_text(cell) for cell in side])
    start = np.argmax((n_filled > 0) & ~marked)
    width = median_high(grid.widths[start:][n_filled[start:] > 0].tolist())
    misfit = (grid.widths != width) | (side == "#") & (grid.separator == " ")
    if not prose and _is_numeric(side[~marked][:_SAMPLE].tolist()):
        misfit |= n_filled == 1
    if not len(rows := np.flatnonzero((n_filled > 0) & ~(marked & misfit))):
        raise ValueError("it holds only comments")
    for _ in range(min(len(rows) - 1, 50)):
        if _is_title(grid[rows[:_SAMPLE], :_SAMPLE], width, header, labels, prose):
            rows = rows[1:]
        else:
            break
    if len(gaps := np.flatnonzero(np.diff(rows) > 1)) and width > 1:
        above, footer = rows[: gaps[-1] + 1], rows[gaps[-1] + 1 :]
        out_of_place = not prose or _is_numeric(side[above[1:]].tolist()) or all(grid.widths[footer] < width)
        if len(above) > 1 and out_of_place and all(n_filled[footer] == 1) and all(map(is_text, side[footer])):
            return above
    return rows


def _is_title(head: Grid, width: int, header: bool | None, labels: bool | None, prose: bool) -> bool:
    """Whether the first row stands above the table."""
    columns, n_filled = head.columns(), head.filled().sum(axis=1)
    cells = [cell for cell in head.row(0) if cell]
    if not cells or not is_text(cells[0]):
        return False
    if prose and width == 1:
        return header is not False and cells[0].lower() != "text" == columns[0][1].lower()
    fits, apart = head.widths[0] == width, head.lines[1] > head.lines[0] + 1
    if header is not False:  # is there a fuller row of names just below?
        for i in range(1, min(len(n_filled) - 1, 20)):
            top, below = head.row(i), [column[i + 1 :] for column in columns]
            set_off = not fits or n_filled[:i].max() <= n_filled[i] / 2 or head.lines[i] > head.lines[0] + i
            if set_off and n_filled[i] > 1 and head.widths[i] >= width - 1 and _are_names(top, below, prose):
                return bool(n_filled[i] > n_filled[:i].max() or not prose)
            if n_filled[i] == n_filled.max():
                break
    if not fits:
        wordy = len(cells) == 1 or (not prose and sum(map(is_text, cells)) > len(cells) / 2)
        return wordy and (apart or not _lacks_corner(head, width, labels, prose))
    over_numbers = _is_numeric(columns[np.argmax(head.filled()[0])][1:])
    alone = len(cells) == 1 and (n_filled[1] > 2 or head.row(0)[-1] == "")
    return alone and (not prose or over_numbers or bool(header and (apart or " " in cells[0])))


def _lacks_corner(table: Grid, width: int, labels: bool | None, prose: bool) -> bool:
    """R writes no cell above the row labels."""
    if len(table.widths) < 2 or table.widths[0] != width - 1 or table.widths[1:].min() < width:
        return False
    side = table[1:_SAMPLE, :1].columns()[0]
    if prose and table.separator == ",":  # or every text has a comma, and no quotation marks
        return _counts_up(side) and not table.row(0)[0].lower().endswith("id")
    if len(set(side)) < len(side) or not any(map(is_text, table.row(0) + side)):
        return False
    if labels is not None and not prose:
        return labels
    if width > 2 and all(map(str.isdecimal, side)) and not _counts_up(side) and not prose:
        raise ValueError(_ASK_LABELS)
    return any(map(is_text, side)) or _counts_up(side)


def _are_names(top: Cells, below: list[Cells], prose: bool) -> bool:
    """Whether a row is plainly a header."""
    if not prose:
        cells = [cell for cell in top[1:] or top if cell]
        return sum(map(is_text, cells)) > len(cells) / 2
    return any(
        _USUAL_NAME.fullmatch(name) or (is_text(name) and _is_numeric(column))
        for name, column in zip(top, below, strict=True)
    )


def _heads_texts(top: Cells, below: list[Cells]) -> bool | None:
    """Whether the first row of a table of documents is a header. None if it could be either."""
    if _is_numbered(top) or (not top[0] and _counts_up(below[0], 2)):
        return True
    pairs = [(name, column) for name, column in zip(top, below, strict=True) if name]
    repeated = tuple(top) in zip(*below, strict=True)
    recurs = not repeated and any(name in column for name, column in pairs)  # as a label would
    if _are_names(top, below, prose=True):
        return None if recurs else True
    if recurs or any(_NUMBER.fullmatch(name) and _is_numeric(column) for name, column in pairs):
        return False
    with_spaces = max(np.mean([" " in cell for cell in column if cell] or [False]) for column in below)
    words_over_sentences = with_spaces > (0.9 if top[1:] else 0.98) and all(len(n.split()) == 1 for n in top)
    return True if words_over_sentences and len(below[0]) > 4 else None


def _heads_numbers(top: Cells, below: list[Cells], labels: bool | None) -> bool | None:
    """Whether the first row of a matrix is a header. None if it could be years, wavelengths or the like."""
    corner, side = top[0], below[0]
    indexed = not corner and (labels or _mostly_text(side) or _counts_up(side, 3))
    if indexed or _are_names(top, below, prose=False):
        return True
    if is_text(corner) and side and not any(map(is_text, side)):  # a name, or a mistyped number
        return None if re.search(r"\d", corner) else True
    labelled = is_text(corner) or not corner
    values = _numbers(top[labelled:])
    rest = _numbers([cell for column in below[labelled:] for cell in column[: 2000 // len(below)]])
    if not len(values) or not len(rest):
        return False
    if _is_numbered(top):  # pandas writes a point in every float
        return (len(top) > 1 and all("." in cell for column in below for cell in column if cell)) or None
    steps, whole = np.diff(values), all(values % 1 == 0)
    ordered = len(steps) > 0 and (all(steps > 0) or all(steps < 0))
    years = whole and min(values) >= 1800 and max(values) <= 2100 and not 1500 < np.median(rest) < 2500
    apart = min(values) > 2 * max(rest) or (whole and len(values) > 3 and np.mean(rest % 1 > 0) > 0.5)
    if not corner:
        doubt = all(top[1:]) and (all(map(all, below)) or (ordered and len(values) > 2))
    elif labelled:
        doubt = any([ordered, apart, _USUAL_NAME.fullmatch(corner), *map(is_text, top[1:])])
    else:
        doubt = all([ordered, apart, len(values) > 2])
    return None if doubt or years else False


def _has_labels(top: Cells, below: list[Cells], header: bool) -> bool | None:
    """Whether the first column of a matrix is labels. None if it could be IDs or data."""
    corner = top[0]
    side = below[0] if header else [corner, *below[0]]
    if len(side) > 1 and top[1:] and all(is_text(column[0]) for column in below):
        side = side[1:]  # a row of units
    if _mostly_text(side) or (header and not corner):
        return True
    if len(top) == 1 or (not header and _counts_up(top, 3)):
        return False
    if header:
        named = _USUAL_NAME.fullmatch(corner) or re.search(r"(?i:\bid)\b|[a-z]I[Dd]$", corner)
        ids = [cell for cell in side if not is_text(cell)]
        rising = len(ids) > 5 and all(map(str.isdecimal, ids)) and all(np.diff(_numbers(ids)) > 0)
        return None if named or rising or _counts_up(ids, 4) else False
    return None if _counts_up(side, 3) and (corner == "0" or len(side) > 9) else False


def _more_headers(table: Grid, below: list[Cells], labels: bool) -> list[int]:
    """A row of units under the header, and the copies of it that joining files leaves."""
    top, side = table.row(0), table[:, :1].columns()[0]
    named = any(map(is_text, top))
    found = [i for i in range(1, len(side)) if side[i] == top[0] and named and table.row(i) == top]
    numeric = [j >= labels and _is_numeric(column[1:]) for j, column in enumerate(below)]
    units = [column[0] for column in compress(below, numeric)]
    others = [column[0] for column, flag in zip(below, numeric, strict=True) if not flag and column]
    if (
        ("-" in units or any(map(is_text, units)))
        and all(map(_UNIT.fullmatch, filter(None, units)))
        and all(_CAPTION.fullmatch(cell) or _USUAL_NAME.fullmatch(cell) for cell in others)
    ):
        found.append(1)
    return found


def _is_numbered(top: Cells) -> bool:
    """As pandas heads columns that have no names."""
    return top == list(map(str, range(len(top))))


def _mostly_text(cells: Cells) -> bool:
    return sum(map(is_text, cells)) > len(_numbers(cells)) / 2


def _is_numeric(cells: Cells) -> bool:
    return len(_numbers(cells[:_SAMPLE])) > 4 * sum(map(is_text, cells[:_SAMPLE]))


def _counts_up(cells: Cells, at_least: int = 1) -> bool:
    return len(cells) >= at_least and all(map(str.isdecimal, cells)) and all(np.diff(_numbers(cells)) == 1)


def _numbers(cells: Cells) -> Floats:
    """The cells that are numbers, roughly: good enough to compare rows by."""
    starts = (re.search(r"\d*[.,]?\d+([eE][-+]?\d+)?", cell) for cell in cells if _NUMBER.fullmatch(cell))
    return np.array([min(float(start[0].replace(",", ".")), 1e300) for start in starts if start])
