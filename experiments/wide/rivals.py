"""What a user of scikit-learn, tomotopy, anchortopics, SciPy or NumPy would write for the same result."""

import subprocess

import numpy as np

from . import Lazy

sp, linalg, optimize, spatial = (
    Lazy(f"scipy.{name}") for name in ("sparse", "linalg", "optimize", "spatial")
)
decomposition, text, pd = (
    Lazy("sklearn.decomposition"),
    Lazy("sklearn.feature_extraction.text"),
    Lazy("pandas"),
)


def least_documents(texts):
    """The number of documents that `count_words` asks of a word."""
    return min(max(len(texts) // 1000, 2), 10)


def vectorize(texts):
    least = least_documents(texts)
    words = r"\b[^\W\d_]{2,}\b"
    return text.CountVectorizer(stop_words="english", min_df=least, token_pattern=words).fit_transform(texts)


def vectorize_for_model(d):
    return text.CountVectorizer(vocabulary=d.text_words).transform(d.texts)


def gunzip(d):
    subprocess.run(["gzip", "-dc", *d.root.glob("full/*.gz")], stdout=subprocess.DEVNULL, check=True)


def read_uci(path):
    rows, columns, counts = pd.read_csv(path, sep=" ", skiprows=3, header=None).to_numpy().T
    return sp.csr_array((counts, (rows - 1, columns - 1)))


def nmf(M, r, **options):
    model = decomposition.NMF(r, random_state=0, **options)
    return model.fit_transform(M), model.components_


def kl_nmf(M, r):
    return nmf(M, r, solver="mu", beta_loss="kullback-leibler")


def write_factors(folder, A, W):
    folder.mkdir(exist_ok=True)
    for name, factor in ("A.csv", A), ("W.csv", W):
        np.savetxt(folder / name, factor, "%.17g", ",")


def factor_file(d):
    write_factors(d.folder / "theirs", *nmf(np.loadtxt(d.files["M.csv"], delimiter=","), d.r))


def pivots(points, r):
    return linalg.qr(points.T, mode="r", pivoting=True)[1][:r]


def nnls(points, vertices):
    """One solve per point, after QR has made the problems square."""
    basis, triangle = np.linalg.qr(vertices.T)
    return np.array([optimize.nnls(triangle, x)[0] for x in points @ basis])


def spa(M, r):
    W = M[pivots(M, r)]
    return nnls(M, W), W


def hull_vertices(M, r):
    """Qhull in the r - 1 leading directions. It is told r, which the loner test is not."""
    centred = M / M.sum(axis=1, keepdims=True)
    centred -= centred.mean(axis=0)
    return spatial.ConvexHull(centred @ np.linalg.eigh(centred.T @ centred)[1][:, 1 - r :]).vertices


def robustness(W):
    points, (r, n) = W / W.sum(axis=1, keepdims=True), W.shape
    cost, distances = np.r_[np.zeros(r - 1), np.ones(2 * n)], []
    for k in range(r):
        rows = np.vstack([np.c_[np.delete(points, k, axis=0).T, np.eye(n), -np.eye(n)], 1 - cost])
        distances.append(optimize.linprog(cost, A_eq=rows, b_eq=np.r_[points[k], 1]).fun)
    return min(distances)


def tomotopy(d, n_sweeps, **fixed_priors):
    model = Lazy("tomotopy").LDAModel(k=d.K, seed=0, **fixed_priors)
    if fixed_priors:
        model.optim_interval = 0
    for words in d.tokens:
        model.add_doc(words)
    model.train(n_sweeps)
    topics = np.full((d.K, d.X.shape[1]), model.eta)
    used = np.array(list(model.used_vocabs), dtype=int)
    topics[:, used] = [model.get_topic_word_dist(k, normalize=False) for k in range(d.K)]
    return topics


def gibbs(d, n_sweeps=50):
    return tomotopy(d, n_sweeps, alpha=0.1)


def anchortopics(d):
    return Lazy("anchortopics").OTFR(d.K, randomized_init=True, random_state=0).fit(d.few).components_


def variational_em(d):
    priors = {"doc_topic_prior": 0.1, "topic_word_prior": 0.01}  # ours
    return decomposition.LatentDirichletAllocation(d.K, random_state=0, **priors).fit(d.few).components_


def lda_transform(topics, counts):
    model = decomposition.LatentDirichletAllocation(len(topics))
    model.components_ = model.exp_dirichlet_component_ = topics
    model.doc_topic_prior_, model.n_features_in_ = 0.3, topics.shape[1]
    return model.transform(counts)


def top_words(topics, n):
    top = np.argpartition(-topics, n, axis=1)[:, :n]
    return np.take_along_axis(top, np.argsort(-np.take_along_axis(topics, top, axis=1), axis=1), axis=1)


def matched_distance(topics, truth):
    distances = spatial.distance.cdist(truth, topics, "cityblock")
    return distances[optimize.linear_sum_assignment(distances)].mean()


def cooccurrence(counts):
    n = counts.sum(axis=1).astype(float)
    weighted = sp.diags_array(1 / (n * (n - 1) * len(n))) @ counts
    Q = (counts.T @ weighted).toarray()
    Q[np.diag_indices_from(Q)] -= weighted.sum(axis=0)
    return Q


def anchor_words(Q, K, candidates):
    rows = Q[candidates] / Q[candidates].sum(axis=1, keepdims=True)
    return candidates[pivots(rows @ np.random.default_rng(0).standard_normal((len(Q), 1000)), K)]


def recover_l2(Q, anchors):
    p = Q.sum(axis=1, keepdims=True)
    rows = np.c_[Q / np.maximum(p, 1e-300), np.full(len(Q), 100)]  # the last column makes weights sum to 1
    return (p * nnls(rows, rows[anchors])).T


def generate(topics, alpha, n_documents, length):
    """Topics by a multinomial draw, then each topic's words at once."""
    rng, (K, V) = np.random.default_rng(0), topics.shape
    sizes = rng.multinomial(length, rng.dirichlet(alpha, n_documents)).T
    rows = np.tile(np.arange(n_documents), K).repeat(sizes.ravel())
    words = np.concatenate([rng.choice(V, n, p=p) for n, p in zip(sizes.sum(axis=1), topics, strict=True)])
    return sp.csr_array((np.ones(len(rows), np.int32), (rows, words)), (n_documents, V))
