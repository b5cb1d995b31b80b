"""Files to text."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader, StringIO
from pathlib import Path
from zipfile import BadZipFile

import charset_normalizer

ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def kind_of(path: Path) -> str:
    """The ending that tells a file's format, such as ".csv" for "A.CSV.gz"."""
    stem, dot, ending = path.name.lower().removesuffix(".gz").rpartition(".")
    return dot + ending if stem and ending else ""


def open_bytes(path: Path) -> gzip.GzipFile | BufferedReader:
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")


def best_decoding(data: bytes) -> charset_normalizer.CharsetMatch | None:
    """`str` of the result is the text, and its `encoding` the codec's name."""
    # Judged on how natural a long sample looks, garbled Windows-1252 can beat valid UTF-8. So we sample none.
    return charset_normalizer.from_bytes(
        data, cp_isolation=ENCODINGS, steps=1, chunk_size=0, threshold=100, preemptive_behaviour=False
    ).best()


def read_start(path: Path) -> tuple[str, str]:
    """The first few lines, and their codec. Nothing if the cut splits a letter; files of counts have few."""
    with naming(path), open_bytes(path) as file:
        match = best_decoding(file.read(4096))
    return (StringIO(str(match), newline=None).read(), match.encoding) if match else ("", "")


def read_text(path: Path, encoding: str | None = None) -> str:
    """The text of a plain or gzipped file, with every line ending as a line feed."""
    with naming(path), open_bytes(path) as file:
        if encoding:
            text = file.read().decode(encoding)
        elif (match := best_decoding(file.read())) is None or (text := str(match))[:1000].count("\0") > 2:
            raise ValueError("it is not text in UTF-8, UTF-16 or Windows-1252")
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Report a fault in a file's contents as a ValueError that names the file, once."""
    try:
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile, BadZipFile) as error:
        raise ValueError(f"{path}: the file is truncated or damaged ({error})") from error
    except ValueError as error:
        if str(error).startswith(str(path)):
            raise
        raise ValueError(f"{path}: {error}") from error
