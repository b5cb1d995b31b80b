import gzip

import numpy as np
import pytest
import scipy.io
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from sklearn.datasets import dump_svmlight_file

from nmfcore import read_corpus
from nmfcore.io import uci

COUNTS = [[2, 0, 1], [0, 300, 0], [0, 0, 0], [0, 0, 5]]
WORDS = ["ant", "bee", "cat"]
LDA_C = "2 0:2 2:1\n1 1:300\n0\n1 2:5\n"
SVMLIGHT = "-1 1:2 3:1\n+1 2:300\n1\n2 3:5\n"
MARKET = "%%MatrixMarket matrix coordinate integer general\n% note\n4 3 4\n1 1 2\n1 3 1\n2 2 300\n4 3 5\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.ldac", LDA_C),
        ("ap.dat", LDA_C.replace("\n", "\r\n\r\n")),
        ("a.lda-c.gz", LDA_C.replace("300", "300.0")),
        ("a.svmlight", SVMLIGHT),
        ("a.txt", "# a comment\n" + SVMLIGHT.replace("300", "3e2")),
        ("a.mtx", MARKET),
        ("a.mm.gz", MARKET.replace("300", "300.0").replace("\n", "\r\n").strip()),
        ("a.txt", "4\n3\n4\n1 1 2\n1 3 1\n2 2 3e2\n4 3 5\n"),
    ],
)
def test_each_format_gives_the_same_counts(tmp_path, name, text, encoding):
    data = text.encode(encoding)
    (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    (tmp_path / "vocab.txt").write_text("\n".join(WORDS))
    for path in tmp_path, tmp_path / name:
        corpus = read_corpus(path)
        assert (corpus.counts.toarray().tolist(), corpus.vocabulary.tolist()) == (COUNTS, WORDS)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.ldac", LDA_C[:5], "document 1 promises 2 different words, but lists 1"),
        ("a.dat", LDA_C[:-2], "truncated"),
        ("a.ldac", LDA_C.replace("2:5", "7:5"), "vocabulary has 3 words, but the counts have 8"),
        ("a.ldac", LDA_C.replace("300", "-3"), ">= 0"),
        ("a.svm", "1 1:4\n1 2:3\n", "zero_based=True or zero_based=False"),
        ("a.svm", "", "no word:count pairs"),
        ("a.mtx", MARKET[:-6], "truncated"),
        ("a.mtx", MARKET.replace("4 3 4", "4 3 4000000000000"), "would need 48,000.0 GB"),
        ("a.txt", "4\n3\n4000000000000\n1 1 2\n", "would need 48,000.0 GB"),
        ("a.txt", "4\n3\n1\n1 1 2\n2 1 2\n", "promises 1 entries, but the file has 2"),
        ("a.txt", "4\n3\n1\n1 1 2.5\n", "count must be a whole number"),
    ],
)
def test_faults_name_the_file_and_the_cause(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(ValueError, match=f"{name}: .*{cause}"):
        read_corpus(tmp_path / name, WORDS)


@pytest.mark.parametrize("zero_based", [True, False])
def test_what_scikit_learn_writes_comes_back_with_its_labels(tmp_path, zero_based):
    dump_svmlight_file(np.array(COUNTS), [1, -1, 1, 2], str(tmp_path / "a.svm"), zero_based=zero_based)
    corpus = read_corpus(tmp_path / "a.svm")
    assert (corpus.counts.toarray().tolist(), corpus.metadata.label.tolist()) == (COUNTS, [1, -1, 1, 2])


def test_a_vocabulary_that_fits_only_the_rows_turns_the_matrix(tmp_path):
    scipy.io.mmwrite(tmp_path / "a.mtx", sp.coo_array(COUNTS).T)
    assert read_corpus(tmp_path / "a.mtx", WORDS).counts.toarray().tolist() == COUNTS


@given(arrays(int, array_shapes(min_dims=2, max_dims=2), elements=st.integers(0, 2)), st.booleans())
def test_uci_in_small_pieces_and_any_order(tmp_path_factory, M, shuffled):
    lines = [f"{d + 1} {w + 1} 1\n" for (d, w), n in np.ndenumerate(M) for _ in range(n)]
    if shuffled:
        np.random.default_rng(0).shuffle(lines)
    path = tmp_path_factory.getbasetemp() / "docword.txt"
    path.write_text(f"{M.shape[0]}\n{M.shape[1]}\n{len(lines)}\n" + "".join(lines))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(uci, "PIECE", 8)
        counts = uci.read_uci(path)
    assert counts.toarray().tolist() == M.tolist()
    assert counts.nnz == np.count_nonzero(M)


def test_counts_are_pruned_only_on_request(tmp_path):
    sp.save_npz(tmp_path / "a.npz", sp.csr_array(COUNTS))
    assert read_corpus(tmp_path, ["the", "bee", "cat"]).counts.shape == (4, 3)
    assert read_corpus(tmp_path, ["the", "bee", "cat"], stop_words="english").vocabulary.tolist() == WORDS[1:]
    assert read_corpus(tmp_path, WORDS, max_words=1).counts.toarray().tolist() == [[1], [0], [0], [5]]
    assert read_corpus(tmp_path, WORDS, max_share=0.5).vocabulary.tolist() == WORDS[:2]


def test_svmlight_weights_are_counts_under_any_name(tmp_path):
    (tmp_path / "a.txt").write_text("1 qid:3 2:1e-05 0:2.5 # first\n-1 1:3\n")
    assert read_corpus(tmp_path / "a.txt").counts.toarray().tolist() == [[2.5, 0, 1e-5], [0, 3, 0]]


@pytest.mark.parametrize("name", ["a.svm", "a.txt"])
def test_multilabel_svmlight_is_named_as_such(tmp_path, name):
    (tmp_path / name).write_text("1,2 1:3\n2 2:1\n")
    with pytest.raises(ValueError, match="multilabel"):
        read_corpus(tmp_path / name)


def test_one_of_several_arrays_can_be_chosen(tmp_path):
    np.savez(tmp_path / "a.npz", train=COUNTS, test=np.eye(3))
    with pytest.raises(ValueError, match="variable="):
        read_corpus(tmp_path / "a.npz")
    assert read_corpus(tmp_path / "a.npz", variable="train").counts.toarray().tolist() == COUNTS


def test_a_stray_file_of_counts_does_not_hide_a_folder_of_texts(tmp_path):
    for i in range(30):
        (tmp_path / f"{i}.txt").write_text("ant bee")
    sp.save_npz(tmp_path / "stray.npz", sp.csr_array(COUNTS))
    with pytest.raises(ValueError, match=r"stray\.npz.*among 30 other files"):
        read_corpus(tmp_path)


def test_a_linked_folder_is_read_once(tmp_path):
    for folder in "here", "there":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.txt").write_text("ant bee")
    (tmp_path / "here" / "link").symlink_to(tmp_path / "there")
    (tmp_path / "there" / "back").symlink_to(tmp_path / "here")
    assert read_corpus(tmp_path / "here").metadata.file.tolist() == ["a.txt", "link/a.txt"]
