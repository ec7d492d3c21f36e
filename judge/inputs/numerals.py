"""Converts integers to text and back, however many digits they have.

Python refuses to convert a long integer, under a limit that belongs to the whole interpreter. The
judge may be a guest in another program, so it leaves that limit alone. A long number is split in
halves until each part is short enough for any setting.
"""

import functools
from collections.abc import Sequence

MOST_DIGITS = 100_000  # No value is beyond ten to this power.
SHORT = 600  # So many digits are safe, since Python's limit is never below 640.
_SHORT_BITS = 1990
_PIECE = 4096  # So many numbers are written at a time.
_SHOWN = 40  # The most digits that a message shows.


@functools.lru_cache(maxsize=64)
def power_of_ten(exponent: int) -> int:
    return int(10**exponent)


def digits(number: int) -> int:
    """Estimates the number of digits. The estimate is exact, or one too high."""
    return number.bit_length() * 30103 // 100_000 + 1


def parse(token: bytes) -> int:
    """Reads digits, perhaps after a minus sign. The caller must bound how many there are."""
    if len(token) <= SHORT:
        return int(token)
    if token.startswith(b"-"):
        return -parse(token[1:])
    half = _half(len(token))
    return parse(token[:-half]) * power_of_ten(half) + parse(token[-half:])


def text(number: int) -> str:
    if number.bit_length() <= _SHORT_BITS:
        return str(number)
    if number < 0:
        return "-" + text(-number)
    half = _half(digits(number) - 1)
    upper, lower = divmod(number, power_of_ten(half))
    return text(upper) + text(lower).zfill(half)


def texts(numbers: Sequence[int]) -> list[str]:
    try:
        return list(map(str, numbers))
    except ValueError:  # One is too long for Python.
        return list(map(text, numbers))


def table(numbers: Sequence[int], width: int) -> str:
    """Writes `width` numbers on each line, with no line feed after the last.

    One format for a whole piece is three times as fast as a string for each number.
    """
    if width > _PIECE:
        rows = (numbers[start : start + width] for start in range(0, len(numbers), width))
        return "\n".join(map(_long_row, rows))
    step = _PIECE // width * width
    pieces = (numbers[start : start + step] for start in range(0, len(numbers), step))
    return "\n".join(_piece(piece, width) for piece in pieces)


def _long_row(numbers: Sequence[int]) -> str:
    pieces = (numbers[start : start + _PIECE] for start in range(0, len(numbers), _PIECE))
    return " ".join(_piece(piece, len(piece)) for piece in pieces)


def _piece(numbers: Sequence[int], width: int) -> str:
    def laid_out(cell: str) -> str:
        return ((f"{cell} " * (width - 1) + f"{cell}\n") * (len(numbers) // width))[:-1]

    if numbers[0] == numbers[-1] and numbers.count(numbers[0]) == len(numbers):
        return laid_out(text(numbers[0]))
    try:
        return laid_out("%d") % tuple(numbers)
    except ValueError:  # One is too long for Python.
        return laid_out("%s") % tuple(texts(numbers))


def shown(number: int, separator: str = ",") -> str:
    """Writes a number for a message. A long number is cut, and its length is given."""
    if digits(number) <= _SHOWN:
        return format(number, separator)
    whole = text(number)
    return f"{whole[: _SHOWN // 2]}… ({len(whole.lstrip('-')):,} digits)"


def _half(length: int) -> int:
    """Splits at a power of two below `length`, so that few powers of ten are ever needed."""
    return 1 << ((length - 1).bit_length() - 1)
