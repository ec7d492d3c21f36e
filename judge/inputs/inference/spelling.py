"""Spells ranges and sets of letters in the notation, either as they were seen or widened."""

import math
import re
import string
from collections.abc import Collection, Iterable
from decimal import Context, Decimal
from fractions import Fraction

_CLASSES = {"a-z": string.ascii_lowercase, "A-Z": string.ascii_uppercase, "0-9": string.digits}


def round_range(low: int, high: int) -> tuple[str, str]:
    """Widens a range to ends that a statement might have: 0, 1, or a power of ten from 100 up."""
    if (low, high) == (0, 1):
        return "0", "1"
    power = max(len(str(max(high, -low, 1) - 1)), 2)
    top = f"1e{power}" if power > 3 else str(10**power)
    return (f"-{top}" if low < 0 else str(min(low, 1))), top


def rounded_up(high: int) -> str:
    """Rounds up to one figure."""
    unit = 10 ** (len(str(high)) - 1)
    return with_short_numbers(str(-(-high // unit) * unit))


def decimal_range(tokens: Collection[str], widen: bool) -> str:
    """Spells a range such as `0.00..1.00`, with as many decimal places as the longest token."""
    digits = max(len(token.partition(".")[2]) for token in tokens)
    ends = [min(tokens, key=float), max(tokens, key=float)]
    if widen:
        low, high = map(float, ends)
        top = 10 ** len(str(max(math.ceil(max(high, -low)) - 1, 0)).lstrip("0"))
        ends = [str(-top if low < 0 else 0), str(top)]
    parts = (end.partition(".") for end in ends)
    return "..".join(f"{whole}.{part.ljust(digits, '0')}" for whole, _, part in parts)


def with_places(rule: str, places: int) -> str:
    """Pads each decimal in a range with zeros, up to that many decimal places."""
    return re.sub(r"(?<=[0-9]\.)[0-9]+", lambda digits: digits[0].ljust(places, "0"), rule)


def letter_class(words: Collection[str], widen: bool) -> str:
    """Spells the letters of some words, such as `[a-z]` or `[#.]`.

    Widening completes a class such as a-z once the words use two of its letters and look like free
    text: they have many different letters, or their lower-case letters seldom recur. A few letters
    that recur, as in a grid or a binary string, stay as they are.
    """
    classes, text = [], "".join(words)
    seen = set(text)
    is_varied = len(seen) >= 6
    for name, members in _CLASSES.items():
        used = seen.intersection(members)
        seldom_recur = name == "a-z" and sum(map(text.count, used)) < 4 * len(used)
        is_free_text = len(used) >= 5 or (len(used) > 1 and (is_varied or seldom_recur))
        if len(used) == len(members) or (widen and is_free_text):
            seen -= used
            classes.append(name)
    return class_of(classes, seen)


def class_of(classes: Iterable[str], letters: Iterable[str]) -> str:
    return f"[{''.join(classes)}{''.join(map(_escaped, sorted(letters)))}]"


def _escaped(letter: str) -> str:
    return f"\\{letter}" if letter in "\\]-" else letter


def letters_of(classes: Iterable[str]) -> set[str]:
    """`classes` holds names such as `a-z`."""
    return {letter for name in classes for letter in _CLASSES[name]}


def plus(expression: str, amount: int) -> str:
    """Adds to an expression, and folds the amount into a number that ends it."""
    if found := re.fullmatch(r"(-?[0-9]+)|(.*?[^-+*/^(e])([-+][0-9]+)", expression):
        if found[1]:
            return str(int(found[1]) + amount)
        expression, amount = found[2], int(found[3]) + amount
    return f"{expression}{amount:+}" if amount else expression


def with_short_numbers(expression: str) -> str:
    """Writes both `2*10^5` and `200000` as `2e5`."""

    def short(found: re.Match[str]) -> str:
        number = Decimal(found[3] or f"{found[1] or 1}e{found[2]}")
        _, digits, zeros = number.normalize(Context(prec=len(found[0]))).as_tuple()
        if int(zeros) < 4 or len(digits) > 3:
            return f"{number:f}"
        return f"{number.normalize():e}".replace("+", "")

    power = r"(?:(?<!/)([0-9]+(?:\.[0-9]+)?)\*)?10\^([0-9]{1,2})(?![0-9^])"
    return re.sub(rf"(?<![\w.^{{])(?:{power}|([0-9]+)(?![\w.^]))", short, expression)


def decimal(value: Fraction, digits: int) -> str:
    """Spells a value with at least that many decimal places."""
    exact = Decimal(value.numerator) / value.denominator
    return f"{exact:.{max(digits, -int(exact.as_tuple().exponent))}f}"
