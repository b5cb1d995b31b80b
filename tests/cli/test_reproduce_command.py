import ipywidgets
import nbformat
import pytest
from typer.testing import CliRunner

from nmfcore import _paths, plots
from nmfcore.cli import app, course

DRAW = "from nmfcore import plots\nplots.show(plots.subplots()[0], '{}', 'Empty axes.')"


@pytest.fixture
def notebooks(tmp_path, monkeypatch):
    monkeypatch.setattr(_paths, "NOTEBOOKS", tmp_path)
    monkeypatch.setattr(course, "CONTENTS", ("01_broken", "02_sound"))
    for name, check in [("01_broken", "assert 2 + 2 == 5"), ("02_sound", "assert 2 + 2 == 4")]:
        cells = [nbformat.v4.new_code_cell(source) for source in (DRAW.format(name), check)]
        nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / f"{name}.ipynb")
    return tmp_path


def test_a_failed_check_fails_the_run_and_writes_no_figure(notebooks):
    before = {path: path.read_bytes() for path in notebooks.iterdir()}
    result = CliRunner().invoke(app, ["reproduce", "--out", str(notebooks / "figures")])
    assert result.exit_code == 1
    verdicts = [line.split()[:2] for line in result.stdout.splitlines()]
    assert verdicts == [["01_broken", "FAILED"], ["02_sound", "passed"]]
    assert "assert 2 + 2 == 5" in result.stderr
    assert {path: path.read_bytes() for path in before} == before
    (figure,) = (notebooks / "figures").glob("*.svg")

    first = figure.read_bytes()
    figure.unlink()
    assert CliRunner().invoke(app, ["reproduce", "2", "--out", str(notebooks / "figures")]).exit_code == 0
    assert figure.read_bytes() == first


def test_an_unknown_notebook_lists_the_known_ones(notebooks):
    result = CliRunner().invoke(app, ["reproduce", "99"])
    assert result.exit_code == 1
    assert "01_broken, 02_sound" in result.stderr


def test_a_control_redraws_its_picture_and_nothing_is_written(tmp_path, monkeypatch):
    shown, images, Image = [], [], ipywidgets.Image
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv(_paths.EXPORT_VARIABLE, raising=False)
    monkeypatch.setattr(plots.display, "display", lambda bundle, **_: shown.append(bundle))
    monkeypatch.setattr(ipywidgets, "Image", lambda **options: images.append(Image(**options)) or images[0])

    def draw(n):
        figure, ax = plots.subplots()
        ax.plot([0, n])
        return figure

    slider = ipywidgets.IntSlider(1)
    plots.explore(draw, "00_line", "A line.", n=slider)
    assert images[0].value == shown[0]["image/png"]
    slider.value = 2
    assert images[0].value != shown[0]["image/png"]
    assert not list(tmp_path.iterdir())
