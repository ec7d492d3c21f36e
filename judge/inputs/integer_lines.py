"""Checks or reads many integers from the text of their lines, without splitting it into tokens.

Like `tables`, it is a fast path for `validate`, and never reports an error. It takes only tidy
text, with one space between two numbers. Whatever it turns down is read again in the usual way.

Most numbers of a large input need only lie in a range, and no later rule asks what they are. Those
are never converted: a regular expression that matches just the integers of that range checks them.
"""

from __future__ import annotations

import functools
import itertools
import json
import re
from collections.abc import Mapping, Sequence

from judge.inputs import lookups, numerals
from judge.inputs.arithmetic import Values
from judge.inputs.description import INDEX, Domain, Field

MANY = 200  # Fewer values are read as quickly one by one.
_FOR_A_NEW_PATTERN = 10_000  # values; to compile a pattern takes as long as to read so many
_PIECE = 8192  # bytes
_LARGEST_END = 10**40
_AS_NINES = bytes.maketrans(b"012345678", b"999999999")
_AS_COMMAS = bytes.maketrans(b" \n", b",,")


def read(rows: Sequence[bytes], width: int) -> list[int] | None:
    """Returns the numbers of all the rows in turn, if each row is `width` plain integers."""
    text = b"\n".join(rows)
    if not _has_layout(text, len(rows), width) or b"-0" in text:
        return None
    if b"9" * numerals.SHORT in text.translate(_AS_NINES):
        return None
    try:  # JSON spells an integer just as an input must, but for -0.
        numbers: list[int] = json.loads(b"[%s]" % text.translate(_AS_COMMAS))
    except ValueError:
        return None
    return numbers or None


def _has_layout(text: bytes, height: int, width: int) -> bool:
    """Whether the text has, apart from digits and minus signs, just the gaps of such a table."""
    gaps = text.translate(None, b"0123456789-") + b"\n"
    return len(gaps) == height * width and gaps == (b" " * (width - 1) + b"\n") * height


def are_in_range(
    fields: Sequence[Field], rows: Sequence[bytes], domains: Mapping[str, Domain], values: Values
) -> bool:
    """Whether each row holds these fields, all of which have no other rule than a fixed range.

    The fields may be single values, or one array.
    """
    own = {INDEX, *(field.name for field in fields)}
    if not fields or not all(_has_only_a_range(field, domains, own) for field in fields):
        return False
    try:
        ranges = [domains[field.name].ends(values) for field in fields]
        width = int(fields[0].length.value(values)) if fields[0].length else len(fields)
    except (ArithmeticError, lookups.Missing):
        return False
    may_be_new = any(domains[field.name].end_names for field in fields)
    if len(rows) * width < (_FOR_A_NEW_PATTERN if may_be_new else MANY):
        return False
    if not all(-_LARGEST_END <= low <= high <= _LARGEST_END for low, high in ranges):
        return False
    patterns = list(itertools.starmap(pattern, ranges))
    if not any(field.length for field in fields):
        return _all_match(" ".join(patterns), b"\n".join(rows), "\n")
    if len(fields) > 1 or {row.count(b" ") for row in rows} != {width - 1}:
        return False
    return _all_match(patterns[0], b" ".join(rows), " ")


def _has_only_a_range(field: Field, domains: Mapping[str, Domain], own: set[str]) -> bool:
    """Whether it is an integer whose range and count do not depend on the names in `own`."""
    if not field.name or field.unwritten or field.is_needed:
        return False
    domain = domains[field.name]
    if not domain.is_integer or domain.is_joint or domain.excepted or domain.conditions:
        return False
    return not own & (domain.end_names | (field.length.names if field.length else set()))


def _all_match(wanted: str, text: bytes, gap: str) -> bool:
    """Whether each part of the text matches, from one gap to the next.

    It goes piece by piece, since a match takes memory for each part, and it passes over a piece
    that is the same as the one before.
    """
    parts, start, before = re.compile(f"{wanted}(?:{gap}{wanted})*".encode()), 0, None
    while start <= len(text):
        if (end := text.find(gap.encode(), start + _PIECE)) < 0:
            end = len(text)
        if (piece := text[start:end]) != before and not parts.fullmatch(piece):
            return False
        start, before = end + 1, piece
    return True


@functools.lru_cache(maxsize=64)
def pattern(low: int, high: int) -> str:
    """Returns a regular expression for the integers from `low` to `high`, in their plain form.

    A number matches it in only one way, so a long match that fails does so in linear time.
    """
    options = _positive(max(low, 1), high)
    if negative := _positive(max(-high, 1), -low):
        options.append("-" + _either(negative))
    return _either(options + ["0"] * (low <= 0 <= high))


def _positive(low: int, high: int) -> list[str]:
    """Returns alternatives for a range of positive numbers, with those for the longest first."""
    if low > high:
        return []
    first, last = str(low), str(high)
    if len(first) == len(last):
        return [_of_one_length(first, last)]
    options = [_of_one_length("1".ljust(len(last), "0"), last)]
    if len(last) > len(first) + 1:
        options.append(f"[1-9][0-9]{{{len(first)},{len(last) - 2}}}")
    return [*options, _of_one_length(first, "9" * len(first))]


def _of_one_length(first: str, last: str) -> str:
    """Matches the strings of digits from `first` to `last`, which are equally long.

    After a leading digit that lies between theirs, any digits may follow. After the leading digit
    of either end, the rest of that end bounds what follows.
    """
    if first == last:
        return first
    if first[0] == last[0]:
        return first[0] + _of_one_length(first[1:], last[1:])
    lowest, highest, rest, options = int(first[0]), int(last[0]), len(first) - 1, []
    if first[1:] != "0" * rest:
        options.append(first[0] + _of_one_length(first[1:], "9" * rest))
        lowest += 1
    if last[1:] != "9" * rest:
        options.append(last[0] + _of_one_length("0" * rest, last[1:]))
        highest -= 1
    if lowest <= highest:
        options.append(f"[{lowest}-{highest}]" + f"[0-9]{{{rest}}}" * (rest > 0))
    return _either(options)


def _either(options: list[str]) -> str:
    return f"(?:{'|'.join(options)})"
