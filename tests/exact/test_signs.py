from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest

from nmfcore.exact.signs import sign_patterns


@pytest.mark.parametrize(("s", "count"), [(1, 3), (2, 9), (3, 19), (4, 33), (5, 51)])
def test_lines_in_general_position(s, count):
    assert len(sign_patterns(lambda x, y: [y - i * x - i * i for i in range(s)])) == count


def test_one_variable_against_the_known_roots():
    def polynomials(x):
        return [x**2 - 1, x**2 - 2 * x, x**3 - 2]

    def signs(x):
        return tuple(np.sign(np.round(polynomials(x), 9)))

    marks = [-9, -1, 0, 1, 2 ** (1 / 3), 2, 9]
    found = sign_patterns(polynomials)
    assert set(found) == {signs(x) for x in marks + [(a + b) / 2 for a, b in pairwise(marks)]}
    assert len(found) == 11
    assert all(signs(*point) == pattern for pattern, point in found.items())


def test_conics():
    def conics(x, y):
        return [x**2 + 4 * y**2 - 4, 4 * x**2 + y**2 - 4, x * y - Fraction(1, 2)]

    assert len(sign_patterns(lambda x, y: conics(x, y)[:2])) == 9
    assert len(sign_patterns(conics)) == 26


def test_constants_and_repeats():
    assert set(sign_patterns(lambda x: [2, x * x, x * x])) == {(1, 0, 0), (1, 1, 1)}


def test_refusals():
    with pytest.raises(ValueError, match="12 polynomials"):
        sign_patterns(lambda x: [x] * 13)
    with pytest.raises(TimeoutError):
        sign_patterns(lambda x: [x], time_limit=0)
