import re

import numpy as np
import pandas as pd
import pytest
import scipy.io
import typer
from typer.testing import CliRunner

from nmfcore import nonnegative_rank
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


WRITERS = {
    "M.npy": np.save,
    "M.mat": lambda path, M: scipy.io.savemat(path, {"M": M}),
    "M.mtx": scipy.io.mmwrite,
    "numpy.csv": lambda path, M: np.savetxt(path, M, delimiter=","),
    "pandas.csv": lambda path, M: pd.DataFrame(M).to_csv(path, header=False, index=False),
    "M.xlsx": lambda path, M: pd.DataFrame(M).to_excel(path, header=False, index=False),
}


def product(seed, r=2):
    rng = np.random.default_rng(seed)
    return rng.random((6, r)) @ rng.random((r, 7))


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("scale", [1e-18, 1, 1e9, 1e18])
def test_a_saved_array_gets_the_functions_answer(tmp_path, name, dtype, scale):
    for seed in range(3):
        M = (scale * product(seed)).astype(dtype)
        WRITERS[name](tmp_path / name, M)
        said = run(tmp_path / name).stdout
        assert said.startswith("rank+ = 2\n")
        ours, functions = said.strip().split(";"), str(nonnegative_rank(M)).split(";")
        assert ours[0] == functions[0]
        assert ours == functions or name == "M.xlsx"  # which keeps 16 digits, and so changes the error


@pytest.mark.parametrize("name", ["M.npy", "M.mat", "M.mtx", "pandas.csv"])
def test_long_integers_stay_exact(tmp_path, name):
    powers = 2 ** (3 * np.outer(range(5), range(5)))
    for M, r in [(2**60 + np.array([[1, 3], [3, 1]]), 2), (powers, 5), (2**60 * H6, 5)]:
        WRITERS[name](tmp_path / name, M)
        assert f"inner dimension {r}, verified exactly" in run(tmp_path / name).stdout


@pytest.mark.parametrize("form", ["%g", "%f", "%.7g", "%.9f", "%.11e"])
@pytest.mark.parametrize(("M", "r"), [(product(0), 2), (1000 * product(1, 3), 3), (ngon(8), 6)])
def test_six_digits_near_a_lower_rank_are_taken_as_rounded(tmp_path, form, M, r):
    np.savetxt(tmp_path / "M.txt", M, form)
    assert run(tmp_path / "M.txt").stdout.startswith(f"rank+ = {r}\n")


@pytest.mark.parametrize("form", ["%.2f", "%.3g", "%.3f"])
@pytest.mark.parametrize("seed", range(4))
def test_fewer_digits_get_a_question_whose_answers_work(tmp_path, form, seed):
    np.savetxt(tmp_path / "M.txt", 10 * product(seed), form)
    result = run(tmp_path / "M.txt")
    assert result.exit_code == 1
    tolerance = re.search(r"--tolerance (\S+) or --exact", result.output)[1]
    assert run(tmp_path / "M.txt", "--tolerance", tolerance).stdout.startswith("rank+ = 2\n")
    assert run(tmp_path / "M.txt", "--exact").stdout.startswith("rank+ = 6\n")


@pytest.mark.parametrize(("M", "r"), [(H6 / 8, 5), (H6 + 0.999999, 4), (0.1 + np.eye(4) / 2, 4)])
def test_decimals_that_hide_no_rank_stay_exact(tmp_path, M, r):
    np.savetxt(tmp_path / "M.txt", M, "%.6f")
    assert f"inner dimension {r}, verified exactly" in run(tmp_path / "M.txt").stdout


def test_the_encoding_reaches_the_reader(tmp_path):
    (tmp_path / "M.csv").write_text(",а,б\nв,1,2\nг,2,4\n", encoding="koi8-r")
    run(tmp_path / "M.csv", "--encoding", "koi8-r", "--out", tmp_path / "out")
    assert read_matrix(tmp_path / "out" / "A.csv", exact=True).row_labels == ["в", "г"]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("1 -2\n3 4\n", [], "negative"),
        ("", [], "empty"),
        ("1 nan\n3 4\n", [], "missing"),
        ("1 2\n3 4\n", ["--time-limit", -1], "--time-limit"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, text, options, cause):
    (tmp_path / "M.txt").write_text(text)
    result = run(tmp_path / "M.txt", *options)
    assert result.exit_code == 1
    (error,) = [line for line in result.output.splitlines() if not line.startswith("note: ")]
    assert cause in error


def test_earlier_factors_are_replaced_but_a_users_file_is_not(tmp_path):
    np.savetxt(tmp_path / "M.txt", product(0))
    assert [run(tmp_path / "M.txt", "--out", tmp_path / "out").exit_code for _ in range(2)] == [0, 0]
    (tmp_path / "A.csv").write_text("my own notes\n")
    result = run(tmp_path / "M.txt", "--out", tmp_path)
    assert (result.exit_code, result.stdout) == (1, "")
    assert (tmp_path / "A.csv").read_text() == "my own notes\n"


def test_labels_are_written_with_the_factors(tmp_path):
    (tmp_path / "M.csv").write_text(",a,b\nx,1/3,1\ny,1,3\n")
    run(tmp_path / "M.csv", "--out", tmp_path)
    A, W = (read_matrix(tmp_path / name, exact=True) for name in ("A.csv", "W.csv"))
    assert (A.row_labels, W.column_labels) == (["x", "y"], ["a", "b"])
    assert (3 * A.values @ W.values).tolist() == [[1, 3], [3, 9]]
