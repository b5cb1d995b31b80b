"""The inputs at two sizes. Each is made once, by the function of its name, and kept in a folder."""

import pickle
import time
from itertools import islice
from pathlib import Path

import numpy as np

from . import Lazy, gensim_rivals, measures, nmfcore, rivals

sp, pd, datasets = Lazy("scipy.sparse"), Lazy("pandas"), Lazy("sklearn.datasets")
SEED = 2027


class Inputs:
    """`d.X` is the value of `X(d)` below, and `d.size(a, b)` is a for the small size and b for the large."""

    def __init__(self, root: Path, large: bool) -> None:
        self.root, self.large, self.folder = root, large, root / ("large" if large else "small")
        self.folder.mkdir(exist_ok=True)
        self._paused = 0.0
        self.K, self.r, self.out = self.size(10, 50), self.size(8, 25), self.folder / "out"

    def size(self, small, large):
        return large if self.large else small

    def __getattr__(self, name: str):
        start = self.clock()
        if not (path := self.folder / f"{name}.pickle").exists():
            path.write_bytes(pickle.dumps(globals()[name](self)))
        setattr(self, name, value := pickle.loads(path.read_bytes()))
        self._paused = time.perf_counter() - start
        return value

    def clock(self) -> float:
        """Seconds, not counting those spent on making and loading inputs."""
        return time.perf_counter() - self._paused


def texts(d):
    """Two of gensim's test files: Australian news stories, and Wikipedia paragraphs with their markup."""
    import bz2

    from gensim.test.utils import datapath

    if not d.large:
        return Path(datapath("lee_background.cor")).read_text().splitlines()
    dump = Path(datapath("enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"))
    return [line for line in bz2.decompress(dump.read_bytes()).decode().split("\n") if len(line) > 200]


def text_words(d):
    return d.text_model.vocabulary_


def text_model(d):
    return nmfcore.TopicModel(d.K, progress=False).fit(nmfcore.count_words(d.texts))


def split(d):
    """Counts to train and to test on, and their words."""
    if not d.large:
        corpus = nmfcore.count_words(d.texts)
        return corpus.counts[:250], corpus.counts[250:], corpus.vocabulary
    from ..record import SHARED
    from ..shared import yardstick

    counts = sp.load_npz(SHARED / "data/nyt/counts.npz")[-15_000:]
    words = np.array((SHARED / "data/nyt/vocab.txt").read_text().split(), dtype=object)
    return *yardstick.split(counts, 10_000, 1000, SEED), words


def X(d):
    return d.split[0]


def test(d):
    return d.split[1]


def words(d):
    return d.split[2]


def few(d):
    return d.X[:2000]


def shown(d):
    """A random half of each document's tokens."""
    half = d.X.copy()
    half.data = np.random.default_rng(SEED).binomial(half.data, 0.5)
    half.eliminate_zeros()
    return half


def tokens(d):
    from ..peers import token_lists

    return list(token_lists(d.X))


def bags(d):
    return gensim_rivals.bags(d.X)


def few_bags(d):
    return d.bags[: d.few.shape[0]]


def shown_bags(d):
    return gensim_rivals.bags(d.shown)


def dictionary(d):
    return gensim_rivals.corpora.Dictionary.from_corpus([[(word, 1) for word in range(d.X.shape[1])]])


def gensim_model(d):
    return gensim_rivals.lda(d)


def model(d):
    return nmfcore.TopicModel(d.K, progress=False).fit(nmfcore.Corpus(d.X, d.words))


def topics(d):
    return d.model.components_


def shares(d):
    return d.model.shares_


def enough_sweeps(d):
    """The sweeps in which `gibbs` reaches tomotopy's held-out score, or 200."""
    goal, chain = measures.held_out(d, rivals.gibbs(d)), Lazy("nmfcore.topics.gibbs").gibbs_chain(d.X, d.K)
    states = enumerate(islice(chain, 1, 200), 1)
    return next((sweep for sweep, state in states if measures.held_out(d, state.topics) >= goal), 200)


def drawn(d):
    """The documents to generate."""
    return range(d.size(500, 50_000))


def many_topics(d):
    return np.random.default_rng(SEED).dirichlet(np.full(d.size(2000, 20_000), 0.05), (2, d.size(10, 200)))


def Q(d):
    return Lazy("nmfcore.topics.cooccurrence").cooccurrence(d.X)


def candidates(d):
    return Lazy("nmfcore.topics.anchors").anchor_candidates((d.X > 0).sum(axis=0), d.X.shape[0], d.K)


def anchors(d):
    return Lazy("nmfcore.topics.anchors").fast_anchor_words(d.Q, d.K, candidates=d.candidates)


def M(d):
    """A photograph: a small grey copy, or its three colours side by side."""
    image = datasets.load_sample_image("flower.jpg").astype(float)
    return image.reshape(len(image), -1) if d.large else image[::3, ::3].mean(axis=2)


def pair(d):
    return rivals.nmf(d.M, d.r)


def enough_steps(d):
    """The iterations in which `factorize` reaches scikit-learn's error, or all that it would run."""
    return int(np.sum(nmfcore.factorize(d.M, d.r).errors[:-1] > measures.error("M")(d, d.pair)))


def enough_kl_steps(d):
    """The same for the sparse counts and the divergence, with the stopping rule off."""
    goal = measures.error("few", "kl")(d, rivals.kl_nmf(d.few, d.r))
    return int(np.sum(nmfcore.factorize(d.few, d.r, "kl", tol=0).errors[:-1] > goal))


def mask(d):
    return np.random.default_rng(SEED).random(d.M.shape) < 0.8


def scene(d):
    return Lazy("nmfcore.separable.synthetic").scene(d.size(25, 150), d.size(4, 8), seed=SEED).M


def W(d):
    return np.random.default_rng(SEED).random(d.size((5, 30), (10, 80)))


def separable(d):
    return Lazy("nmfcore.separable.synthetic").planted(d.size(300, 30_000), d.W, seed=SEED).M


def noisy(d):
    return Lazy("nmfcore.separable.synthetic").planted(len(d.separable), d.W, eps=1e-3, seed=SEED).M


def points(d):
    return np.random.default_rng(SEED).dirichlet(np.full(d.size(50, 1600), 0.1), d.size(500, 6000))


def faces(d):
    """Documents from three topics whose words lie on the edges of their triangle."""
    rng, generate = np.random.default_rng(SEED), Lazy("nmfcore.topics.generate")
    A = rng.uniform(0.3, 0.7, (3, V := d.size(45, 450))) * (np.arange(V) % 3 != np.arange(3)[:, None])
    return generate.generate(A, generate.lda([0.3] * 3), d.size(2000, 20_000), 3000, seed=SEED)


def exact(d):
    """Squared differences of whole numbers: rank 3, with a nonnegative rank that grows with the size."""
    numbers = np.arange(d.size(7, 16))
    return (numbers[:, None] - numbers) ** 2


def files(d):
    """The inputs above as files, by kind."""
    import gzip

    import joblib
    import scipy.io

    names = "texts.csv texts docword.txt docword.txt.gz a.ldac b.svm c.mtx d.npz words.txt M.csv exact.csv"
    path = {
        name: d.folder / name for name in [*names.split(), "gensim.mm", "shards", "model.npz", "model.joblib"]
    }
    pd.DataFrame({"text": d.texts}).to_csv(path["texts.csv"], index_label="id")
    path["texts"].mkdir(exist_ok=True)
    for number, text in enumerate(d.texts):
        (path["texts"] / f"{number:05}.txt").write_text(text, encoding="utf-8")
    X, header = d.X.sorted_indices(), "{}\n{}\n{}".format(*d.X.shape, d.X.nnz)
    triples = np.c_[X.tocoo().row + 1, X.indices + 1, X.data]
    np.savetxt(path["docword.txt"], triples, "%d", header=header, comments="")
    path["docword.txt.gz"].write_bytes(gzip.compress(path["docword.txt"].read_bytes(), 6))
    datasets.dump_svmlight_file(X, np.diff(X.indptr), str(path["a.ldac"]))
    datasets.dump_svmlight_file(X, np.ones(X.shape[0]), str(path["b.svm"]))
    scipy.io.mmwrite(path["c.mtx"], X)
    gensim_rivals.corpora.MmCorpus.serialize(str(path["gensim.mm"]), d.bags)
    sp.save_npz(path["d.npz"], X)
    path["shards"].mkdir(exist_ok=True)
    for part in range(4):
        sp.save_npz(path["shards"] / f"part{part}.npz", X[part::4])
    path["words.txt"].write_text("\n".join(d.words), encoding="utf-8")
    np.savetxt(path["M.csv"], d.M / 255, "%.8g", ",")
    np.savetxt(path["exact.csv"], d.exact, "%d", ",")
    nmfcore.save_model(d.text_model, path["model.npz"])
    joblib.dump(d.text_model, path["model.joblib"])
    return path
