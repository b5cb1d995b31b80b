"""The quality of a result, ours or a peer's. Each measure takes the inputs and the result."""

import numpy as np

from . import Lazy

sp, scores, shared = Lazy("scipy.sparse"), Lazy("nmfcore.topics.scores"), Lazy("experiments.shared")


def value(_, result):
    return np.mean(result)


def total(_, result):
    return result.sum(dtype=float)


def found(_, result):
    return len(result)


def held_out(d, topics):
    return scores.held_out_likelihood(topics, d.test)


def hidden_half(d, mixtures):
    """Nats per token, on the tokens that `transform` was not shown."""
    hidden = (d.X - d.shown).tocoo()
    chances = np.einsum("ij,ji->i", mixtures[hidden.row], d.topics[:, hidden.col])
    return hidden.data @ np.log(chances) / hidden.data.sum()


def error(name, loss="frobenius"):
    """The relative error of factors (A, W) of the input of that name."""

    def error(d, factors):
        M = getattr(d, name)
        M, fitted = M.toarray() if sp.issparse(M) else M, np.matmul(*factors)
        if loss == "kl":
            return Lazy("scipy.special").kl_div(M, fitted + 1e-12).sum() / M.sum()
        return np.linalg.norm(M - fitted) / np.linalg.norm(M)

    return error


def log_volume(d, rows):
    return np.linalg.slogdet(d.points[rows] @ d.points[rows].T)[1] / 2


def anchor_volume(d, anchors):
    rows = d.Q[anchors] / d.Q[anchors].sum(axis=1, keepdims=True)
    return np.linalg.slogdet(rows @ rows.T)[1] / 2


def distinct_words(_, counts):
    return counts.nnz / counts.shape[0]
