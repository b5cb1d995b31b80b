import re
import string
from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nmfcore import Corpus, TopicModel, count_words, load_sotu
from nmfcore.corpus import Tokenizer

GERMAN = ["Die Katze und der Hund sind in der Küche", "Der Hund und die Katze sind in der Küche"]


def words(texts, **options):
    return count_words(texts, **options).vocabulary.tolist()


def tallies(corpus):
    return [
        {word: n for word, n in zip(corpus.vocabulary, row, strict=True) if n}
        for row in corpus.counts.toarray()
    ]


def every_word(texts, **options):
    return tallies(count_words(texts, stop_words="none", min_documents=1, **options))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("CD4 CD8 BRCA1 BRCA2 p53 H1N1 5G CO2", "cd4 cd8 brca1 brca2 p53 h1n1 5g co2"),
        ("the 4th, 1990s, 1990's, 10km, 3.5mm, 1,000, 2008, 5:30pm, 2008_09, 802.11b", "the"),
        ("CO₂ km² disease¹² iPhone™ hy\xadphen ﬁsh", "co2 km disease iphone hyphen fish"),
        ("won't O'Brien O’Brien Hawai'i комп'ютер", "won't o'brien o'brien hawai'i комп'ютер"),
        ("nation's NATION’S dogs' I'll we've 'quoted' CD4's", "nation nation dogs we quoted cd4"),
        ("l'homme qu’il jusqu'à d'État aujourd'hui dell'arte", "homme il état aujourd'hui arte"),
        ("İstanbul istanbul İSTANBUL'DA I\u0307stanbul", "istanbul " * 4),
        ("new_york zzz_mike_tyson _emphasis_ well-known", "new_york zzz_mike_tyson emphasis well known"),
        ('see https://t.co/xKq9Zb me@example.com &amp; <br/> <a href="x">this</a>', "see this"),
        (
            "(www.x.org/a_(b)), pic.twitter.com/xKq9 [here](HTTP://x.de/y?z=ab&amp;cd) Amazon.com",
            "here amazon",
        ),
        (
            "caf&eacute; it&#39;s&nbsp;on &lt;br /&gt; &amp;amp; law&ethics; @name",
            "café it on law ethics name",
        ),
        ("<!DOCTYPE html><style>p {color: red}</style><p\nclass='a b'>one<br>two<!-- no --></p>", "one two"),
        ("\x1b[1;32mgreen\x1b[0mish light", "greenish light"),
        ("if ab<cd and ef>gh <3 <![CDATA[kept]]>", "if ab cd and ef gh kept"),
        ("详情请见https://t.co/xKq9Zb谢谢各位朋友5G", "详情 情请 请见 谢谢 谢各 各位 位朋 朋友 5g"),
    ],
)
def test_what_is_a_word(text, expected):
    corpus = count_words([text], stop_words="none", min_documents=1)
    assert corpus.tokenizer(text) == expected.split()
    assert tallies(corpus) == [Counter(expected.split())]


BITS = "ab|Cd|l|s|n|t|É|İ|Σ|4|th|5|'|’|_|-|.|,|@|/|&amp;|<|>|<b>|www.|.com|http://|北京|\u0301|²|\xa0|\n| | "
TEXTS = st.lists(st.lists(st.sampled_from(BITS.split("|")), max_size=25).map("".join), max_size=5)


@settings(max_examples=150)
@given(TEXTS)
def test_counts_are_those_of_a_plain_loop_and_a_vocabulary_repeats_them(texts):
    texts = [*texts, "word \ud800\0"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("nmfcore.io.pieces.BATCH", 20)
        corpus = count_words(texts, stop_words="none", min_documents=1)
    assert tallies(corpus) == [Counter(corpus.tokenizer(text)) for text in texts]
    again = count_words(texts, vocabulary=corpus.vocabulary, tokenizer=corpus.tokenizer)
    assert tallies(again) == tallies(corpus)


@pytest.mark.parametrize(
    "unit", ["a", "a.", "a@", "1,", "_", "a'", "www.", "<a ", "<!--", "<script>", "&amp;"]
)
def test_long_repeats_are_read_to_the_end(unit):
    assert count_words([unit * 50_000 + " end"], vocabulary=["end", "7"]).counts.toarray().tolist() == [
        [1, 0]
    ]


def test_a_vocabulary_may_have_numbers_phrases_and_signs():
    vocabulary = [
        "p53",
        "New York",
        "york",
        "2008",
        "c++",
        ".net",
        "3.5",
        "5",
        "e-mail",
        "a",
        "new york city",
    ]
    texts = [
        "p53 in New\n York's <b>new</b>\xa0york city, 2008-09; not 12008 or x.org/2008. New",
        "York. Net gains: a C++ and .NET e-mail, 3.5 or (5), renew york",
        "",
    ]
    expected = [
        {"p53": 1, "New York": 2, "york": 2, "2008": 1, "new york city": 1},
        {"york": 2, "c++": 1, ".net": 1, "3.5": 1, "5": 1, "e-mail": 1, "a": 1},
        {},
    ]
    assert tallies(count_words(texts, vocabulary=vocabulary)) == expected
    counts = np.random.default_rng(0).poisson(2, (30, len(vocabulary)))
    for X in Corpus(counts, np.array(vocabulary, object)), pd.DataFrame(counts, columns=vocabulary):
        assert tallies(count_words(texts, model=TopicModel(2, refine=0).fit(X))) == expected


RUNS = st.lists(st.sampled_from(["ab", "cd", "x", "7", "77", "+"]), min_size=1, max_size=3).map(" ".join)


@given(
    st.lists(st.lists(RUNS, max_size=6).map(" ".join), max_size=5), st.lists(RUNS, min_size=1, unique=True)
)
def test_phrases_are_counted_as_a_plain_search_counts_them(texts, phrases):
    expected = [[len(re.findall(f"(?= {re.escape(x)} )", f" {text} ")) for x in phrases] for text in texts]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("nmfcore.io.pieces.BATCH", 40)
        assert count_words(texts, vocabulary=phrases).counts.toarray().tolist() == expected


def test_a_chinese_vocabulary_is_found_with_or_without_spaces():
    vocabulary = ["计算机", "科学", "我"]
    assert tallies(count_words(["我学习计算机科学"], vocabulary=vocabulary)) == [dict.fromkeys(vocabulary, 1)]
    assert tallies(count_words(["我们 学习 计算机"], vocabulary=vocabulary)) == [{"计算机": 1}]


@pytest.mark.parametrize("vocabulary", [["Apple", "apple"], ["a", "b", "a"], ["new york", "New  York"]])
def test_two_spellings_of_one_word_are_refused(vocabulary):
    with pytest.raises(ValueError, match=f"both {vocabulary[0]!r} and {vocabulary[-1]!r}"):
        count_words(["apple"], vocabulary=vocabulary)


def test_a_word_that_cannot_be_counted_is_named():
    assert "'<unk>'" in count_words(["cat"], vocabulary=["cat", "<unk>"]).notes[0]


def test_a_subclass_or_pattern_sees_whole_texts():
    class Cells(Tokenizer):
        def __call__(self, text):
            return text.split(";")

    class Singular(Tokenizer):
        @staticmethod
        def fold(text):
            return text.lower().replace("cats", "cat")

    texts = ["Big Apple;apple;Apple", "apple;apple"]
    assert every_word(texts, tokenizer=Cells()) == [{"Big Apple": 1, "apple": 1, "Apple": 1}, {"apple": 2}]
    model = TopicModel(1).fit(count_words(texts, tokenizer=Cells(), min_documents=1))
    assert tallies(count_words(["Apple;Big Apple"], model=model)) == [{"Apple": 1, "Big Apple": 1}]
    assert every_word(["Cats, cat"], tokenizer=Singular()) == [{"cat": 2}]
    assert every_word(["A b, c d"], tokenizer=Tokenizer(r"\w \w")) == [{"a b": 1, "c d": 1}]


def test_a_table_gives_its_column_of_text():
    table = pd.DataFrame({"id": ["a", "b", "c"], 7: ["red fox", None, "red hen"]}, index=[5, 5, 2])
    corpus = count_words(table)
    assert tallies(corpus) == [{"red": 1}, {}, {"red": 1}]
    assert corpus.metadata.to_dict() == {"id": {0: "a", 1: "b", 2: "c"}}
    table["title"] = "big cat"
    with pytest.raises(ValueError, match="column="):
        count_words(table)
    assert words(table, column="title") == ["big", "cat"]
    with pytest.raises(ValueError, match="list of documents, not a dict"):
        count_words({"first": "red fox", "second": "red hen"})


def test_new_text_is_cut_as_the_embedded_counts_were():
    assert load_sotu().tokenizer("We won't, O'Brien: CO2 new_york") == [
        "we",
        "won",
        "brien",
        "co",
        "new",
        "york",
    ]


@pytest.mark.parametrize("choice", [["auto", "edu", "Com"], "auto,edu,com", "English, edu, com"])
def test_words_can_be_added_to_a_list_of_stop_words(choice):
    assert words(["the edu com cat won't"] * 2, stop_words=choice) == ["cat"]


def test_a_missing_file_of_stop_words_is_not_taken_for_a_word(tmp_path):
    with pytest.raises(FileNotFoundError):
        words(GERMAN, stop_words=f"auto,{tmp_path / 'mine.txt'}")
    assert words(GERMAN, stop_words="german,hund," + "x" * 300) == ["katze", "küche"]


def test_stop_words_follow_the_language():
    assert words(GERMAN) == ["hund", "katze", "küche"]
    assert words(["Men die in the war", "In the war men die"]) == ["die", "men", "war"]


def test_stop_words_can_be_chosen(tmp_path):
    (tmp_path / "mine.txt").write_text("Hund\nKÜCHE\n", encoding="utf-8")
    assert words(GERMAN, stop_words=f"german,{tmp_path / 'mine.txt'}") == ["katze"]
    assert len(words(GERMAN, stop_words="none")) == len(words(GERMAN, stop_words=["Der"])) + 1 == 8
    with pytest.raises(ValueError, match="one of english, dutch"):
        words(GERMAN, stop_words="klingon")


def test_pruning_options():
    texts = ["ant bee cat", "ant bee", "ant"]
    assert words(texts) == ["ant", "bee"]
    assert words(texts, min_documents=1, max_share=0.7) == ["bee", "cat"]
    assert words(texts, max_words=1) == ["ant"]
    with pytest.raises(ValueError, match="fraction"):
        words(texts, max_share=50)


def test_scripts_without_spaces_are_cut_into_pairs():
    assert words(["我们喜欢北京的烤鸭。", "北京今天下雨没有烤鸭iPhone", "iphone"]) == [
        "iphone",
        "北京",
        "烤鸭",
    ]
    assert words(["東京でコーヒーを飲みました", "コーヒーは東京の店にあります"]) == ["コーヒー", "東京"]


def test_segmented_text_keeps_its_words():
    assert words(["计算机 科学 很 有趣", "我 学习 计算机 科学"]) == ["科学", "计算机"]


def test_a_text_that_never_repeats_a_word_is_counted_in_full():
    pairs = ["".join(pair) for pair in product("abcdefghijklmnopqrstuvwxyz", repeat=2)]
    corpus = count_words([" ".join(reversed(pairs))], stop_words="none", min_documents=1)
    assert (corpus.vocabulary.tolist(), corpus.counts.toarray().tolist()) == (pairs, [[1] * len(pairs)])


def test_equally_common_words_are_kept_by_the_alphabet():
    assert words(["yak emu cat", "yak emu cat", "yak"], max_words=2) == ["cat", "yak"]


@pytest.mark.parametrize("version", [1, 2])
def test_cutting_at_punctuation_first_changes_no_word(version):
    atoms = [*string.punctuation, *2 * ["ab", "l", "s", "www", "com", "http://", "t.co/", "4", "é", "’", " "]]
    texts = list(map("".join, np.random.default_rng(0).choice(atoms, (10_000, 10))))
    corpus = count_words(texts, stop_words="none", min_documents=1, tokenizer=Tokenizer(version=version))
    rows = zip(corpus.counts.indptr, corpus.counts.indptr[1:], strict=False)
    words, counts = corpus.vocabulary[corpus.counts.indices], corpus.counts.data
    found = [dict(zip(words[a:b], counts[a:b], strict=True)) for a, b in rows]
    assert found == [Counter(corpus.tokenizer(text)) for text in texts]
