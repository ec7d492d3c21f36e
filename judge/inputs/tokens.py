"""Reads the tokens of an input as values, and checks each against its variable's rule."""

import functools
import operator
import re
from collections.abc import Sequence

from judge.inputs import brackets, numerals
from judge.inputs.arithmetic import Number, Values
from judge.inputs.description import Domain, Letters, Value
from judge.names import clipped, count_text
from judge.text import decode_output

_INTEGER = re.compile(rb"0|-?[1-9][0-9]*")
_DECIMAL = re.compile(rb"(-?(?:0|[1-9][0-9]*))(?:\.([0-9]+))?")
_LEADING_ZERO = re.compile(rb" 0[0-9]")
_ZERO = ord("0")


def shown(token: bytes | str) -> str:
    return clipped(token if isinstance(token, str) else decode_output(token[:200]), 40)


def one(token: bytes, domain: Domain, values: Values) -> Value:
    """Reads one token. Raises ValueError, whose text follows the name, as in `is 7, …`."""
    if domain.choices:
        if (word := decode_output(token)) not in domain.choices:
            kind = "none of the words" if type(domain.choices) is tuple else "not of that form"
            raise ValueError(f"is {shown(token)}, which is {kind}")
        return word
    low, high = domain.ends(values)
    if domain.letters:
        return _word(token, domain.letters, low, high)
    number: int | None
    if token.isdigit() and len(token) < 40 and token[0] != _ZERO and not domain.digits:
        number = int(token)  # Most tokens are so plain.
    else:
        longest = numerals.digits(max(high, -low) if low <= high else 0) + 40
        number = _number(token, domain.digits, longest)
    if number is None or not low <= number <= high:
        if len(token) > numerals.MOST_DIGITS:
            text = f"has {len(token):,} characters, and a number has at most"
            raise ValueError(f"{text} {numerals.MOST_DIGITS:,} digits; describe it as a word")
        ends = f"{_shown_end(low, domain)}..{_shown_end(high, domain)}"
        raise ValueError(f"is {_shown_number(token.decode())}, not in {ends}")
    if domain.excepted and domain.is_excepted(number, values):
        raise ValueError(f"is {shown(token)}, which is excepted")
    return number


def all_integers(tokens: list[bytes]) -> list[int] | None:
    """Reads many plain integers at once. Returns None if any is of another kind, or is long."""
    if not tokens or max(map(len, tokens)) > numerals.SHORT:
        return None
    text = b" " + b" ".join(tokens)
    if text.translate(None, b"0123456789- ") or b"-0" in text or _LEADING_ZERO.search(text):
        return None
    try:
        return list(map(int, tokens))
    except ValueError:
        return None


def all_words(tokens: list[bytes], domain: Domain, values: Values) -> list[str] | None:
    """Reads many words of one rule at once. Returns None if there are none, or any is at fault."""
    if not tokens:
        return None
    found = decode_output(b" ".join(tokens)).split(" ")
    if not domain.letters:
        return found if all(word in domain.choices for word in set(found)) else None
    if domain.letters.brackets:
        return None
    low, high = domain.ends(values)
    fits = low <= min(map(len, found)) and max(map(len, found)) <= high
    parts = found if domain.letters.before or domain.letters.after else ["".join(found)]
    return found if fits and all(map(_pattern(domain.letters).fullmatch, parts)) else None


def out_of_order(column: Sequence[Value], domain: Domain) -> tuple[str, int] | None:
    """Returns how a column breaks `distinct` or `sorted`, and the index at which it does."""
    if domain.distinct and len(set(column)) < len(column):
        seen: set[Value] = set()
        for index, value in enumerate(column):
            if value in seen:
                return f"holds {shown(domain.text(value))} twice, but is to be distinct", index
            seen.add(value)
    is_wrong, order = (operator.lt, "descending") if domain.descending else (operator.gt, "sorted")
    if domain.sorted and any(wrong := list(map(is_wrong, column, column[1:]))):
        index = wrong.index(True) + 1
        before, after = (shown(domain.text(value)) for value in column[index - 1 : index + 1])
        return f"has {after} after {before}, but is to be {order}", index
    return None


def shown_total(number: Number, domain: Domain) -> str:
    """Writes a sum or a count of a variable's values, with its decimal places if it needs them."""
    if number == int(number):
        return _shown_end(int(number), domain._replace(digits=0))
    return _shown_end(domain.scaled(number, number)[1], domain)


def _shown_number(text: str) -> str:
    """Two long numbers may start alike, so one that is cut says how long it is."""
    cut = shown(text)
    return cut if cut == text else f"{cut} ({sum(map(str.isdigit, text)):,} digits)"


def _shown_end(end: int, domain: Domain) -> str:
    if numerals.digits(end) > numerals.MOST_DIGITS:  # It may be a stand-in for a larger one.
        return f"({'minus ' * (end < 0)}a number of {numerals.MOST_DIGITS:,} digits or more)"
    return _shown_number(domain.text(end))


def _number(token: bytes, digits: int, longest: int) -> int | None:
    """Reads a number in the units of a Value. Returns None if it is too long to be in range."""
    if not digits:
        if not _INTEGER.fullmatch(token):
            kind = "a plain integer" if re.fullmatch(rb"[-+]?[0-9]+", token) else "an integer"
            raise ValueError(f"is {shown(token)}, not {kind}")
        return numerals.parse(token) if len(token) <= longest else None
    if not (found := _DECIMAL.fullmatch(token)):
        raise ValueError(f"is {shown(token)}, not a decimal")
    if len(part := found[2] or b"") > digits:
        raise ValueError(f"is {shown(token)}, with more than {count_text(digits, 'digit')}")
    return numerals.parse(found[1] + part.ljust(digits, b"0")) if len(found[1]) <= longest else None


def _word(token: bytes, letters: Letters, low: int, high: int) -> str:
    word = decode_output(token)
    if not low <= len(word) <= high:
        wanted = numerals.shown(low) + ("" if low == high else f" to {numerals.shown(high)}")
        raise ValueError(f"has {count_text(len(word), 'letter')}, not {wanted}")
    if not _pattern(letters).fullmatch(word):
        places = zip(word, letters.by_position(len(word)), strict=True)
        index = next(i for i, (letter, known) in enumerate(places) if letter not in known)
        raise ValueError(f"has {word[index]!r} as its letter {index + 1:,}")
    if letters.brackets and (fault := brackets.fault(word, letters.brackets)):
        raise ValueError(f"is not balanced: {fault}")
    return word


@functools.cache
def _pattern(letters: Letters) -> re.Pattern[str]:
    def classes(parts: Sequence[str]) -> str:
        return "".join(f"[{re.escape(part)}]" for part in parts)

    return re.compile(
        f"{classes(letters.before)}{classes([letters.middle])}*{classes(letters.after)}"
    )
