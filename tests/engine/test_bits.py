from hypothesis import example, given
from hypothesis import strategies as st
from numba import njit

from nmfcore._engine.bits import lowest_bit, random_bits


@njit
def compiled_lowest_bit(bits):
    return lowest_bit(bits)


@given(st.integers(-(2**63), 2**63 - 1))
@example(0)
def test_the_lowest_bit_is_where_the_binary_digits_show_it(bits):
    assert compiled_lowest_bit(bits) == (f"{bits % 2**64:064b}"[::-1] + "1").index("1")


def test_the_lowest_bit_in_every_place():
    assert [compiled_lowest_bit(-(1 << place)) for place in range(64)] == list(range(64))


def test_random_bits_are_the_sequence_of_splitmix64_from_seed_0():
    assert [random_bits(i) for i in (1, 2, 3)] == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]
