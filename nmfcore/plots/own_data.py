"""A topic beside whatever is known about its documents."""

from textwrap import shorten

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from .._engine.arrays import Floats
from ..corpus import Corpus
from .style import BLUE, subplots
from .topics import word_bars


def topic_profile(topic: Floats, shares: Floats, corpus: Corpus, title: str) -> Figure:
    """Its words, and its mean share in the groups that use it most.

    The groups come from the first column of text metadata with few values, or else are single documents.
    A document with no words has no topics, and is left out.
    """
    table = pd.DataFrame() if corpus.metadata is None else corpus.metadata.select_dtypes(exclude="number")
    column = next((name for name in table if 1 < table[name].nunique() <= len(table) / 5), None)
    groups = table[column].to_numpy() if column else np.arange(1, len(shares) + 1)
    worded = corpus.counts.sum(axis=1) > 0
    leading = 100 * pd.Series(shares[worded]).groupby(groups[worded]).mean().nlargest(10)

    figure, (left, right) = subplots(1, 2, size=(9, 4))
    words = np.arange(len(topic)).astype(str) if corpus.vocabulary is None else corpus.vocabulary
    word_bars(left, 100 * topic, words).set(xlabel="probability (%)")
    right.barh(range(len(leading)), leading, color=BLUE)
    right.set_yticks(
        range(len(leading)), [shorten(str(name), 28) for name in leading.index], parse_math=False
    )
    right.set(xlabel=f"share by {column or 'document'} (%)")
    right.invert_yaxis()
    figure.suptitle(title)
    return figure
