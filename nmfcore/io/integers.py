"""Lines of whole numbers, parsed faster than zlib can unpack them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._engine.kernels import compiled

Integers = NDArray[np.int32]
_ZERO, _NINE, _POINT, _PLUS, _MINUS, _SPACE, _TAB, _NEWLINE = b"09.+- \t\n"


def parse_integers(text: str, separator: str = " ") -> tuple[Integers, Integers] | None:
    """All the numbers, and where among them each line that has any starts, with their count at the end.

    None if the text holds anything but blanks, `separator` and numbers such as 7, -7 or 7.0 up to 10^9.
    """
    data = np.frombuffer(f"{text}\n".encode(), np.uint8)
    numbers, starts = np.empty((2, len(data) // 2 + 2), np.int32)
    n_lines = _scan(data, ord(separator), numbers, starts)
    return None if n_lines < 0 else (numbers[: starts[n_lines]], starts[: n_lines + 1])


@compiled()
def _scan(data: Any, separator: int, numbers: Integers, starts: Integers) -> int:
    """Returns the number of lines, or -1. The data must end in a newline."""
    n = n_lines = value = starts[0] = 0
    sign, in_number, past_point = 0, False, False
    for byte in data:
        if _ZERO <= byte <= _NINE:
            if not past_point:
                value = 10 * value + byte - _ZERO
            if value > 10**9 or (past_point and byte != _ZERO):
                return -1
            in_number = True
        elif byte == _SPACE or byte == _NEWLINE or byte == separator or byte == _TAB:  # noqa: SIM109
            if in_number:
                numbers[n] = -value if sign == _MINUS else value
                n += 1
            elif sign:
                return -1
            value, sign, in_number, past_point = 0, 0, False, False
            if byte == _NEWLINE and n > starts[n_lines]:
                n_lines += 1
                starts[n_lines] = n
        elif byte == _POINT and in_number and not past_point:
            past_point = True
        elif (byte == _MINUS or byte == _PLUS) and not (in_number or sign):  # noqa: SIM109
            sign = byte
        else:
            return -1
    return n_lines
