"""Writes ranges and words in the notation: as they were seen, or widened to round guesses."""

import math
import string
from collections.abc import Collection

_CLASSES = {"a-z": string.ascii_lowercase, "A-Z": string.ascii_uppercase, "0-9": string.digits}


def rounded(low: int, high: int) -> tuple[str, str]:
    """The ends that a statement might have."""
    if (low, high) == (0, 1):
        return "0", "1"
    power = max(len(str(max(high, -low, 1) - 1)), 2)
    top = f"1e{power}" if power > 3 else str(10**power)
    return (f"-{top}" if low < 0 else str(min(low, 1))), top


def decimals(tokens: Collection[str], widen: bool) -> str:
    digits = max(len(token.partition(".")[2]) for token in tokens)
    ends = [min(tokens, key=float), max(tokens, key=float)]
    if widen:
        low, high = map(float, ends)
        top = 10 ** len(str(max(math.ceil(max(high, -low)) - 1, 0)).lstrip("0"))
        ends = [str(-top if low < 0 else 0), str(top)]
    parts = (end.partition(".") for end in ends)
    return "..".join(f"{whole}.{part.ljust(digits, '0')}" for whole, _, part in parts)


def letters(words: Collection[str], widen: bool) -> str:
    """Such as `[a-z]`. A few letters, as in a grid or a binary string, stay as they are."""
    text, everything = "", "".join(words)
    seen = set(everything)
    is_prose = len(seen) >= 6
    for name, members in _CLASSES.items():
        own = seen.intersection(members)
        is_sparse = (
            len(own) > 1 and sum(map(everything.count, own)) < 4 * len(own) and name == "a-z"
        )
        is_likely = len(own) >= 5 or is_sparse or (is_prose and len(own) > 1)
        if len(own) == len(members) or (widen and is_likely):
            seen -= own
            text += name
    return f"[{text}{''.join(_escaped(letter) for letter in sorted(seen))}]"


def _escaped(letter: str) -> str:
    return f"\\{letter}" if letter in "\\]-" else letter
