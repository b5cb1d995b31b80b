import json
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest

from nmfcore import TopicModel, count_words, load_model, save_model

VERSION_1 = Path(__file__).with_name("model_version_1.npz")  # never regenerate it


def test_version_1_still_loads_and_reads_text():
    model = load_model(VERSION_1)
    assert model.vocabulary_.tolist() == [
        "café",
        "crème",
        "goal",
        "match",
        "rain",
        "snow",
        "team",
        "thé",
        "wind",
    ]
    assert (model.n_topics, model.anchors, model.chosen_) == (
        "auto",
        [["café", "thé"], "goal"],
        [[0, 7], [2]],
    )
    assert [sorted(words) for words in model.top_words(3)] == [
        ["café", "crème", "thé"],
        ["goal", "match", "team"],
        ["rain", "snow", "wind"],
    ]
    assert model.spectrum_.shape[1] == 2 and "café+thé" in model.describe()
    mixtures = model.transform(count_words(["CAFE\u0301 crème, THÉ!", "Snow, wind and rain"], model=model))
    assert mixtures[0, 0] > 0.9 and mixtures[1, 2] > 0.9


@pytest.mark.parametrize("form", ["corpus", "counts", "table"])
def test_a_model_comes_back_the_same(tmp_path, form):
    corpus = count_words(["北京烤鸭北京烤鸭", "足球比赛足球比赛"] * 20)
    table = pd.DataFrame(corpus.counts.toarray(), columns=corpus.vocabulary)
    X = {"corpus": corpus, "counts": corpus.counts, "table": table}[form]
    model = TopicModel(np.int64(2), anchors=np.array([1]), random_state=np.random.default_rng(0)).fit(X)
    save_model(model, tmp_path / "model")
    loaded = load_model(tmp_path / "model")
    assert set(vars(loaded)) == set(vars(model))
    assert (loaded.describe(), loaded.tokenizer_) == (model.describe(), model.tokenizer_)
    np.testing.assert_array_equal(loaded.transform(X), model.transform(X))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "version 2.*upgrade"),
        ({"format": "other"}, "not a saved topic model"),
        ({"vocabulary": ["one"]}, "damaged"),
        ({"chosen": [[99]]}, "damaged"),
        ({"tokenizer": {"pattern": "("}}, "damaged"),
    ],
)
def test_a_wrong_header_is_named(tmp_path, change, cause):
    with ZipFile(VERSION_1) as old, ZipFile(tmp_path / "m.npz", "w") as new:
        for name in old.namelist():
            data = old.read(name)
            new.writestr(name, json.dumps(json.loads(data) | change) if name == "model.json" else data)
    with pytest.raises(ValueError, match=rf"m\.npz: .*{cause}"):
        load_model(tmp_path / "m.npz")


def test_truncated_and_pickled_files_are_refused(tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "sprung").touch, ()

    path = tmp_path / "m.npz"
    path.write_bytes(VERSION_1.read_bytes()[:-40])
    with pytest.raises(ValueError, match="truncated"):
        load_model(path)
    np.savez(path, components=np.array(Trap()))
    with ZipFile(VERSION_1) as old, ZipFile(path, "a") as new:
        new.writestr("model.json", old.read("model.json"))
    with pytest.raises(ValueError, match="pickle"):
        load_model(path)
    assert not (tmp_path / "sprung").exists()
