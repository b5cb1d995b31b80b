import pandas as pd
import pytest

from nmfcore import read_corpus

TEXTS = ['Tea; "crème", and tea', "", "more tea,\nless crème", "it's NA"]
TABLE = pd.DataFrame({"id": ["007", "a", "b", "c"], "review": TEXTS, "year": [1999, 2000, 2001, 2002]})
WRITERS = {
    "a.csv": lambda path: TABLE.to_csv(path, index=False),
    "windows.csv": lambda path: TABLE.to_csv(
        path, sep=";", index=False, encoding="cp1252", lineterminator="\r\n"
    ),
    "titled.csv": lambda path: path.write_text(
        "Reviews;;\n\n" + TABLE.to_csv(sep=";", index=False) + ";;\n", "utf-8-sig"
    ),
    "a.tsv.gz": lambda path: TABLE.to_csv(path, sep="\t", index=False, encoding="utf-16"),
    "a.jsonl": lambda path: TABLE.to_json(path, orient="records", lines=True),
    "a.json": lambda path: TABLE.to_json(path, orient="records", indent=2),
    "a.xlsx": lambda path: TABLE.to_excel(path, index=False, startrow=2, startcol=1),
}


@pytest.mark.parametrize("name", WRITERS)
def test_the_text_column_is_found_and_the_others_are_kept(tmp_path, name):
    WRITERS[name](tmp_path / name)
    corpus = read_corpus(tmp_path / name)
    assert corpus.vocabulary.tolist() == ["crème", "tea"]
    assert corpus.counts.toarray().tolist() == [[1, 2], [0, 0], [1, 1], [0, 0]]
    assert corpus.metadata.to_dict("list") == TABLE.drop(columns="review").to_dict("list")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", 'id,text\n1,cat dog\n2,"cat, d', "line 3: .*truncated"),
        ("a.csv", "id,text,year\n1,cat dog,1\n2,cat dog,1\n3,ca", "line 4 has 2 cells, but line 1 has 3"),
        ("a.csv", "id,text\n1,cat dog\n2,cat, dog\n3,cat\n", "line 3 has 3 cells"),
        ("a.csv", "pro,con\n" + "cat dog,dog cat\n" * 5, "column=: 'pro', 'con'"),
        ("a.csv", "cat dog,a\ndog cat,b\n", "header=False"),
        ("a.csv", "id,text\na,\nb,\n", "no words"),
        ("a.csv", "a,b\n1,2\n", "no column holds text"),
        ("a.jsonl", '{"text": "cat"}\n{"text": "ca', "line 2 .*truncated"),
        ("a.csv", "5\n4\n3\n", "no column holds text"),
        ("a.jsonl", '["cat", "dog"]\n["ant"]', "records are arrays"),
        ("a.xlsx", "PK", "not a readable spreadsheet"),
    ],
)
def test_faults_name_the_file_and_the_cause(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(ValueError, match=f"{name}: .*{cause}"):
        read_corpus(tmp_path / name)


def test_options_settle_what_the_reader_asks(tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        pd.DataFrame([["cat dog", "ant bee"]] * 2).to_excel(
            book, sheet_name="pets", header=False, index=False
        )
        TABLE.to_excel(book, sheet_name="tea")
    with pytest.raises(ValueError, match="sheet=; it has 'pets', 'tea'"):
        read_corpus(tmp_path / "a.xlsx")
    corpus = read_corpus(tmp_path / "a.xlsx", sheet="pets", header=False, column="column 2")
    assert (corpus.vocabulary.tolist(), corpus.counts.shape) == (["ant", "bee"], (2, 2))


def test_a_sheet_of_notes_is_passed_over(tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        pd.DataFrame({"Read me": ["Collected in 2020"]}).to_excel(book, sheet_name="notes", index=False)
        TABLE.to_excel(book, sheet_name="tea")
    assert read_corpus(tmp_path / "a.xlsx").vocabulary.tolist() == ["crème", "tea"]


def test_a_tsv_need_not_quote(tmp_path):
    (tmp_path / "a.tsv").write_text('id\ttext\n1\t"Cats" nap\n2\t"cats nap\n')
    assert read_corpus(tmp_path / "a.tsv").counts.toarray().tolist() == [[1, 1], [1, 1]]
