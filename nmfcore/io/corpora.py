"""`read_corpus`: from a path to a `Corpus`. docs/corpora.md describes the formats."""

import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.sparse as sp

from ..corpus import Corpus
from .decode import naming, read_text
from .text import count_words
from .uci import read_uci

# Read as lines of prose, these would give topics of markup and column names.
_NOT_PROSE = {".csv", ".tsv", ".json", ".jsonl", ".xls", ".xlsx", ".doc", ".docx", ".pdf", ".rtf", ".zip"}
_NOT_PROSE |= {".npy", ".npz", ".mat", ".mtx", ".png", ".jpg", ".jpeg", ".gif"}
_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}


def read_corpus(path: str | Path, vocabulary: str | Path | Iterable[str] | None = None) -> Corpus:
    """Read word counts, with documents as rows.

    `path` is a UCI bag-of-words file, a SciPy `.npz`, a folder that holds one of those, a text file
    with a document per line, or a folder with a document per file. Text and UCI files may be gzipped.

    `vocabulary` is a list of words, or a file with one per line. For counts it names the columns, and
    by default is looked for beside them. For text it fixes which words are counted.
    """
    path = Path(path).expanduser()
    if isinstance(vocabulary, str | os.PathLike):
        vocabulary = _read_vocabulary(Path(vocabulary).expanduser())
    with naming(path):
        if not path.is_dir():
            return _read_file(path, vocabulary)
        files = _visible_files(path)
        count_files = [file for file in files if _is_named_like_counts(file)]
        if len(count_files) > 1:
            raise ValueError(
                f"name one of its count files: {', '.join(file.name for file in count_files[:5])}"
            )
        if count_files:
            return _read_file(count_files[0], vocabulary)
        if not files:
            raise ValueError("the folder is empty")
        corpus = count_words(map(_read_prose, files), vocabulary=vocabulary)
        return replace(
            corpus, metadata=pd.DataFrame({"file": [f.relative_to(path).as_posix() for f in files]})
        )


def _read_file(path: Path, vocabulary: Iterable[str] | None) -> Corpus:
    with naming(path):
        counts = _read_npz(path) if path.suffix.lower() == ".npz" else read_uci(path)
        if counts is None:
            if _is_named_like_counts(path):
                raise ValueError(
                    "it lacks UCI's header: three lines with the numbers of documents, words and entries"
                )
            return count_words(_read_prose(path).rstrip("\n").split("\n"), vocabulary=vocabulary)
        if vocabulary is None and (beside := _vocabulary_beside(path)):
            vocabulary = _read_vocabulary(beside)
        return Corpus(counts, None if vocabulary is None else np.array(list(vocabulary), dtype=object))


def _read_npz(path: Path) -> sp.csr_array:
    with path.open("rb") as file:
        try:
            matrix = sp.load_npz(file)  # which never unpickles
        except (ValueError, KeyError, TypeError) as error:
            raise ValueError("it is not a sparse matrix saved by scipy.sparse.save_npz") from error
    if matrix.format == "coo":  # repeated entries are added up, which a narrow type could not hold
        matrix = matrix.astype(np.promote_types(matrix.dtype, np.int32))
    elif matrix.format in ("csr", "csc", "bsr"):
        matrix.check_format(full_check=True)
    return sp.csr_array(matrix)


def _read_prose(path: Path) -> str:
    if _NOT_PROSE & {suffix.lower() for suffix in path.suffixes[-2:]}:
        raise ValueError(
            f"{path}: a corpus cannot be read from this kind of file; save the documents as plain text"
        )
    return read_text(path)


def _read_vocabulary(path: Path) -> list[str]:
    words = [word for line in read_text(path).split("\n") if (word := line.strip())]
    if repeated := [word for word, n in Counter(words).items() if n > 1]:
        raise ValueError(f"{path}: the vocabulary lists {repeated[0]!r} more than once")
    return words


def _vocabulary_beside(path: Path) -> Path | None:
    name = path.name.lower().removesuffix(".gz")
    beside = {file.name.lower().removesuffix(".gz"): file for file in path.parent.iterdir()}
    stem = Path(name).stem
    names = [f"{stem.replace('docword', 'vocab')}.txt", f"{stem}.vocab.txt", "vocab.txt", "vocabulary.txt"]
    return next((beside[n] for n in names if n in beside and "vocab" in n and n != name), None)


def _is_named_like_counts(path: Path) -> bool:
    return path.suffix.lower() == ".npz" or path.name.lower().startswith("docword")


def _visible_files(folder: Path) -> list[Path]:
    def hidden(name: str) -> bool:
        return name.startswith((".", "~$")) or name.lower() in _SYSTEM_FILES

    files = (file for file in folder.rglob("*") if file.is_file())
    return sorted(file for file in files if not any(map(hidden, file.relative_to(folder).parts)))
