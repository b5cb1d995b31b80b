import numpy as np
import pytest
import scipy.sparse as sp
import typer
from typer.testing import CliRunner

from nmfcore.cli.factor import factor
from nmfcore.io.matrices import read_matrix


def run(*arguments):
    app = typer.Typer()
    app.command()(factor)
    return CliRunner().invoke(app, list(map(str, arguments)))


def test_a_gap_is_filled_and_labels_stay_text(tmp_path):
    (tmp_path / "m.csv").write_text(";a;b;@c\n=1+1;0,5;2;3\ny;1;;6\nz;2;8;12\n")
    result = run(tmp_path / "m.csv", "-r", 1, "--out", tmp_path / "out")
    assert "3 x 3 matrix, 1 entries missing" in result.output
    A, W = (read_matrix(tmp_path / "out" / name) for name in ("A.csv", "W.csv"))
    assert (A.row_labels, W.column_labels) == (["'=1+1", "y", "z"], ["a", "b", "'@c"])
    np.testing.assert_allclose(A.values @ W.values, np.outer([1, 2, 4], [0.5, 2, 3]), rtol=1e-6)


def test_sparse_counts(tmp_path):
    M = np.kron(np.eye(2), [[1, 2], [2, 4]])
    sp.save_npz(tmp_path / "m.npz", sp.csr_array(M))
    assert run(tmp_path / "m.npz", "-r", 2, "--loss", "kl", "--out", tmp_path).exit_code == 0
    A, W = (read_matrix(tmp_path / name).values for name in ("A.csv", "W.csv"))
    np.testing.assert_allclose(A @ W, M, atol=1e-5)


@pytest.mark.parametrize(
    ("text", "cause"), [("1,-2\n3,4\n", ">= 0"), ("5\n7\n", "1..1"), ("1,,2\n3,,4\n", "column 2")]
)
def test_bad_input_gets_one_line_and_no_output(tmp_path, text, cause):
    (tmp_path / "m.csv").write_text(text)
    result = run(tmp_path / "m.csv", "-r", 2, "--out", tmp_path / "out")
    assert (result.exit_code, result.output.count("\n")) == (1, 1)
    assert "m.csv" in result.output and cause in result.output
    assert not (tmp_path / "out").exists()
