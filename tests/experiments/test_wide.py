from importlib import import_module

import pandas as pd
import pytest

import nmfcore
from nmfcore._paths import ROOT
from nmfcore.cli import app


@pytest.fixture
def wide(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    return import_module("experiments.wide.__main__")


def test_every_public_name_method_and_command_has_a_case(wide):
    names = [case.name for case in wide.CASES]
    methods = [name for name in vars(nmfcore.TopicModel) if not name.startswith(("_", "set_"))]
    commands = [f"nmfcore {command.callback.__name__}" for command in app.registered_commands]
    wanted = [*nmfcore.__all__, *(f"TopicModel.{name}" for name in methods), *commands]
    assert [name for name in wanted if not any(case.startswith(name) for case in names)] == []
    assert len(set(names)) == len(names)


def test_chosen_cases_are_recorded_beside_their_peers_and_others_kept(wide, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(wide, "PEERS", ())
    wide.main(["robustness", "--no-first-calls", "--results", str(tmp_path)])
    wide.main(["nmfcore --help", "--results", str(tmp_path)])
    rows = pd.read_csv(tmp_path / "wide.csv").set_index("case")
    assert rows.loc["robustness", "size"].tolist() == ["small", "large"]
    assert rows.quality["robustness"].tolist() == pytest.approx(rows.peer_quality["robustness"].tolist())
    assert rows["first"]["nmfcore --help"] > 0
    assert [line.split(" | ")[0] for line in capsys.readouterr().out.splitlines()[-2:]] == [
        "| robustness",
        "| nmfcore --help",
    ]


def test_an_unknown_case_is_named(wide, capsys):
    with pytest.raises(SystemExit):
        wide.main(["factorise"])
    assert "no case matches 'factorise'" in capsys.readouterr().err
