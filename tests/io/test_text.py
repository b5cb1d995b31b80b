from itertools import product

import pytest

from nmfcore import count_words

GERMAN = ["Die Katze und der Hund sind in der Küche", "Der Hund und die Katze sind in der Küche"]


def words(texts, **options):
    return count_words(texts, **options).vocabulary.tolist()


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
