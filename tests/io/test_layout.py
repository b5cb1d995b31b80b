"""Each line of a table is a row, the header, or named in a note as skipped."""

import csv
import io
import json

import numpy as np
import pandas as pd
import pytest

from nmfcore import read_corpus, read_matrix

nan = np.nan
WORDS = "great phone bad battery slow rude staff crème screen works well today never again".split()  # noqa: SIM905


def documents(folder, text, name="a.csv", **options):
    (folder / name).write_text(text, encoding="utf-8")
    return read_corpus(folder / name, WORDS, **options)


def matrix(folder, text, **options):
    (folder / "m.csv").write_text(text, encoding="utf-8")
    return read_matrix(folder / "m.csv", **options)


@pytest.mark.parametrize(
    ("name", "text", "options", "texts"),
    [
        (
            "a.tsv",
            'id\ttext\n1\t"Great phone\n2\thello again\n3\tscreen is 7"\n4\tlast one\n',
            {},
            ['"Great phone', "hello again", 'screen is 7"', "last one"],
        ),
        ("a.tsv", 'id\ttext\n1\t"Great\nphone"\n2\tlast one\n', {}, ["Great\nphone", "last one"]),
        ("a.csv", "text,label,\ngood phone,pos,x\nbad screen,neg,y\n", {}, ["good phone", "bad screen"]),
        (
            "a.csv",
            "1,good phone,\n3,bad screen,neg\n4,so so,neg\n",
            {"header": False},
            ["good phone", "bad screen", "so so"],
        ),
        (
            "a.csv",
            "good phone,,\nbad screen,neg,1\nso so,neg,2\n",
            {"header": False},
            ["good phone", "bad screen", "so so"],
        ),
        (
            "a.csv",
            "text\nslow; rude staff today\nfast; kind staff\n",
            {},
            ["slow; rude staff today", "fast; kind staff"],
        ),
        ("a.csv", "review\nslow, rude\nfast, kind\n", {}, ["slow, rude", "fast, kind"]),
        (
            "a.csv",
            "great phone,pos\nbad screen,neg\nworks well,pos\n",
            {},
            ["great phone", "bad screen", "works well"],
        ),
        ("a.csv", "1,cat dog\n2,dog cat\n", {}, ["cat dog", "dog cat"]),
        (
            "a.csv",
            "text\ngreat phone\nbad battery\n5\n4\n3\n",
            {},
            ["great phone", "bad battery", "5", "4", "3"],
        ),
        ("a.txt", "great phone\n5\n4\n3\n", {}, ["great phone", "5", "4", "3"]),
        ("a.csv", "text,n\ngreat phone,1\n,\n# of cats,2\n", {}, ["great phone", "", "# of cats"]),
        ("a.csv", 'id, text\n1, "slow, rude"\n2, "so so"\n', {}, ["slow, rude", "so so"]),
        ("a.csv", "text,n\nso so,1\ntext,n\nbad screen,2\n", {}, ["so so", "bad screen"]),
        ("a.csv", "id,text,n\n1,so so,1\n2,bad screen,2\nTotal,,3\n", {}, ["so so", "bad screen"]),
        ("a.csv", "text,n\n,-\nso so,1\n", {}, ["so so"]),
        ("a.csv", "Said,,,Rated\nid,day,text,n\n1,2,so so,1\n", {}, ["so so"]),
        ("a.csv", "text,n\nwow,unknown\nso so,1\n", {}, ["wow", "so so"]),
        ("a.csv", "text\nso so\n\nbad\n\n\n", {}, ["so so", "", "bad"]),
        ("a.csv", "Reviews\ntext\nso so\n", {}, ["so so"]),
        ("a.csv", "text,age\n,(years)\nso so,1\nbad screen,2\n", {}, ["so so", "bad screen"]),
        ("a.csv", "Survey,,\nSaved:,2020-01-01,\n,,\nid,text,n\n1,so so,1\n", {}, ["so so"]),
        (
            "a.txt",
            "d1\tpos\tgreat phone\nd2\tneg\tbad screen\nd3\tpos\tso so\n",
            {},
            ["great phone", "bad screen", "so so"],
        ),
        ("a.txt", "\tgreat phone\n\tbad screen\n", {}, ["\tgreat phone", "\tbad screen"]),
        ("a.txt", "id,text\n1,so so\n", {}, ["so so"]),
        ("a.txt", '{"text": "so so"}\n{"text": "bad"}\n', {}, ["so so", "bad"]),
        ("a.json", '{"n": 2, "data": [{"text": "so so"}, {"text": "bad"}]}', {}, ["so so", "bad"]),
        ("a.json", '{"text": ["so so", "bad"], "n": [1, 2]}', {}, ["so so", "bad"]),
        ("a.json", '{"d1": "so so", "d2": "bad"}', {}, ["so so", "bad"]),
        ("a.jsonl", '{"text": "so so", "replies": [{"text": "bad"}]}', {}, ["so so"]),
    ],
)
def test_no_document_is_lost_merged_or_made_up(tmp_path, name, text, options, texts):
    assert documents(tmp_path, text, name, **options).excerpts == texts


@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "table"])
def test_json_in_each_shape_that_pandas_writes(tmp_path, orient):
    table = pd.DataFrame({"review": ["so so", "bad screen"], "year": [1999, 2000]})
    corpus = documents(tmp_path, table.to_json(orient=orient, indent=1), "a.json")
    assert (corpus.excerpts, corpus.metadata.year.tolist()) == (["so so", "bad screen"], [1999, 2000])


@pytest.mark.parametrize(
    "ids",
    [
        [1152921504606846977, None],
        [2**70, None],
        [2**63, -1],
        ["1.10", "1.1"],
        ["007", "7"],
        [4, 4.5],
        ["1_0", "10"],
    ],
)
def test_ids_stay_as_written(tmp_path, ids):
    written = ["" if value is None else str(value) for value in ids]
    lines = "".join(json.dumps({"id": value, "text": "so so"}) + "\n" for value in ids)
    table = "id,text\n" + "".join(f"{value},so so\n" for value in written)
    for corpus in documents(tmp_path, lines, "a.jsonl"), documents(tmp_path, table):
        assert list(map(str, corpus.metadata["id"].astype(object).fillna(""))) == written


@pytest.mark.parametrize(
    ("text", "values", "skipped"),
    [
        ("dogs,5,5\n# of cats,1,2\nants,3,4\n", [[5, 5], [1, 2], [3, 4]], None),
        ("a,b\n1,2\n,\n3,4\n", [[1, 2], [nan, nan], [3, 4]], None),
        ("a,b\n1,2\n# checked\n3,4\n", [[1, 2], [3, 4]], "line 3"),
        ("name,a,b\n,kg,m/s\nx,1,2\ny,3,4\n", [[1, 2], [3, 4]], "line 2"),
        ("name,a,b\n,-,-\nx,1,2\ny,3,4\n", [[1, 2], [3, 4]], "line 2"),
        ("a,b\n-,-\n1,2\n3,4\n", [[1, 2], [3, 4]], "line 2"),
        ("a,b\n(kg),(%)\n1,2\n3,4\n", [[1, 2], [3, 4]], "line 2"),
        ("name,a,b\nx,1,2\ny,3,4\n,,\nSource: a survey,,\n", [[1, 2], [3, 4]], "line 5"),
        (",a,b\nx,1,2\ny,3,4\nTotal,4,6\n", [[1, 2], [3, 4]], "row 'Total'"),
        (",a,b,Total\nx,1,2,3\ny,3,4,7\n", [[1, 2], [3, 4]], "column 'Total'"),
        (",a,b,All\nx,1,2,3\ny,3,4,7\nAll,4,6,10\n", [[1, 2], [3, 4]], "column 'All'"),
        ("cat,dog,sum\n1,2,0\n3,4,1\n", [[1, 2, 0], [3, 4, 1]], None),
        ('a,b\n"1,576.23",2\n"1,200",#DIV/0!\n', [[1576.23, 2], [1200, nan]], None),
        ("a;b\n1.576,23;2\n1 200;4\n", [[1576.23, 2], [1200, 4]], None),
        ("1,5\t2\n" * 3 + "1.500\t2\n", [[1.5, 2]] * 3 + [[1500, 2]], None),
        ("1,5\t2\n" * 300 + "1.500\t2\n", [[1.5, 2]] * 300 + [[1500, 2]], None),
        ("0,1,2\n0.5,1.0,2.5\n", [[0.5, 1, 2.5]], None),
        ("1 2\t3\n4 5\t6\n", [[1, 2, 3], [4, 5, 6]], None),
        ("a,b\nkg,m\n1,2\n", [[1, 2]], "line 2"),
        ("5\n4\n3\n", [[5], [4], [3]], None),
    ],
)
def test_no_row_of_numbers_is_lost_or_made_up(tmp_path, text, values, skipped):
    read = matrix(tmp_path, text)
    np.testing.assert_array_equal(read.values, np.array(values, float), strict=True)
    notes = " ".join(note for note in read.notes if "skipped" in note)
    assert skipped in notes if skipped else not notes


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("sample,400.5,401.0,401.5\ns1,.1,.2,.3\n", (1, 3)),
        ("name,2019,2021,2020\nx,1,2,3\ny,4,5,6\n", (2, 3)),
        ("400,410,420\n.1,.2,.3\n.3,.2,.1\n", (2, 3)),
        (pd.DataFrame([[1, 2, 3, 4, 5], [2, 4, 6, 8, 10]]).to_csv(index=False), (2, 5)),
    ],
)
def test_a_header_of_numbers_is_asked_about(tmp_path, text, shape):
    with pytest.raises(ValueError, match="header=True or header=False"):
        matrix(tmp_path, text)
    assert matrix(tmp_path, text, header=True).values.shape == shape
    assert len(matrix(tmp_path, text, header=False).values) == shape[0] + 1


@pytest.mark.parametrize("first", ["great phone", "great"])
def test_a_first_row_that_could_be_a_document_is_asked_about(tmp_path, first):
    with pytest.raises(ValueError, match="header=True or header=False"):
        documents(tmp_path, f"{first},pos\nbad screen,neg\n")


def test_the_notes_say_what_was_read(tmp_path):
    assert matrix(tmp_path, "Intake,,\n\nfood,a,b\nx,1,2\n").notes == (
        "line 3 is the header",
        "the first column is labels",
        "skipped line 1: 'Intake'",
    )
    assert documents(tmp_path, "id,review\n1,so so\n").notes[:2] == (
        "line 1 is the header",
        "the text is in the column 'review'",
    )


def test_a_cell_may_hold_a_book(tmp_path):
    limit, book = csv.field_size_limit(), 'great, "phone"\n' * 200_000
    corpus = documents(tmp_path, pd.DataFrame({"id": [1, 2], "text": [book, "bad"]}).to_csv(index=False))
    assert corpus.counts.sum(axis=1).tolist() == [400_000, 1]
    assert csv.field_size_limit() == limit


def write(rng, table, header, index):
    """The table as one of four programs would save it."""
    program, separator = rng.choice(["pandas", "csv", "R", "spreadsheet"]), str(rng.choice(list(",,\t;")))
    decimal = "," if separator == ";" else "."
    if program == "pandas":
        return table.to_csv(sep=separator, decimal=decimal, header=header, index=index)
    rows = [[None, *table.columns]] * header + [list(row) for row in table.itertuples()]
    rows = [[None if pd.isna(cell) else cell for cell in row[not index :]] for row in rows]
    if program == "R":

        def spell(cell):
            if isinstance(cell, str):
                return '"' + cell.replace('"', '""') + '"'
            return "NA" if cell is None else f"{cell:.15g}".replace(".", decimal)

        lines = [list(map(spell, row)) for row in rows]
        if header and index:
            lines[0][:1] = [] if separator == "\t" else ['""']
        return "".join(separator.join(line) + "\n" for line in lines)
    if program == "spreadsheet":
        rows = [
            [f"{c:.15g}".replace(".", decimal) if isinstance(c, float) else c for c in row] for row in rows
        ]
        if header and len(rows[0]) > 1 and rng.random() < 0.5:
            blank = [None] * len(rows[0])
            rows = [["Results of the survey", *blank[1:]], *[blank] * rng.integers(2), *rows, blank]
    file = io.StringIO()
    csv.writer(file, delimiter=separator, lineterminator="\n").writerows(rows)
    return file.getvalue()


@pytest.mark.parametrize("seed", range(3))
def test_a_random_matrix_comes_back_or_is_refused(tmp_path, seed):
    rng, refused = np.random.default_rng(seed), 0
    for _ in range(200):
        m, n = rng.integers(3, 25), rng.integers(2, 7)
        values = [rng.poisson(3, (m, n)), rng.random((m, n)).round(4), rng.lognormal(2, 2, (m, n)).round(2)]
        table = pd.DataFrame(values[rng.integers(3)])
        if rng.random() < 0.3:
            table = table.mask(np.pad(rng.random((m - 2, n)) < 0.2, [(1, 1), (0, 0)]))
        names = [[f"x {j}" for j in range(n)], WORDS[:n], range(n), range(2001, 2001 + n)]
        table.columns = names[rng.choice(4, p=[0.4, 0.4, 0.1, 0.1])]
        table.index = [[f"s{i}" for i in range(m)], [f"# {i}, a" for i in range(m)], range(m)][
            rng.integers(3)
        ]
        header = bool(rng.random() < 0.7)
        text = write(rng, table, header, index=bool(rng.random() < 0.5))
        try:
            read = matrix(tmp_path, text)
        except ValueError:
            refused += 1
            assert not (header and isinstance(table.columns[0], str)), text
        else:
            np.testing.assert_array_equal(read.values, table.to_numpy(float), text, strict=True)
    assert refused < 0.25 * 200


@pytest.mark.parametrize("seed", range(3))
def test_random_documents_come_back_or_are_refused(tmp_path, seed):
    rng, refused = np.random.default_rng(seed), 0
    joints = [" "] * 12 + [", ", "; ", ' "', '" ', "\n", " # ", "' ", " 7 ", " | "]
    for _ in range(150):
        n = rng.integers(3, 25)
        pieces = [rng.choice(WORDS, rng.integers(2, 9)) for _ in range(n)]
        texts = ["".join(word + rng.choice(joints) for word in words).strip() for words in pieces]
        if rng.random() < 0.3:
            texts[rng.integers(1, n - 1)] = ""
        columns = {str(rng.choice(["text", "review", "What did you think?", "Antwort"])): texts}
        others = {
            "id": range(1, n + 1),
            "mood": rng.choice(["pos", "neg"], n),
            "stars": rng.random(n).round(2),
        }
        columns |= {name: cells for name, cells in others.items() if rng.random() < 0.5}
        table = pd.DataFrame(columns).iloc[:, rng.permutation(len(columns))]
        header = bool(rng.random() < 0.8)
        text = write(rng, table, header, index=bool(rng.random() < 0.3))
        try:
            read = documents(tmp_path, text)
        except ValueError:
            refused += 1
            assert not (header and {"text", "review"} & set(columns)), text
        else:
            assert read.excerpts == texts, text
    assert refused < 0.25 * 150
