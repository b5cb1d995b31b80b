"""Nonnegative matrix factorization and anchor-word topic models."""

from importlib import import_module
from typing import Any

# Each name loads its module on first use, so that importing nmfcore costs nothing.
_HOMES = {
    "Corpus": "corpus",
    "TopicModel": "topics.model",
    "count_words": "io.text",
    "factorize": "local",
    "find_loners": "separable",
    "find_robust_loners": "separable",
    "load_model": "io.models",
    "load_nyt_topics": "io.embedded",
    "load_results": "io.embedded",
    "load_sotu": "io.embedded",
    "nonnegative_rank": "exact",
    "read_corpus": "io.corpora",
    "read_matrix": "io.matrices",
    "save_model": "io.models",
    "separable_nmf": "separable",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'nmfcore' has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
