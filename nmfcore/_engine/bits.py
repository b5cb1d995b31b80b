"""Operations on the bits of a 64-bit integer, for use in kernels."""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from .kernels import compiled


@compiled()
def random_bits(counter: int) -> Any:
    """64 random bits for each value of a counter (SplitMix64), far cheaper than a call to a generator."""
    z = np.uint64(counter) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The place of the lowest bit that is set, or 64 if none is."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        zero_is_undefined = context.get_constant(types.boolean, False)
        return builder.cttz(args[0], zero_is_undefined)

    return types.int64(types.int64), generate
