"""`nmfcore figures` and `nmfcore reproduce`, given the path of a notebook."""

import shutil
from pathlib import Path

import nbformat
import pytest
from typer.testing import CliRunner

from nmfcore import _paths
from nmfcore.cli import app, course

DRAW = """
from nmfcore import plots
from pictures import WHOSE
def show(name, caption):
    plots.show(plots.subplots(size=(2, 2))[0], name, f"{caption} with {WHOSE} pictures")
"""


def save(path, *sources):
    Path(path).parent.mkdir(exist_ok=True)
    cells = [nbformat.v4.new_code_cell(source) for source in (DRAW, *sources)]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)


def save_pictures(folder, whose):
    Path(folder, "pictures").mkdir()
    Path(folder, "pictures", "__init__.py").write_text(f"WHOSE = {whose!r}")


def run(*arguments):
    return CliRunner().invoke(app, arguments)


def names(folder):
    return sorted(path.name for path in Path(folder).iterdir())


@pytest.fixture(autouse=True)
def checkout(tmp_path, monkeypatch):
    """A course of one notebook, whose figure must still be there after the test."""
    root = tmp_path / "Zoë's {course}"
    (root / "figures").mkdir(parents=True)
    monkeypatch.chdir(root)
    monkeypatch.setattr(_paths, "ROOT", root)
    monkeypatch.setattr(_paths, "NOTEBOOKS", root / "notebooks")
    monkeypatch.setattr(course, "CONTENTS", ("08_nyt",))
    save("notebooks/08_nyt.ipynb", "show('08_error', 'Shipped')")
    save_pictures("notebooks", "the course's")
    Path("figures/08_error.svg").write_text("as shipped")
    yield
    assert names(root / "figures") == ["08_error.svg"]
    assert (root / "figures/08_error.svg").read_text() == "as shipped"


@pytest.mark.parametrize(
    ("command", "copy"), [("figures", "my/08_nyt"), ("reproduce", "notebooks/08_nyt-Copy1")]
)
def test_an_edited_copy_gives_its_own_figures(command, copy):
    save(f"{copy}.ipynb", "show('08_error', 'Edited')", "show('new one.v2', open('beside.txt').read())")
    Path(copy).with_name("beside.txt").write_text("Added")
    Path(copy).with_name("pictures").mkdir(exist_ok=True)  # in my/, a folder of photographs
    result = run(command, f"{copy}.ipynb")
    assert result.exit_code == 0, result.stderr
    folder = Path(f"{copy}_figures")
    assert names(folder) == ["08_error.svg", "README.md", "new one.v2.svg"]
    assert "Edited with the course's pictures" in (folder / "08_error.svg").read_text()
    assert "(new%20one.v2.svg)" in (gallery := (folder / "README.md").read_text()) and "Added" in gallery


def test_pictures_beside_a_copy_are_used_and_a_picture_without_a_file_is_reported():
    save("mine.ipynb", "show('a', 'First')", "show('a', 'Second')")
    save_pictures(".", "my")
    result = run("figures", "mine.ipynb")
    assert "Second with my pictures" in Path("mine_figures/a.svg").read_text()
    assert "1 of its pictures got no file" in result.stderr


def test_a_name_means_the_course_and_two_notebooks_cannot_share_a_file():
    save("08_nyt.ipynb", "show('08_error', 'Edited')")
    shutil.copy("08_nyt.ipynb", "notebooks/08_mine.ipynb")
    result = run("figures", "08", "notebooks/08_mine.ipynb", "notebooks/08_nyt.ipynb", "--out", "report")
    assert [line.split()[:2] for line in result.stdout.splitlines()] == [
        ["08_nyt", "passed"],
        ["08_mine", "FAILED"],
    ]
    assert result.exit_code == 1 and "Shipped" in Path("report/08_error.svg").read_text()
    assert "name it: ./08_nyt.ipynb" in result.stderr and "its own --out" in result.stderr


@pytest.mark.parametrize("command", ["figures", "reproduce"])
@pytest.mark.parametrize("path", ["my/08_nyt.ipynb", "08_nyt.ipynb", "my/08_nyt", "notebooks/"])
def test_a_path_that_is_no_file_is_an_error(command, path):
    result = run(command, path)
    assert result.exit_code == 1 and result.stderr.startswith(f"error: {Path(path)}: ")


@pytest.mark.parametrize("content", [b"", b"[]", b"{}", b"\xff", b'{"nbformat": 4}', b'{"nbformat": 9}'])
def test_a_file_that_is_no_notebook_is_an_error(content):
    Path("08_nyt.ipynb").write_bytes(content)
    assert run("figures", "08_nyt.ipynb").stderr == "error: 08_nyt.ipynb: not a Jupyter notebook\n"
