"""Compares numbers within an absolute or a relative tolerance."""

import math
import re
from itertools import compress
from operator import le, ne, sub

from judge.model import Comparison

_NUMBER = re.compile(rb"[+-]?(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?")
_INTEGER = re.compile(rb"[+-]?\d+")


def both_integers(got: bytes, expected: bytes) -> bool:
    return bool(_INTEGER.fullmatch(got) and _INTEGER.fullmatch(expected))


def error(got: bytes, expected: bytes) -> float | None:
    """Returns the distance between two tokens, or None unless both are finite numbers."""
    if not (_NUMBER.fullmatch(got) and _NUMBER.fullmatch(expected)):
        return None
    distance = abs(float(got) - float(expected))
    return distance if math.isfinite(distance) else None


def gap(got: bytes, expected: bytes) -> float | None:
    """As `error`, for advice. There `5.` is the end of a sentence, and no matter of tolerance."""
    return None if got.endswith(b".") or expected.endswith(b".") else error(got, expected)


def is_close(got: bytes, expected: bytes, how: Comparison) -> bool:
    """Whether a number is within either tolerance. The relative one scales with the answer."""
    if how.exact_integers and both_integers(got, expected):
        return False
    if (distance := error(got, expected)) is None:
        return _are_close_beyond_floats(got, expected, how)
    # Binary floats make 0.51 - 0.50 a hair more than 0.01. A few units of the last place mend that.
    size = abs(float(expected))
    bound = max(how.absolute or 0, (how.relative or 0) * size)
    return distance <= bound + (2 * math.ulp(size + bound) if bound else 0)


def _are_close_beyond_floats(got: bytes, expected: bytes, how: Comparison) -> bool:
    """Compares numbers above 1e308 as Decimals, which read any number of digits in linear time."""
    if not (_NUMBER.fullmatch(got) and _NUMBER.fullmatch(expected)):
        return False
    import decimal  # few runs need it, and it would add to every start-up

    context = decimal.Context(prec=40, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN)
    try:
        with decimal.localcontext(context):
            ours, theirs, absolute, relative = map(
                decimal.Decimal,
                (got.decode(), expected.decode(), str(how.absolute or 0), str(how.relative or 0)),
            )
            return abs(ours - theirs) <= max(absolute, relative * abs(theirs))
    except decimal.DecimalException:  # an exponent of some twenty digits
        return False


def all_close(got: list[bytes], expected: list[bytes], how: Comparison) -> bool:
    """Checks a whole batch of plain decimals at once, which is much faster than `is_close`.

    True is certain. False may be wrong, so the caller then checks pair by pair.
    """
    differs = list(map(ne, got, expected))
    if not all(differs):
        got, expected = list(compress(got, differs)), list(compress(expected, differs))
    texts = b"".join(got), b"".join(expected)
    if any(text.translate(None, b"0123456789+-.eE") for text in texts):
        return False
    if how.exact_integers and all(text.count(b".") != len(got) for text in texts):
        return False
    try:
        wanted = list(map(float, expected))
        distances = list(map(abs, map(sub, map(float, got), wanted)))
    except ValueError:
        return False
    if not math.isfinite(sum(distances)):
        return False
    absolute, relative = how.absolute or 0.0, how.relative or 0.0
    if max(distances, default=0) <= absolute:
        return True
    return all(map(le, distances, [max(absolute, relative * abs(value)) for value in wanted]))
