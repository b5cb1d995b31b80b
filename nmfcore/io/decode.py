"""Files to text."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from zipfile import BadZipFile

import charset_normalizer

ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def open_bytes(path: Path) -> gzip.GzipFile | BufferedReader:
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")


def best_decoding(data: bytes) -> charset_normalizer.CharsetMatch | None:
    """`str` of the result is the text, and its `encoding` the codec's name."""
    # The library ranks by how natural the text looks, and can prefer garbled Windows-1252 to valid UTF-8.
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=ENCODINGS, threshold=1, steps=1, chunk_size=32, preemptive_behaviour=False
    )
    return min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)


def read_text(path: Path) -> str:
    """The text of a plain or gzipped file, with every line ending as a line feed."""
    with naming(path), open_bytes(path) as file:
        if (text := best_decoding(file.read())) is None:
            raise ValueError("it is not text in UTF-8, UTF-16 or Windows-1252")
        return str(text).replace("\r\n", "\n").replace("\r", "\n")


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
