import numpy as np
import pytest
import typer
from typer.testing import CliRunner

from nmfcore.cli.rank import rank
from nmfcore.exact.examples import H6, ngon
from nmfcore.io.matrices import read_matrix


def run(*arguments):
    app = typer.Typer()
    app.command()(rank)
    return CliRunner().invoke(app, list(map(str, arguments)))


def test_written_factors_multiply_back_exactly(tmp_path):
    np.savetxt(tmp_path / "M.csv", H6, delimiter=",")
    result = run(tmp_path / "M.csv", "--out", tmp_path / "out")
    assert result.stdout.startswith("rank+ = 5\n")
    assert "verified exactly" in result.stdout
    A, W = (read_matrix(tmp_path / "out" / name, exact=True).values for name in ("A.csv", "W.csv"))
    assert (A.dot(W) == H6).all()


def test_fractions_and_short_decimals_are_exact(tmp_path):
    (tmp_path / "M.txt").write_text("0.1 1/3\n0.3 1\n")
    assert "inner dimension 1, verified exactly" in run(tmp_path / "M.txt").stdout


def test_saved_floats_are_not_taken_literally_unless_asked(tmp_path):
    np.savetxt(tmp_path / "M.txt", ngon(8))
    assert "inner dimension 6, verified to a tolerance of 1e-09" in run(tmp_path / "M.txt").stdout
    (tmp_path / "M.txt").write_text("1 3\n0.3333333333333333 1\n")
    assert run(tmp_path / "M.txt").stdout.startswith("rank+ = 1\n")
    assert run(tmp_path / "M.txt", "--exact").stdout.startswith("rank+ = 2\n")


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("1 -2\n3 4\n", [], "negative"),
        ("", [], "empty"),
        ("1 nan\n3 4\n", [], "missing"),
        ("1 2\n3 4\n", ["--time-limit", -1], "time_limit"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, text, options, cause):
    (tmp_path / "M.txt").write_text(text)
    result = run(tmp_path / "M.txt", *options)
    assert result.exit_code == 1
    assert cause in result.output
    assert result.output.count("\n") == 1


def test_labels_are_written_with_the_factors(tmp_path):
    (tmp_path / "M.csv").write_text(",a,b\nx,1/3,1\ny,1,3\n")
    run(tmp_path / "M.csv", "--out", tmp_path)
    A, W = (read_matrix(tmp_path / name, exact=True) for name in ("A.csv", "W.csv"))
    assert (A.row_labels, W.column_labels) == (["x", "y"], ["a", "b"])
    assert (3 * A.values @ W.values).tolist() == [[1, 3], [3, 9]]
