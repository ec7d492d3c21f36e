"""Spells ranges and sets of letters in the notation, either as they were seen or widened."""

import math
import string
from collections.abc import Collection

_CLASSES = {"a-z": string.ascii_lowercase, "A-Z": string.ascii_uppercase, "0-9": string.digits}


def round_range(low: int, high: int) -> tuple[str, str]:
    """Widens a range to ends that a statement might have: 0, 1, or a power of ten from 100 up."""
    if (low, high) == (0, 1):
        return "0", "1"
    power = max(len(str(max(high, -low, 1) - 1)), 2)
    top = f"1e{power}" if power > 3 else str(10**power)
    return (f"-{top}" if low < 0 else str(min(low, 1))), top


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


def letter_class(words: Collection[str], widen: bool) -> str:
    """Spells the letters of some words, such as `[a-z]` or `[#.]`.

    Widening completes a class such as a-z once the words use two of its letters and look like free
    text: they have many different letters, or their lower-case letters seldom recur. A few letters
    that recur, as in a grid or a binary string, stay as they are.
    """
    classes, text = "", "".join(words)
    seen = set(text)
    is_varied = len(seen) >= 6
    for name, members in _CLASSES.items():
        used = seen.intersection(members)
        seldom_recur = name == "a-z" and sum(map(text.count, used)) < 4 * len(used)
        is_free_text = len(used) >= 5 or (len(used) > 1 and (is_varied or seldom_recur))
        if len(used) == len(members) or (widen and is_free_text):
            seen -= used
            classes += name
    return f"[{classes}{''.join(map(_escaped, sorted(seen)))}]"


def _escaped(letter: str) -> str:
    return f"\\{letter}" if letter in "\\]-" else letter
