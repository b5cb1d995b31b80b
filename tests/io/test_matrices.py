import gzip
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from nmfcore.io.matrices import read_matrix

VALUES = [[0.1, 2, 0], [1200, 0.5, 3]]


def read(folder, text, encoding="utf-8", **options):
    (folder / "m.csv").write_bytes(text.encode(encoding))
    return read_matrix(folder / "m.csv", **options)


@pytest.mark.parametrize(
    "text",
    [
        "0.1,2,0\n1200,0.5,3",
        "0.1\t2\t0\r\n\r\n1.2e3\t.5\t3\r\n",
        "# saved by hand\n  0.1  2 0\n1200  1/2 3 \n",
        "0,1;2;0\n1200;0,5;3\n;;\n",
        "Intake per day\n0.1,2,0,\n1200,0.5,3,\n",
    ],
)
def test_bare_tables(tmp_path, text):
    matrix = read(tmp_path, text)
    assert (matrix.values.tolist(), matrix.row_labels, matrix.column_labels) == (VALUES, None, None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        ',a,b,c\n"x; y",0.1,2,0\nthé,1200,0.5,3\n',
        'Intake;;;\n\nfood;a;b;c\n"x; y";0,1;2;0\nthé;1200;0,5;3\n',
        '"a" "b" "c"\n"x; y" 0.1 2 0\n"thé" 1200 0.5 3\n',
    ],
)
def test_labels_are_kept(tmp_path, text, encoding):
    matrix = read(tmp_path, text, encoding)
    assert matrix.values.tolist() == VALUES
    assert (matrix.row_labels, matrix.column_labels) == (["x; y", "thé"], ["a", "b", "c"])


def test_an_empty_cell_is_missing_even_in_the_corner(tmp_path):
    np.testing.assert_equal(read(tmp_path, ",2,5\n3,NA,\n").values, [[np.nan, 2, 5], [3, np.nan, np.nan]])


def test_a_title_one_cell_short_is_not_a_header(tmp_path):
    assert read(tmp_path, "Intake\n7,2\n3,4\n").values.tolist() == [[7, 2], [3, 4]]
    assert read(tmp_path, "My table\n0.5 2 1\n3 4 1\n").values.shape == (2, 3)
    assert read(tmp_path, "a b\n1 2 1\n2 4 1\n").row_labels == ["1", "2"]
    with pytest.raises(ValueError, match="labels=True"):
        read(tmp_path, "a b\n7 2 1\n3 4 1\n")


def test_exact_values(tmp_path):
    values = read(tmp_path, "1/3 0.1\n1e-400 12345678901234567891\n", exact=True).values
    assert values.tolist() == [
        [Fraction(1, 3), Fraction(1, 10)],
        [Fraction(1, 10**400), 12345678901234567891],
    ]
    with pytest.raises(ValueError, match="line 2: an entry is missing"):
        read(tmp_path, "1,2\n3,\n", exact=True)


def test_numbers_as_names_need_a_word_from_the_user(tmp_path):
    years, ids = "land,2019,2020\nx,5,1\ny,2,2\n", "id,a\n1,5\n2,7\n3,1\n4,1\n"
    with pytest.raises(ValueError, match="header=True"):
        read(tmp_path, years)
    with pytest.raises(ValueError, match="labels=True"):
        read(tmp_path, ids)
    assert read(tmp_path, years, header=True).column_labels == ["2019", "2020"]
    assert read(tmp_path, years, header=False).values.shape == (3, 2)
    assert read(tmp_path, ids, labels=True).values.tolist() == [[5], [7], [1], [1]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("a,b,c\n", "no numbers"),
        ("1,2,3\n4,5,6\n7,8", "line 3 has 2 cells"),
        ("1,2,3\n4,5,6\n7", "line 3 has 1 cells"),
        ("1,x,3\n4,5,6\n", "line 1: 'x' is not a number"),
        ("about 1.5,2\n3,4\n", "names or data"),
        ("1,5;2\n0.5;4\n", "another decimal mark"),
        ("1,2\n1/0,3\n", "'1/0' is not a number"),
        ("1,200\t3\n4\t5\n", "decimals or thousands"),
        (",a,b\nx,1,2\ny,3,4\nTotal,4,9\n", "totals"),
    ],
)
def test_a_fault_names_the_file_and_the_cause(tmp_path, text, cause):
    with pytest.raises(ValueError, match=rf"m\.csv: .*{cause}"):
        read(tmp_path, text)


WRITERS = {
    "m.npy": np.save,
    "m.npz": lambda path, M: np.savez(path, X=M, names=np.arange(3)),
    "sparse.npz": lambda path, M: sp.save_npz(path, sp.csc_array(M)),
    "m.mtx": lambda path, M: scipy.io.mmwrite(path, sp.coo_array(M)),
    "m.mat": lambda path, M: scipy.io.savemat(path, {"X": M, "r": 2}),
}


@pytest.mark.parametrize("name", WRITERS)
def test_array_files_whole_and_truncated(tmp_path, name):
    path = tmp_path / name
    WRITERS[name](path, np.array(VALUES))
    assert sp.csr_array(read_matrix(path).values).toarray().tolist() == VALUES
    assert read_matrix(path, exact=True).values[0, 0] == Fraction(1, 10)
    path.write_bytes(path.read_bytes()[:-15])
    with pytest.raises(ValueError, match="not a readable"):
        read_matrix(path)


def test_several_matrices_need_a_name_and_pickles_are_refused(tmp_path):
    np.savez(tmp_path / "m.npz", X=np.eye(2), Y=np.eye(3))
    with pytest.raises(ValueError, match=r"variable=.*'X'.*'Y'"):
        read_matrix(tmp_path / "m.npz")
    assert read_matrix(tmp_path / "m.npz", variable="Y").values.shape == (3, 3)
    np.save(tmp_path / "m.npy", np.array([[Fraction(1)]]))
    with pytest.raises(ValueError, match="pickle"):
        read_matrix(tmp_path / "m.npy")


@given(
    arrays(float, array_shapes(min_dims=2, max_dims=2), elements=st.floats(0, 1e300)),
    st.sampled_from(",\t; "),
)
def test_what_numpy_writes_comes_back(tmp_path_factory, M, delimiter):
    path = tmp_path_factory.getbasetemp() / "round-trip.txt"
    np.savetxt(path, M, delimiter=delimiter)
    np.testing.assert_array_equal(read_matrix(path).values, M)


@pytest.mark.parametrize(
    "options", [{}, {"sep": "\t"}, {"sep": " ", "na_rep": "NA"}, {"sep": ";", "decimal": ","}]
)
@pytest.mark.parametrize("gap", [False, True])
def test_a_long_table_from_pandas_comes_back(tmp_path, options, gap):
    table = pd.DataFrame(
        np.random.default_rng(0).random((40, 3)), [f"a, {i}" for i in range(40)], list("xyz")
    )
    table.iloc[30, 1] = np.nan if gap else 1
    matrix = read(tmp_path, table.to_csv(**options))
    np.testing.assert_array_equal(matrix.values, table)
    assert (matrix.row_labels, matrix.column_labels) == (list(table.index), list("xyz"))


@pytest.mark.parametrize(
    ("end", "cause"), [("b,1", "line 31 has 2 cells"), ("Total,30,60", "totals"), ("b,1,$2", "line 31")]
)
def test_a_fault_far_down_is_found(tmp_path, end, cause):
    with pytest.raises(ValueError, match=cause):
        read(tmp_path, "a,1,1\n" * 30 + end)


def test_a_spreadsheet_with_a_title_and_a_gap(tmp_path):
    rows = [
        ["Intake", "", "", ""],
        [""] * 4,
        ["food", "a", "b", "c"],
        ["thé", 0.1, None, "1/4"],
        ["x", 1200, 0.5, 3],
    ]
    pd.DataFrame(rows).to_excel(tmp_path / "m.xlsx", header=False, index=False)
    matrix = read_matrix(tmp_path / "m.xlsx")
    np.testing.assert_equal(matrix.values, [[0.1, np.nan, 0.25], [1200, 0.5, 3]])
    assert (matrix.row_labels, matrix.column_labels) == (["thé", "x"], ["a", "b", "c"])


def test_a_title_that_ends_in_a_year_is_not_taken_for_a_row(tmp_path):
    (path := tmp_path / "intake.csv").write_text("Intake, 2020\n\nrice,2.25\noats,7\nrye,1\n")
    with pytest.raises(ValueError, match="line 1 could be names or data"):
        read_matrix(path)


@pytest.mark.parametrize("other", [np.ones((1, 5)), np.ones((3, 4), np.uint8)])
def test_a_cube_is_not_passed_over_for_what_lies_beside_it(tmp_path, other):
    scipy.io.savemat(tmp_path / "m.mat", {"cube": np.ones((3, 4, 5)), "other": other})
    with pytest.raises(ValueError, match=r"'cube'.*\(3, 4, 5\)"):
        read_matrix(tmp_path / "m.mat")
    assert read_matrix(tmp_path / "m.mat", variable="other").notes == ("read the variable 'other'",)


def test_array_files_that_are_not_read_say_why(tmp_path):
    scipy.io.savemat(tmp_path / "m.mat", {"Z": np.eye(2) * 1j, "r": 2})
    with pytest.raises(ValueError, match="'Z' holds complex numbers"):
        read_matrix(tmp_path / "m.mat")
    (tmp_path / "m.mat").write_bytes(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
    with pytest.raises(ValueError, match="save it again with -v7"):
        read_matrix(tmp_path / "m.mat")


def test_a_gzipped_array_keeps_its_values_and_type(tmp_path):
    with gzip.open(tmp_path / "m.npy.gz", "wb") as file:
        np.save(file, np.eye(2, dtype=np.float32))
    matrix = read_matrix(tmp_path / "m.npy.gz")
    assert (matrix.values.tolist(), matrix.dtype) == ([[1, 0], [0, 1]], np.float32)


@pytest.mark.parametrize(
    ("field", "written", "value"),
    [
        ("integer", "9007199254740993", 2**53 + 1),
        ("integer", "9007199254740993.0", 2**53 + 1),
        ("integer", "3e2", 300),
        ("real", "1.5D+02", 150),
    ],
)
def test_matrix_market_numbers_are_read_whole(tmp_path, field, written, value):
    path, head = tmp_path / "m.mtx", f"%%MatrixMarket matrix coordinate {field} general\n% d.\n1 1 1\n"
    path.write_text(f"{head}1 1 {written}\n")
    assert read_matrix(path, exact=True).values.tolist() == [[value]]
    path.write_text(f"{head}1 1 1,5\n")
    with pytest.raises(ValueError, match="',' among its numbers"):
        read_matrix(path)
