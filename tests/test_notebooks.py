"""What nbval cannot see: that the committed notebooks, figures and claims belong together."""

import ast
import re
import subprocess
import sys

import nbformat
import pytest

from nmfcore import course
from nmfcore._paths import NOTEBOOKS, ROOT

COURSE = {path.stem: course.read_notebook(path) for path in sorted(NOTEBOOKS.glob("*.ipynb"))}
each_notebook = pytest.mark.parametrize("name", COURSE)


def code_cells(name):
    return [cell for cell in COURSE[name].cells if cell.cell_type == "code"]


def outputs(name):
    return [output for cell in code_cells(name) for output in cell.outputs]


def claim_rows():
    lines = (ROOT / "docs" / "claims.md").read_text(encoding="utf-8").splitlines()
    return [
        re.split(r" *(?<!\\)\| *", line)[1:-1] for line in lines if re.match(r"\| *[A-Z]+\d+\w? *\|", line)
    ]


@each_notebook
def test_every_cell_was_executed_in_order_and_is_compared(name):
    cells = code_cells(name)
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    assert not [cell for cell in cells if "nbval" in f"{cell.source}{cell.metadata}".lower()]


@each_notebook
def test_outputs_hold_no_warnings_or_dead_widgets(name):
    assert "widgets" not in COURSE[name].metadata
    assert not [output for output in outputs(name) if output.get("name") == "stderr"]
    assert not [kind for output in outputs(name) for kind in output.get("data", {}) if "widget" in kind]


@each_notebook
def test_the_notebooks_figures_are_the_ones_on_disk(name):
    texts = [output.data["text/plain"] for output in outputs(name) if "image/png" in output.get("data", {})]
    on_disk = [f"<Figure {path.stem}>" for path in (ROOT / "figures").glob(f"{name[:2]}_*")]
    assert texts
    assert sorted(texts) == sorted(on_disk)


@pytest.mark.parametrize("row", claim_rows(), ids=lambda row: row[0])
def test_each_claim_points_to_a_cell_that_asserts(row):
    label, _, link, verdict = row
    name = re.fullmatch(r"\[\d\d\]\(\.\./notebooks/(\w+)\.ipynb\)", link)[1]
    tagged = [cell for cell in code_cells(name) if f"claim-{label}" in cell.metadata.get("tags", [])]
    assert tagged
    for cell in tagged:
        assert any(isinstance(node, ast.Assert) for node in ast.walk(ast.parse(cell.source)))
    assert verdict.startswith(("Reproduced", "Corrected", "Not reproduced"))


def test_each_tagged_claim_has_one_row():
    tags = {tag for name in COURSE for cell in code_cells(name) for tag in cell.metadata.get("tags", [])}
    assert sorted(f"claim-{row[0]}" for row in claim_rows()) == sorted(
        t for t in tags if t.startswith("claim-")
    )


def test_a_wrong_number_in_an_output_fails_the_test_command(tmp_path):
    for name, shown in [("right", "0.333\n"), ("wrong", "0.334\n")]:
        output = nbformat.v4.new_output("stream", text=shown)
        cell = nbformat.v4.new_code_cell("print(round(1 / 3, 3))", execution_count=1, outputs=[output])
        nbformat.write(nbformat.v4.new_notebook(cells=[cell]), tmp_path / f"{name}.ipynb")
    command = [sys.executable, "-m", "pytest", "-c", ROOT / "pyproject.toml", "--rootdir=.", "-rA", "."]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 1
    assert "PASSED right.ipynb" in run.stdout
    assert "FAILED wrong.ipynb" in run.stdout
