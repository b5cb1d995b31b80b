from runpy import run_path

import pandas as pd

from nmfcore._paths import ROOT


def test_an_interrupted_run_resumes_and_leaves_the_published_table_whole(tmp_path):
    Record = run_path(str(ROOT / "experiments" / "record.py"))["Record"]
    Record.publish.__globals__["RESULTS"] = tmp_path
    finished = Record("toy")
    finished.add(case="a", seconds=1)
    finished.publish()

    interrupted = Record("toy")
    assert not interrupted.has(case="a")
    interrupted.add(case="a", seconds=2)
    assert pd.read_csv(tmp_path / "toy.csv").seconds.tolist() == [1]

    resumed = Record("toy")
    assert resumed.has(case="a")
    resumed.add(case="b", seconds=3)
    resumed.publish()
    assert pd.read_csv(tmp_path / "toy.csv").seconds.tolist() == [2, 3]
    assert [path.name for path in tmp_path.iterdir()] == ["toy.csv"]
