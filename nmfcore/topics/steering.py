"""Editing anchors and seeing the topics at once."""

from copy import copy
from typing import Any

from .._engine.threads import serial_blas
from ._fit.chosen import WordSpace
from .model import TopicModel


class Steering:
    """Reads the documents once; `redraw` then gives topics for any anchors, without reading them again.

    The topics are those of `TopicModel(n_topics, anchors=anchors, refine=0)`. Refinement needs the
    documents, so when the anchors please you, give them to a `TopicModel`.
    """

    def __init__(self, X: Any, n_topics: int = 20, *, random_state: Any = 0) -> None:
        self._model = TopicModel(n_topics, refine=0, random_state=random_state)
        with serial_blas():
            Q, self._used, self._usable, rng = self._model._read(X)
            self.n_topics = self._model._count_topics(Q, rng, at_least=1)
            self._space = WordSpace(Q, self.n_topics, rng)

    def redraw(self, anchors: Any) -> TopicModel:
        """A fitted model whose first topics have these anchors, as a list or as `parse_anchors` text."""
        model = copy(self._model)
        model.set_params(anchors=parse_anchors(anchors) if isinstance(anchors, str) else anchors)
        groups = model._choose(self._used, self._usable)
        with serial_blas():
            return model._keep(*self._space.topics(groups, max(self.n_topics, len(groups))), self._used)


def parse_anchors(text: str) -> list[list[str]]:
    """Anchors as people type them. In "navy+ships, tariff", commas part topics, + or spaces join words."""
    return [words for part in text.split(",") if (words := part.replace("+", " ").split())]
