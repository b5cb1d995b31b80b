import re

import numpy as np
import pandas as pd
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


def test_the_printed_error_is_that_of_the_gaps(tmp_path):
    rng = np.random.default_rng(0)
    M = rng.poisson(20 * rng.random((80, 3)) @ rng.random((3, 60))).astype(float)
    gaps = rng.random(M.shape) < 0.7
    pd.DataFrame(np.where(gaps, np.nan, M)).add_prefix("c").to_csv(tmp_path / "m.csv", index=False)
    output = run(tmp_path / "m.csv", "-r", 8, "--out", tmp_path / "out").output
    A, W = (read_matrix(tmp_path / "out" / name).values for name in ("A.csv", "W.csv"))
    true = np.linalg.norm((M - A @ W)[gaps]) / np.linalg.norm(M[gaps])
    fitted, held_out = map(float, re.findall(r"error ([\d.]+)", output))
    assert held_out == pytest.approx(true, rel=0.15) and fitted < 0.8 * true


def test_a_row_with_no_values_is_an_average_row(tmp_path):
    (tmp_path / "m.csv").write_text("name,a,b,c\nw,1,2,4\nx,,,\ny,2,4,8\nz,3,6,12\n")
    assert "row 2 has no values" in run(tmp_path / "m.csv", "-r", 1, "--out", tmp_path / "out").output
    A, W = (read_matrix(tmp_path / "out" / name).values for name in ("A.csv", "W.csv"))
    np.testing.assert_allclose(A[1] @ W, [2, 4, 8], rtol=0.1)


def test_it_says_what_it_read_in_the_encoding_given(tmp_path):
    (tmp_path / "m.csv").write_text("имя,а,б\nодин,1,2\nдва,2,4\n", encoding="koi8-r")
    output = run(tmp_path / "m.csv", "-r", 1, "--encoding", "koi8-r", "--out", tmp_path / "out").output
    assert read_matrix(tmp_path / "out/A.csv").row_labels == ["один", "два"]
    assert output.count("note: ") == len(read_matrix(tmp_path / "m.csv", encoding="koi8-r").notes)
    assert "2 x 2 matrix" in output and "held-out" not in output


def test_sparse_counts(tmp_path):
    M = np.kron(np.eye(2), [[1, 2], [2, 4]])
    sp.save_npz(tmp_path / "m.npz", sp.csr_array(M))
    assert run(tmp_path / "m.npz", "-r", 2, "--loss", "kl", "--out", tmp_path).exit_code == 0
    A, W = (read_matrix(tmp_path / name).values for name in ("A.csv", "W.csv"))
    np.testing.assert_allclose(A @ W, M, atol=1e-5)


@pytest.mark.parametrize(("text", "cause"), [("1,-2\n3,4\n", ">= 0"), ("5\n7\n", "1..1")])
def test_bad_input_gets_one_line_and_no_output(tmp_path, text, cause):
    (tmp_path / "m.csv").write_text(text)
    result = run(tmp_path / "m.csv", "-r", 2, "--out", tmp_path / "out")
    (line,) = (line for line in result.output.splitlines() if not line.startswith("note: "))
    assert result.exit_code == 1 and "m.csv" in line and cause in line
    assert not (tmp_path / "out").exists()
