"""The data that ships with the course. data/README.md says how each file was made."""

from dataclasses import replace

import pandas as pd

from .._paths import DATA
from ..corpus import Corpus, Tokenizer


def load_sotu() -> Corpus:
    """State of the Union addresses since 1790, in passages of about 200 words; documents are rows.

    `metadata` has each passage's year and president. The texts are the American Presidency Project's.
    """
    from .corpora import read_corpus

    corpus = read_corpus(DATA / "sotu" / "counts.npz")
    return replace(corpus, metadata=pd.read_csv(DATA / "sotu" / "passages.csv"), tokenizer=Tokenizer())


def load_results(name: str) -> pd.DataFrame:
    """A table recorded by a driver in experiments/, with the command, versions and hardware in each row."""
    return pd.read_csv(DATA / "results" / f"{name}.csv")
