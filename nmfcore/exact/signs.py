"""The sign patterns that a few polynomials take, counted exactly."""

from collections.abc import Callable, Sequence
from inspect import signature
from time import monotonic
from typing import Any

import z3

from .systems import check

MAX_POLYNOMIALS = 12


def sign_patterns(
    polynomials: Callable[..., Sequence[Any]], *, time_limit: float = 60
) -> dict[tuple[int, ...], tuple[float, ...]]:
    """Every vector of signs (-1, 0, 1) that the polynomials reach, each with a point that reaches it.

    `polynomials` is a function such as `lambda x, y: [x * y - 1, x + y]`, whose coefficients are integers
    or Fractions. The patterns are exact; the points are rounded to floats. A count is never partial:
    if z3 leaves a pattern undecided, this raises TimeoutError.
    """
    deadline, context = monotonic() + time_limit, z3.Context()
    unknowns = [z3.Real(name, context) for name in signature(polynomials).parameters]
    terms = [z3.RealVal(0, context) + term for term in polynomials(*unknowns)]
    if not 1 <= len(terms) <= MAX_POLYNOMIALS:
        raise ValueError(f"sign patterns are limited to 1..{MAX_POLYNOMIALS} polynomials; got {len(terms)}")
    conditions = [{-1: term < 0, 0: term == 0, 1: term > 0} for term in terms]
    models: dict[tuple[int, ...], Any] = {(): None}
    for choices in conditions:  # only a pattern that is reached can grow into a longer one
        patterns, models = [(*prefix, sign) for prefix in models for sign in choices], {}
        for pattern in patterns:
            asked = [conditions[i][sign] for i, sign in enumerate(pattern)]
            left = deadline - monotonic()
            verdict, model = check(asked, time_limit=left) if left > 0 else ("unknown", None)
            if verdict == "unknown":
                raise TimeoutError(f"z3 had not decided the signs {pattern} after {time_limit} s")
            if verdict == "sat":
                models[pattern] = model
    return {
        pattern: tuple(float(model.eval(x, True).as_decimal(17).rstrip("?")) for x in unknowns)
        for pattern, model in models.items()
    }
