import nbformat
import pytest
from typer.testing import CliRunner

from nmfcore import _paths
from nmfcore.cli import app, course

DRAW = """
from nmfcore import plots
for name in "01_line", "01_other":
    fig, axes = plots.subplots(1, 2, size=(10, 4))
    axes[0].plot([1, 3, 2])
    axes[1].imshow([[1, 2], [3, 4]])
    fig.suptitle("A title with $x^2$ in it")
    plots.show(fig, name, f"The caption of {name}.")
"""


def stored(source, *names):
    """A notebook that shows these figures in its stored outputs."""
    outputs = [
        nbformat.v4.new_output(
            "display_data",
            {"image/png": "", "text/plain": f"<Figure {name}>"},
            metadata={"image/png": {"alt": f"The caption of {name}."}},
        )
        for name in names
    ]
    return nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source, outputs=outputs)])


@pytest.fixture
def figures(tmp_path, monkeypatch):
    monkeypatch.setattr(_paths, "NOTEBOOKS", tmp_path)
    monkeypatch.setattr(course, "CONTENTS", ("01_sound", "02_broken"))
    nbformat.write(stored(DRAW, "01_line", "01_other"), tmp_path / "01_sound.ipynb")
    nbformat.write(stored("assert False", "02_never"), tmp_path / "02_broken.ipynb")
    return lambda words, out="out": CliRunner().invoke(
        app, ["figures", *words.split(), "--out", tmp_path / out]
    )


def test_one_figure_runs_one_notebook_and_repeats_its_bytes(figures, tmp_path):
    (tmp_path / "b").mkdir()
    (tmp_path / "b" / "README.md").write_text("My report")
    assert figures("line --format pdf,svg,png --style paper", "a").exit_code == 0
    assert figures("01 --format png,svg,pdf --style paper", "b").exit_code == 0

    files = ["01_line.pdf", "01_line.png", "01_line.svg"]
    assert sorted(path.name for path in (tmp_path / "a").iterdir()) == [*files, "README.md"]
    assert (tmp_path / "b" / "01_other.pdf").exists()
    pdf, _, svg = contents = [(tmp_path / "a" / name).read_bytes() for name in files]
    assert contents == [(tmp_path / "b" / name).read_bytes() for name in files]
    assert pdf.count(b"/FontFile2") == pdf.count(b"/Type /FontDescriptor") > 0 and b"/Type3" not in pdf
    assert b"<text" not in svg

    gallery = (tmp_path / "a" / "README.md").read_text()
    assert "(01_line.svg)" in gallery and "01_sound. The caption of 01_line." in gallery
    assert "01_other" not in gallery
    assert (tmp_path / "b" / "README.md").read_text() == "My report"


@pytest.mark.parametrize(
    ("words", "message"), [("01_lime", "did you mean 01_line?"), ("--format jpg", "pdf,svg,png; got 'jpg'")]
)
def test_a_bad_request_is_refused_before_anything_runs(figures, monkeypatch, words, message):
    monkeypatch.delattr(course, "execute")
    result = figures(words)
    assert result.exit_code == 1 and message in result.stderr


def test_list_names_the_figures_without_running_them(figures):
    assert figures("broken --list").stdout.split(maxsplit=1) == ["02_never", "The caption of 02_never.\n"]
