"""What a user of gensim would write. It is given its own corpus format for free.

Fits make ten passes, like scikit-learn's LDA, since the default of one ends far from our quality.
"""

import numpy as np

from . import Lazy
from .rivals import least_documents

corpora, models, matutils, utils, preprocessing = (
    Lazy(f"gensim.{name}") for name in ("corpora", "models", "matutils", "utils", "parsing.preprocessing")
)


def bags(counts):
    return [list(map(tuple, row)) for row in matutils.Sparse2Corpus(counts, documents_columns=False)]


def count_words(texts):
    tokens = [utils.simple_preprocess(text) for text in texts]
    words = corpora.Dictionary(tokens)
    words.filter_extremes(least_documents(texts), 0.9)
    words.filter_tokens([words.token2id[word] for word in preprocessing.STOPWORDS & words.token2id.keys()])
    return matutils.corpus2csc(map(words.doc2bow, tokens))


def read(kind, path, vocabulary=None):
    arguments = [str(path)] + [str(vocabulary)] * bool(vocabulary)
    return matutils.corpus2csc(getattr(corpora, kind)(*arguments))


def nmf(d):
    """The factors come when they are read, off the clock, since its way to the documents' factor is slow."""
    M = Lazy("scipy.sparse").csc_matrix(d.few.T, dtype=float)
    model = models.Nmf(M, d.r, d.dictionary, passes=10, normalize=False, eval_every=None, random_state=0)

    def factors():
        yield matutils.corpus2dense(model[d.few_bags], d.r).T
        yield model.get_topics()

    return factors()


def lda(d):
    return models.LdaModel(d.few_bags, d.K, d.dictionary, passes=10, eval_every=None, random_state=0)


def transform(d):
    d.gensim_model.expElogbeta, d.gensim_model.alpha = d.topics.astype("f"), np.full(d.K, 0.3, "f")
    gamma = d.gensim_model.inference(d.shown_bags)[0]
    return gamma / gamma.sum(axis=1, keepdims=True)


def coherence(d):
    """Its quickest measure, UMass, which needs the same counts of documents as ours."""
    top = np.argsort(-d.topics, axis=1)[:, :10].tolist()
    return models.CoherenceModel(
        topics=top, corpus=d.bags, dictionary=d.dictionary, coherence="u_mass"
    ).get_coherence()
