from pathlib import Path

import pytest
from jupyterlab.labapp import LabApp
from typer.testing import CliRunner

from nmfcore._paths import NOTEBOOKS, ROOT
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
    edited, deleted, *_ = sorted(tmp_path.glob("*.ipynb"))
    edited.write_text("my notes")
    deleted.unlink()
    result = CliRunner().invoke(app, ["lab"])
    assert edited.read_text() == "my notes" and f"Kept your {edited.name}" in result.stderr
    assert all((tmp_path / path.name).read_bytes() == path.read_bytes() for path in course.notebooks()[1:])
    assert [folder for folder, _ in launches] == [tmp_path, tmp_path]


def files(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.py")}


def test_older_copies_get_the_pictures_and_an_edited_picture_is_kept(launches, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "08_nyt_semi_synthetic.ipynb").write_text("older")
    assert "older release" in CliRunner().invoke(app, ["lab"]).stderr
    shipped = files(NOTEBOOKS / "pictures")
    assert files(tmp_path / "pictures") == shipped
    (tmp_path / "pictures" / "nyt.py").write_text("mine")
    (tmp_path / "pictures" / "rank.py").unlink()
    assert "Kept your pictures/nyt.py" in CliRunner().invoke(app, ["lab"]).stderr
    assert files(tmp_path / "pictures") == shipped | {"nyt.py": b"mine"}
    assert launches[-1][1] == ["--LabApp.default_url=/lab/tree/00_overview.ipynb"]


@pytest.mark.parametrize(
    "own", ["pictures/cat.jpg", "Pictures/cat.jpg", "pictures/__init__.py", "pictures.py", "pictures"]
)
def test_the_course_keeps_out_of_a_users_own_pictures(launches, monkeypatch, tmp_path, own):
    monkeypatch.chdir(tmp_path)
    Path(own).parent.mkdir(exist_ok=True)
    Path(own).write_text("mine")
    before = set(Path().rglob("*"))
    for _ in range(2):
        assert CliRunner().invoke(app, ["lab"]).exit_code == 0
    assert {path for path in Path().rglob("*") if path.parts[0] != "nmfcore-course"} == before
    assert Path(own).read_text() == "mine"
    assert files(Path("nmfcore-course/pictures")) == files(NOTEBOOKS / "pictures")
    assert launches == 2 * [(tmp_path, ["--LabApp.default_url=/lab/tree/nmfcore-course/00_overview.ipynb"])]
