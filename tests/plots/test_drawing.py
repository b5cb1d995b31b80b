import gc

import ipywidgets
import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp

from nmfcore import Corpus, plots
from nmfcore._paths import EXPORT_VARIABLE
from nmfcore.plots.own_data import topic_profile


def test_drawing_leaves_the_settings_and_the_collector_as_they_were(tmp_path, monkeypatch):
    export = f'{{"folder": "{tmp_path.as_posix()}", "formats": ["svg"], "style": "paper", "only": []}}'
    monkeypatch.setenv(EXPORT_VARIABLE, export)
    with mpl.rc_context({"font.size": 7}):
        before = mpl.rcParams.copy(), gc.get_freeze_count()
        plots.show(plots.subplots()[0], "still", "Empty.")
        plots.explore(lambda n: plots.subplots(n)[0], "moving", "Empty.", n=ipywidgets.IntSlider(1))
        assert (mpl.rcParams.copy(), gc.get_freeze_count()) == before
    assert sorted(path.stem for path in tmp_path.iterdir()) == ["moving", "still"]


def test_a_band_runs_from_the_least_run_to_the_greatest():
    _, ax = plots.subplots()
    line = plots.draw_median(ax, [0, 1], [[1, 9], [2, 5], [7, 4]])
    assert line.get_ydata().tolist() == [2, 5]
    assert set(map(tuple, ax.collections[0].get_paths()[0].vertices)) == {(0, 1), (0, 7), (1, 4), (1, 9)}


def bars(shares, lengths, groups=None):
    metadata = None if groups is None else pd.DataFrame({"shop": groups})
    corpus = Corpus(sp.csr_array(np.outer(lengths, [1, 1])), metadata=metadata)
    ax = topic_profile(np.array([0.5, 0.5]), np.array(shares), corpus, "A topic").axes[1]
    return {
        name.get_text(): bar.get_width() for name, bar in zip(ax.get_yticklabels(), ax.patches, strict=True)
    }


def test_blank_texts_are_left_out_of_a_profile():
    groups = ["terse"] * 8 + ["full"] * 4 + ["silent"] * 3
    shares, lengths = [0.64] * 2 + [0.05] * 6 + [0.3] * 4 + [0.05] * 3, [9] * 2 + [0] * 6 + [9] * 4 + [0] * 3
    assert bars(shares, lengths, groups) == pytest.approx({"terse": 64, "full": 30})
    assert bars([0.5, 0.1, 0.9], [0, 9, 9]) == pytest.approx({"2": 10, "3": 90})
