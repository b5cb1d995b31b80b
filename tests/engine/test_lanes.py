"""Each intrinsic against NumPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba import njit
from numba.core.errors import TypingError

from nmfcore._engine import gather, lanes
from nmfcore._engine.lanes import LANES, load, store


@njit
def every_operation(X, row, column, number, out):
    a, b = load(X, row, column), load(X, 0, 0)
    lanes.prefetch(X, row, column)
    results = (a + b, a - b, a * b, a * number, number - a, lanes.fill(number), lanes.cumulative(a))
    for i, result in enumerate((*results, lanes.larger(a, b), lanes.larger(number, a))):
        store(out, i, LANES, result)
    return lanes.total(a), lanes.last_lane(a), lanes.count_up_to(a, number)


@given(st.integers(0, 10**6), st.integers(0, 4), st.integers(0, 2 * LANES), st.integers(-9, 9))
def test_the_operations_equal_numpys(seed, row, column, number):
    X = lanes.padded(np.random.default_rng(seed).integers(-9, 10, (5, 3 * LANES)))  # whole, so sums are exact
    a, b, out = X[row, column : column + LANES], X[0, :LANES], lanes.zeros(9, 3 * LANES)
    assert every_operation(X, row, column, number, out) == (a.sum(), a[-1], np.sum(a <= number))
    expected = [a + b, a - b, a * b, a * number, number - a, 0 * a + number, a.cumsum()]
    expected += [np.maximum(a, b), np.maximum(a, number)]
    np.testing.assert_array_equal(out, np.pad(expected, [(0, 0), (LANES, LANES)]))


@given(st.integers(1, 9), st.integers(1, 70))
def test_padded_rows_are_whole_vectors_on_cache_lines(m, n):
    matrix = np.arange(1, m * n + 1).reshape(m, n)
    padded = lanes.padded(matrix)
    assert padded.ctypes.data % 64 == padded.strides[0] % 64 == 0
    np.testing.assert_array_equal(padded, np.pad(matrix, [(0, 0), (0, -n % LANES)]))


@pytest.mark.parametrize("X", [np.zeros((2, 32)), np.zeros((2, 32), np.float32, order="F")])
def test_another_type_or_layout_does_not_compile(X):
    with pytest.raises(TypingError):
        njit(lambda X: lanes.total(load(X, 0, 0)))(X)


@pytest.mark.parametrize("j", range(6))
def test_four_at_a_time_never_reads_past_a_document(j):
    words, counts = np.arange(10, 20, dtype=np.int32), np.arange(1, 11, dtype=np.float32)
    assert list(gather.four_words(words, j, 5)) == [*words[j:6], 15, 15, 15][:4]
    assert list(gather.four_counts(counts, j, 6)) == [*counts[j:6], 0, 0, 0][:4]
