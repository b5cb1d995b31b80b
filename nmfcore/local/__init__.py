"""Local search: alternating minimization of the distance between M and A W."""

from .alternating import Factorization, factorize

__all__ = ["Factorization", "factorize"]
