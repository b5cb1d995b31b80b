"""A corpus as a folder of count files, of which only a few are ever in memory."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..corpus import Corpus
from ..topics.streaming import shard_blocks
from .corpora import (
    Vocabulary,
    count_files,
    holds_pairs,
    read_counts,
    read_vocabulary,
    visible_files,
    with_words,
)


class Shards:
    """The count files of a folder, in the order of their names. Iterating gives a `Corpus` for each.

    All share one vocabulary: the one given, or the file in the folder with "vocab" in its name.
    """

    def __init__(
        self,
        folder: str | Path,
        vocabulary: Vocabulary = None,
        *,
        zero_based: bool | None = None,
        encoding: str | None = None,
    ) -> None:
        self.folder, self.zero_based = Path(folder).expanduser().resolve(), zero_based
        self.paths = count_files(visible_files(self.folder)) if self.folder.is_dir() else []
        if not self.paths:
            raise ValueError(f"{folder}: it is not a folder with files of counts")
        self.words = read_vocabulary(vocabulary, encoding)
        if self.words is None:
            for file in (file for file in visible_files(self.folder) if "vocab" in file.name.lower()):
                if (words := read_vocabulary(file, encoding)) != (self.words or words):
                    raise ValueError(
                        f"{folder}: its vocabularies differ; name one file of counts, not the folder"
                    )
                self.words = words
        if self.words is None and holds_pairs(self.paths[0]):
            raise ValueError(
                f"{folder}: LDA-C and SVMlight shards need a vocabulary, which fixes their width"
            )

    def __len__(self) -> int:
        return len(self.paths)

    def __iter__(self) -> Iterator[Corpus]:
        for path in self.paths:
            part = with_words(path, self.words, self.zero_based)
            names = pd.DataFrame({"file": [path.relative_to(self.folder).as_posix()] * part.counts.shape[0]})
            yield replace(part, metadata=pd.concat([names, part.metadata], axis=1))

    def corpus(self) -> Corpus:
        """All the documents, for `TopicModel.fit`: on disk, or with the workers if a Dask client is open."""
        read = partial(_counts, n_words=self.words and len(self.words), zero_based=self.zero_based)
        words = None if self.words is None else np.array(self.words, dtype=object)
        return Corpus(shard_blocks(read, self.paths), words)


def is_sharded(path: Path) -> bool:
    return path.expanduser().is_dir() and len(count_files(visible_files(path.expanduser()))) > 1


def _counts(path: Path, **options: Any) -> Any:
    return read_counts(path, **options)[0]
