import pytest

from nmfcore import read_corpus, read_matrix
from nmfcore.io.decode import read_text

TEXTS = {
    "cp1251": "Сегодня хорошая погода, и мы идём гулять в парк у моря.",
    "cp1250": "Dzisiaj jest piękna pogoda, więc pójdziemy na spacer wzdłuż rzeki.",
    "gbk": "今天天气很好,我们一起去公园散步,然后回家吃晚饭。",
    "cp1252": "It’s a naïve question, but the café is closed.",
    "utf-16-le": "No byte-order mark stands before this café.",
}


@pytest.mark.parametrize("encoding", TEXTS)
@pytest.mark.parametrize("plain_lines", [0, 30_000])
def test_other_encodings_give_their_words(tmp_path, encoding, plain_lines):
    text = "plain words\n" * plain_lines + TEXTS[encoding]
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "a.txt").splitlines()[-1] == TEXTS[encoding]


def test_each_file_of_a_folder_has_its_own_encoding_and_guesses_are_noted(tmp_path):
    for i, (encoding, text) in enumerate(TEXTS.items()):
        (tmp_path / f"{i}.txt").write_bytes(text.encode(encoding))
    corpus = read_corpus(tmp_path, min_documents=1)
    assert corpus.excerpts == list(TEXTS.values())
    assert any("Windows-1251" in note for note in corpus.notes)


@pytest.mark.parametrize("text", TEXTS.values())
@pytest.mark.parametrize("end", [b"\xff more", b"\x92", "é".encode()[:1]])
def test_damaged_utf8_is_not_taken_for_another_encoding(tmp_path, text, end):
    (tmp_path / "a.txt").write_bytes(f"{text}\n".encode() + end)
    with pytest.raises(ValueError, match=r"line 2 .*encoding='utf-8'"):
        read_text(tmp_path / "a.txt")
    assert read_text(tmp_path / "a.txt", "utf-8").startswith(text)


def test_a_named_encoding_is_used(tmp_path):
    (tmp_path / "m.csv").write_bytes(",a,b\nя,1,2\n".encode("cp866"))
    assert read_matrix(tmp_path / "m.csv", encoding="cp866").row_labels == ["я"]
    with pytest.raises(ValueError, match="must name an encoding"):
        read_matrix(tmp_path / "m.csv", encoding="russian")
