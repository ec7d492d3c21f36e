"""How names and figures are shown to people, and the order in which people expect them."""

import re
from collections.abc import Iterable, Sequence
from typing import AnyStr

_UNSAFE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff\ud800-\udfff]"
_DIGITS = re.compile(r"([0-9]+)")


def safe(text: str) -> str:
    """Escapes control characters, so that a terminal cannot obey them. Tabs and newlines stay."""
    return text if text.isprintable() else re.sub(_UNSAFE, lambda c: ascii(c[0])[1:-1], text)


def natural(name: str) -> tuple[str, str]:
    """A sort key that puts 2 before 10.

    Each number is written after its length, so that the key is one text, which is quick to compare.
    The NUL before it puts a number before any other character.
    """
    parts = _DIGITS.split(name.casefold())
    for index in range(1, len(parts), 2):
        digits = parts[index].lstrip("0")
        parts[index] = f"\0{len(digits):09}{digits}"
    return "".join(parts), name


def common_prefix(texts: Sequence[AnyStr]) -> AnyStr:
    """Returns the longest prefix that all the texts share. There must be at least one text."""
    first, last = min(texts), max(texts)  # every other text sorts between these two
    differences = (n for n, (a, b) in enumerate(zip(first, last, strict=False)) if a != b)
    return first[: next(differences, len(first))]


def is_litter(name: str) -> bool:
    """Whether an editor, an archiver or a file manager left this file or folder."""
    return (
        name.startswith(".")
        or name.endswith("~")
        or name.lower() in ("__macosx", "__pycache__", "thumbs.db", "desktop.ini")
    )


def hint(word: str, known: Iterable[str]) -> str:
    """The advice that follows an unknown word: the nearest known word, or else all of them."""
    from difflib import get_close_matches

    known = list(known)
    if close := get_close_matches(word.lower(), known, 1) or get_close_matches(word.upper(), known):
        return f"did you mean {close[0]}?"
    return f"choose from {', '.join(known)}" if known else "there are none"


def size_text(size: float) -> str:
    for unit, scale in (("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10)):
        if size >= scale:
            return f"{size / scale:.1f}".removesuffix(".0") + f" {unit}"
    return f"{size:.0f} B"


def mark_text(mark: float) -> str:
    """Rounds a mark to two decimals. Every sheet, table and page rounds here, so they agree."""
    return f"{mark:z.2f}"


def score_text(score: float | None) -> str:
    """A score rounded as a mark is, with no zeros at its end: 8.33, 7.5 or 10."""
    return "" if score is None else mark_text(score).rstrip("0").removesuffix(".")


def count_text(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}…"
