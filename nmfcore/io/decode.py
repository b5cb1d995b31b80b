"""Files to text."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path
from zipfile import BadZipFile

import charset_normalizer


def open_bytes(path: Path) -> BufferedIOBase:
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")


def best_decoding(data: bytes) -> charset_normalizer.CharsetMatch | None:
    """`str` of the result is the text, and its `encoding` the codec's name."""
    return charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "cp1252", "utf_16"]).best()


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
