import gzip

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

from nmfcore import count_words, load_sotu, read_corpus
from nmfcore._paths import DATA
from nmfcore.corpus import Tokenizer
from nmfcore.io.decode import read_text

UCI = "4\n3\n4\n1 1 2\n1 3 1\n2 2 300\n4 3 5\n"
COUNTS = [[2, 0, 1], [0, 300, 0], [0, 0, 0], [0, 0, 5]]
WORDS = ["nan", "café", "null"]
LINES = [
    "The café serves crème, and the café pays a bill.",
    "",
    "We don’t like the BILL: 12 euros for crème!",
]


@pytest.mark.parametrize(
    "data",
    [
        UCI.encode(),
        UCI.encode("utf-8-sig"),
        UCI.encode("utf-16"),
        UCI.rstrip().encode(),
        UCI.replace("\n", "\r\n").encode(),
        UCI.replace("\n", "\r").encode(),
        UCI.replace("\n", "\n\n").encode(),
        UCI.replace("\n", " \n").encode(),
        UCI.replace(" ", "\t").encode(),
        UCI.replace(" ", "   ").encode(),
        UCI.replace("300", "300.0").encode(),
        f"My corpus, 2020\n\n{UCI}".encode(),
        b"4;;\n3;;\n4;;\n4;3;5\n;;\n1;1;2\n1;3;1\n2;2;300\n",
    ],
)
@pytest.mark.parametrize("name", ["docword.toy.txt", "DOCWORD.TOY.TXT.GZ"])
def test_uci_files_as_people_save_them(tmp_path, data, name):
    (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith("GZ") else data)
    (tmp_path / "vocab.toy.txt").write_text("\n".join(WORDS) + "\n\n", encoding="utf-8")
    for path in (tmp_path, tmp_path / name):
        corpus = read_corpus(path)
        assert corpus.counts.toarray().tolist() == COUNTS
        assert corpus.vocabulary.tolist() == WORDS


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.txt", UCI[:-6].encode(), "promises 4 entries, but the file has 3"),
        ("a.txt", UCI[:-3].encode(), "entry '4 3', the count"),
        ("docword.txt", UCI[:6].encode(), "promises 4 entries, but the file has 0"),
        ("a.txt", UCI.replace("4 3 5", "5 3 5").encode(), "document must be a whole number from 1 to 4"),
        ("a.txt", UCI.replace("1 1 2", "1 0 2").encode(), "word must be"),
        ("a.txt", UCI.replace("300", "-3").encode(), "count must be"),
        ("a.txt", b"99999999999\n3\n1\n1 1 1\n", "would need 2,400.0 GB"),
        ("a.txt.gz", gzip.compress(UCI.encode())[:-12], "truncated"),
        ("docword.txt", UCI[6:].encode(), "lacks UCI's header"),
        ("a.npz", b"PK\x03\x04 cut short", "truncated"),
        ("a.npz", b"", "truncated"),
        ("a.txt", b"", "no words"),
        ("a.txt", b"one lonely line", "no word, stop words aside, recurs"),
        ("a.txt", bytes(range(255)) * 9, "not text"),
        ("a.pdf", b"%PDF cat dog", "this kind of file"),
    ],
)
def test_faults_name_the_file_and_the_cause(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(ValueError, match=message) as error:
        read_corpus(tmp_path / name)
    assert str(error.value).count(str(tmp_path / name)) == 1


@pytest.mark.parametrize("layout", [sp.csr_array, sp.csc_matrix, sp.coo_array])
def test_npz_with_and_without_a_vocabulary(tmp_path, layout):
    sp.save_npz(tmp_path / "counts.npz", layout(COUNTS))
    assert read_corpus(tmp_path).vocabulary is None
    corpus = read_corpus(tmp_path / "counts.npz", WORDS)
    assert (corpus.counts.toarray().tolist(), corpus.vocabulary.tolist()) == (COUNTS, WORDS)
    (tmp_path / "vocab.txt").write_text("too\nshort\n")
    with pytest.raises(ValueError, match="vocabulary has 2 words, but the counts have 3"):
        read_corpus(tmp_path)


def test_an_npz_is_never_unpickled(tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "sprung").touch, ()

    np.savez(tmp_path / "a.npz", format=np.array(Trap()))
    with pytest.raises(ValueError, match="not a readable"):
        read_corpus(tmp_path / "a.npz")
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_document_per_line(tmp_path, encoding, newline):
    (tmp_path / "a.txt").write_bytes((newline.join(LINES) + newline).encode(encoding))
    corpus = read_corpus(tmp_path / "a.txt")
    assert corpus.vocabulary.tolist() == ["bill", "crème"]
    assert corpus.counts.toarray().tolist() == [[1, 1], [0, 0], [1, 1]]


def test_a_folder_of_texts_without_its_hidden_files(tmp_path):
    for name, text in zip(["a.txt", "b.txt", "sub/c.md", ".git/x", "Thumbs.db"], LINES * 2, strict=False):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    corpus = read_corpus(tmp_path, ["Café", "euros", "absent"])
    assert corpus.metadata.file.tolist() == ["a.txt", "b.txt", "sub/c.md"]
    assert corpus.counts.toarray().tolist() == [[2, 0, 0], [0, 0, 0], [0, 1, 0]]


@given(st.text(st.characters(categories=["L", "N", "P", "S", "Zs"]), max_size=9), st.integers(0, 3000))
def test_valid_utf8_is_never_taken_for_windows_1252(tmp_path_factory, odd, length):
    path = tmp_path_factory.mktemp("text") / "a.txt"
    text = ("x_{i}^2 <= |y|; the cat sat. " * 100)[:length] + odd + " x ≥ 0 — “café”"
    path.write_text(text, encoding="utf-8")
    assert read_text(path) == text


@given(st.lists(st.text("abAÉ 4-_\n\xa0", max_size=30), min_size=1, max_size=6))
def test_counts_equal_scikit_learns_with_the_same_tokenizer(texts):
    words = ["ab", "ba", "aa", "éa", "abé"]
    expected = CountVectorizer(analyzer=Tokenizer(), vocabulary=words).transform(texts).toarray()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("nmfcore.io.pieces.BATCH", 20)
        assert count_words(texts, vocabulary=words).counts.toarray().tolist() == expected.tolist()


def test_endings_of_numbers_are_not_words():
    assert Tokenizer()("The 4th of July, 1990s; COVID19") == ["the", "of", "july", "covid19"]


def test_other_scripts_and_split_accents_survive():
    corpus = count_words(["Привет हिन्दी café", "привет हिन्दी cafe\u0301"])
    assert corpus.vocabulary.tolist() == ["café", "привет", "हिन्दी"]


def test_the_embedded_corpus_is_small_and_dated_right():
    corpus = load_sotu()
    assert sum(file.stat().st_size for file in (DATA / "sotu").iterdir()) < 3e6
    assert corpus.metadata.year.min() == 1790
    years = corpus.metadata.year[corpus.counts[:, corpus.vocabulary == "soviet"].nonzero()[0]]
    assert 1917 < years.min() < 1946
