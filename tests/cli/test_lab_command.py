from pathlib import Path

import pytest
from jupyterlab.labapp import LabApp
from typer.testing import CliRunner

from nmfcore._paths import ROOT
from nmfcore.cli import app, course


@pytest.fixture
def launches(monkeypatch):
    calls = []
    monkeypatch.setenv("JUPYTER_PREFER_ENV_PATH", "1")
    monkeypatch.setattr(LabApp, "launch_instance", lambda options: calls.append((Path.cwd(), options)))
    return calls


def test_in_a_checkout_nothing_is_copied_and_options_go_to_jupyterlab(launches, monkeypatch):
    monkeypatch.chdir(ROOT / "docs")
    assert CliRunner().invoke(app, ["lab", "--port", "9000"]).exit_code == 0
    start = "--LabApp.default_url=/lab/tree/notebooks/00_overview.ipynb"
    assert launches == [(ROOT, [start, "--port", "9000"])]
    assert not [*ROOT.glob("*.ipynb"), *ROOT.glob("docs/*.ipynb")]


def test_a_second_run_restores_a_deleted_notebook_and_keeps_an_edited_one(launches, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    CliRunner().invoke(app, ["lab"])
    edited, deleted, *_ = sorted(tmp_path.iterdir())
    edited.write_text("my notes")
    deleted.unlink()
    result = CliRunner().invoke(app, ["lab"])
    assert edited.read_text() == "my notes" and f"Kept your {edited.name}" in result.stderr
    assert all((tmp_path / path.name).read_bytes() == path.read_bytes() for path in course.notebooks()[1:])
    assert [folder for folder, _ in launches] == [tmp_path, tmp_path]
