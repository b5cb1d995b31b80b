"""Files to text."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BufferedReader, StringIO
from pathlib import Path
from zipfile import BadZipFile

import chardet

from .._engine.memory import require

_NOT_TEXT = "it is not text; if it is, name its encoding with encoding="
_BYTES_PER_LINE = 150  # what a reader spends even on an empty one


def kind_of(path: Path) -> str:
    """The ending that tells a file's format, such as ".csv" for "A.CSV.gz"."""
    stem, dot, ending = path.name.lower().removesuffix(".gz").rpartition(".")
    return dot + ending if stem and ending else ""


def open_bytes(path: Path) -> gzip.GzipFile | BufferedReader:
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")


def read_bytes(path: Path) -> bytes:
    """All of a plain or gzipped file."""
    if path.suffix.lower() != ".gz":
        return path.read_bytes()
    parts, limit = [], 10 + 200 * path.stat().st_size // 10**6  # in MB
    with gzip.open(path) as file:
        while part := file.read(10**6):
            parts.append(part)
            if len(parts) > limit:
                raise ValueError("it unpacks to over 200 times its size; if that is right, unpack it first")
    return b"".join(parts)


def read_start(path: Path, n_bytes: int = 4096) -> tuple[str, str]:
    """The first few lines, and a codec that is right at least for their digits."""
    with naming(path), open_bytes(path) as file:
        data = file.read(n_bytes)
    codec = (b"\0" in data and _detected(data)) or "utf-8-sig"
    return StringIO(data.decode(codec, "replace"), newline=None).read(), codec


def read_text(path: Path, encoding: str | None = None, notes: list[str] | None = None) -> str:
    """The text of a file, with every line ending as a line feed. A guessed encoding is added to `notes`."""
    with naming(path):
        data = read_bytes(path)
        text = _decoded(data, encoding, [] if notes is None else notes).removeprefix("\ufeff")
        if text.count("\0", 0, 1000) > 2:
            raise ValueError(_NOT_TEXT)
        text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
        if len(text) > 10**6:
            require(_BYTES_PER_LINE * (n_lines := text.count("\n")), f"its {n_lines:,} lines")
        return text


def _decoded(data: bytes, encoding: str | None, notes: list[str]) -> str:
    if data.find(b"\0", 0, 1000) < 0 and not (encoding and data.isascii()):
        with suppress(UnicodeDecodeError):
            return data.decode()
    if not (codec := encoding or _detected(data)):
        raise ValueError(_NOT_TEXT)
    try:
        text = data.decode(codec, "replace" if encoding else "strict")
    except LookupError:
        raise ValueError(f"encoding= must name an encoding, such as cp1251; got {encoding!r}") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(
            f"line {line} is not {codec}, as the rest seems to be; "
            f"use encoding={codec!r} to skip the stray bytes, or name another encoding"
        ) from None
    if not encoding and not codec.lower().startswith("utf"):
        notes.append(f"the encoding was taken to be {codec}; if letters look wrong, give encoding=")
    return text


def _detected(data: bytes) -> str | None:
    sample = data[: 10**5]
    if b"\0" not in sample:  # only lines with other letters than ASCII tell
        sample = b"\n".join(line for line in data.splitlines() if not line.isascii())
        as_utf8 = sample.decode(errors="ignore")
        n_stray = len(sample) - len(as_utf8.encode())
        if n_stray <= len(as_utf8) - len(as_utf8.encode("ascii", "ignore")):
            return "utf-8"  # a detector rules this out for one stray byte
    guesses = chardet.detect_all(sample, ignore_threshold=True, prefer_superset=True)
    close = [guess["encoding"] for guess in guesses if guess["confidence"] >= 0.8 * guesses[0]["confidence"]]
    return "Windows-1252" if "Windows-1252" in close else close[0]  # by far the commonest


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Report a fault in a file's contents as a ValueError that names the file, once."""
    try:
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile, BadZipFile) as error:
        raise ValueError(f"{path}: the file is truncated or damaged ({error})") from error
    except (ValueError, OverflowError) as error:
        if str(error).startswith(str(path)):
            raise
        raise ValueError(f"{path}: {error}") from error
