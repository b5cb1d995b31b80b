"""What a new process loads, and that it loses nothing by loading less."""

import pickle
import subprocess
import sys

import numpy as np
import pytest

import nmfcore

FIT = """
import sys
import nmfcore

texts = [f"{a} {b} {c} {a}" for a, b, c in 9 * ["cat dog hen".split(), "rain snow wind".split()]]
corpus = nmfcore.count_words(texts)
model = nmfcore.TopicModel(2).fit(corpus)
"""


def run(code, folder):
    done = subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_text_to_topics_needs_neither_scikit_learn_nor_pandas_nor_the_compiler(tmp_path):
    code = f"""{FIT}
import pickle
open("texts.txt", "w").write("\\n".join(texts))
nmfcore.save_model(model, "model.npz")
nmfcore.load_model("model.npz").transform(nmfcore.read_corpus("texts.txt"))
model.describe(), model.score(corpus), model.fit_transform(corpus.counts.toarray())
open("model.pickle", "wb").write(pickle.dumps(pickle.loads(pickle.dumps(model))))
print([name for name in ("sklearn", "pandas", "numba.np.arraymath") if name in sys.modules])
"""
    run(code, tmp_path)  # which may have to compile
    assert run(code, tmp_path) == "[]"
    theirs = pickle.loads((tmp_path / "model.pickle").read_bytes())
    counts = nmfcore.read_corpus(tmp_path / "texts.txt").counts
    np.testing.assert_array_equal(theirs.components_, nmfcore.TopicModel(2).fit(counts).components_)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("print(model)", "TopicModel(n_topics=2)"),
        ("print(model.set_params(refine=3).get_params()['refine'], 'set_output' in dir(model))", "3 True"),
        ("print(*model.set_output(transform='pandas').transform(corpus))", "topicmodel0 topicmodel1"),
        ("print(list(model._repr_mimebundle_()))", "['text/plain', 'text/html']"),
        (
            "import sklearn; sklearn.set_config(transform_output='pandas')\n"
            "print(*model.fit_transform(corpus))",
            "topicmodel0 topicmodel1",
        ),
        ("from sklearn.base import BaseEstimator as B; print(isinstance(nmfcore.TopicModel(), B))", "True"),
        ("from sklearn.base import clone; print(hasattr(clone(model), 'components_'))", "False"),
        (
            "class Mine(nmfcore.TopicModel):\n  def size(self): return len(super().get_params())\n"
            "print(Mine().size())",
            "5",
        ),
        (
            "try: nmfcore.TopicModel().describe()\nexcept ValueError as error: print(type(error).__name__)",
            "NotFittedError",
        ),
    ],
)
def test_a_model_made_before_scikit_learn_is_loaded_follows_its_conventions(tmp_path, code, expected):
    assert run(f"{FIT}\nassert 'sklearn' not in sys.modules\n{code}", tmp_path) == expected


def test_a_blas_that_is_loaded_late_is_held_to_one_thread_too(tmp_path):
    code = """
from threadpoolctl import threadpool_info, threadpool_limits
from nmfcore._threads import serial_blas
with serial_blas():
    import scipy.linalg
threadpool_limits(2)
with serial_blas():
    print({library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"})
"""
    assert run(code, tmp_path) == "{1}"
