"""Numbers as people type them, in a flag or in a file. A ValueError says what to type instead."""

import math
import re

from judge.names import clipped

# For a JSON Schema: the usual spellings of a number that YAML takes for text.
NUMBER_PATTERN = r"^[0-9.,]+([eE][+-]?[0-9]+)?$|^10\^-?[0-9]+$"

_LONGEST = 400  # characters: enough for any float, and far below Python's limit on digits
_LARGEST_INTEGER = 1 << 128  # any seed fits, and its powers still fit in a float
_POWER = r"(?:([\d.,]+) *[*x×·] *)?10 *(?:\^|\*\*) *[({]?([+-]?\d+)[)}]?"  # noqa: RUF001
_SPACED_THOUSANDS = r"\d{1,3}(?:[ '\u00a0\u202f]\d{3})+"
_EITHER_COMMA = r"[+-]?[1-9]\d{0,2},\d{3}"  # it may mark the thousands, or the decimals
_COMMA_THOUSANDS = r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?"


def quoted(text: str) -> str:
    """Quotes a text for a message, cut short so that a thousand digits cannot flood it."""
    return repr(clipped(text, 40))


def number(text: str) -> float:
    """Reads a finite number: 7.5 or 7,5; 1e-6 or 10^-6; 1,000,000 or 1 000 000."""
    if "," in (text := text.strip()) and re.fullmatch(_EITHER_COMMA, text):
        raise _two_readings(text)
    try:
        value = float(_plain(text))
    except ValueError:
        value = math.nan
    if math.isnan(value):
        raise ValueError(f"{quoted(text)} is not a number")
    if math.isinf(value):
        raise ValueError(f"{quoted(text)} is too large")
    return value


def integer(text: str) -> int:
    """Reads a whole number exactly, as a statement writes it: 200,000, 2e5, 2*10^5 or 200k."""
    if len(text) > _LONGEST:
        raise ValueError(f"{quoted(text)} is too large")
    if text.isdecimal() and int(text) <= _LARGEST_INTEGER:  # no pattern need be compiled
        return int(text)
    if re.match(rf"{_EITHER_COMMA} *[^\d,. ]", text := text.strip()):  # as in 1,500k
        raise _two_readings(text)
    plain = re.sub(r"(?<=\d)[kK]$", "e3", _plain(text))
    # With a dot, 1.000 is a thousand in some countries, so only a power may follow a fraction.
    found = re.fullmatch(r"([+-]?\d+)(?:(?:\.(\d+))?[eE]\+?(\d\d?))?", plain.replace("_", ""))
    if found:
        fraction, exponent = found[2] or "", int(found[3] or 0)
        value, rest = divmod(int(found[1] + fraction) * 10**exponent, 10 ** len(fraction))
        if abs(value) > _LARGEST_INTEGER:
            raise ValueError(f"{quoted(text)} is too large")
        if not rest:
            return int(value)
    raise ValueError(f"{quoted(text)} is not a whole number")


def _two_readings(text: str) -> ValueError:
    whole, decimal = text.replace(",", ""), text.replace(",", ".")
    return ValueError(f"{text} can be read in two ways; write {whole} or {decimal}")


def _plain(text: str) -> str:
    """Rewrites a number for float(). A comma marks thousands if it can, and else the decimals."""
    if text.isdecimal():  # the usual case, for which no pattern need be compiled
        return text
    if power := re.fullmatch(_POWER, text):
        text = f"{power[1] or 1}e{power[2]}"
    if re.fullmatch(f"{_SPACED_THOUSANDS}|{_COMMA_THOUSANDS}", text):
        return re.sub(r"[^\d.]", "", text)
    return text.replace(",", ".")
