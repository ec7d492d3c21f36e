"""Recognises a wrong integer that an overflow would explain.

Arithmetic that wraps round is still right modulo 2^32 or 2^64, so the output and the answer then
differ by a multiple of that. Two unrelated numbers do so once in four billion times. But wrong
answers are not random, so the pairs that a plainer mistake gives as well are left out.
"""

import re
from typing import NamedTuple

from judge.languages import quirks
from judge.languages.table import Language

_INTEGER = re.compile(rb"0|-?[1-9][0-9]{0,3999}")  # Python refuses to read many more digits
_WIDEST = 128  # bits of any machine integer
_SHARED_DIGITS = 16  # 10^32 is a multiple of 2^32, so a long common end proves nothing


class Overflow(NamedTuple):
    bits: int  # the two numbers differ by a multiple of 2 to this power
    needs_more_than_64: bool
    answer_is_suspect: bool  # only the answer fits in that many bits, so it may be the wrapped one

    @property
    def remark(self) -> str:
        return f" (off by a multiple of 2^{self.bits}, which suggests an overflow)"

    def advice(self, language: Language) -> str:
        if self.answer_is_suspect:
            return (
                f"The answer fits in {self.bits} bits and the output does not. "
                "So the overflow may also be in the program that wrote the answer."
            )
        to_64, beyond = quirks.of(language).overflow_advice
        return beyond if self.needs_more_than_64 else to_64


def between(got: bytes, expected: bytes) -> Overflow | None:
    """Returns the overflow that would turn one of two different tokens into the other, if any."""
    if not (_INTEGER.fullmatch(got) and _INTEGER.fullmatch(expected)):
        return None
    ours, theirs = int(got), int(expected)
    distance = ours - theirs
    if distance % 2**32 or distance % 10**_SHARED_DIGITS == 0:
        return None
    if not (_fits(ours, _WIDEST + 1) or _fits(theirs, _WIDEST + 1)):
        return None
    # A default of 0, 1 or -1 in place of 2^40 - 1, or 2^41 in place of 2^40, is no sign of one.
    if (ours + 1) % 2**32 <= 2:
        return None
    bits = 32 if distance % 2**64 else 64
    # A small negative number that is printed as unsigned is the output's own fault.
    is_unsigned = 0 <= ours < 2**bits and -(2 ** (bits // 2)) < theirs < 0
    return Overflow(
        bits,
        needs_more_than_64=bits == 64 or not _fits(theirs, 64),
        answer_is_suspect=_fits(theirs, bits) and not _fits(ours, bits) and not is_unsigned,
    )


def _fits(number: int, bits: int) -> bool:
    """Whether a signed integer of this width can hold the number."""
    return -(1 << bits - 1) <= number < 1 << bits - 1
