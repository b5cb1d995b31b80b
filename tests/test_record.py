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


def test_redoing_one_method_keeps_the_rows_and_provenance_of_the_others(tmp_path):
    Record = run_path(str(ROOT / "experiments" / "record.py"))["Record"]
    (tmp_path / "toy.csv").write_text("method,seconds,command\nslow,900,long ago\na,1,x\nb,1,x\nb,1,x\n")
    Record("toy", folder=tmp_path).add(method="b", seconds=2)  # interrupted before its second row

    redo = Record("toy", folder=tmp_path)
    redo.add(method="a", seconds=3, peak=4)
    redo.publish(method=["a"])
    table = pd.read_csv(tmp_path / "toy.csv")
    assert table[["method", "seconds"]].to_numpy().tolist() == [["slow", 900], ["b", 1], ["b", 1], ["a", 3]]
    assert table.command[0] == "long ago"
    assert Record("toy", folder=tmp_path).table.method.tolist() == ["b"]
