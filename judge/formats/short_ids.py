"""Completes the start of a problem's id, even where several rounds each have a problem B."""

import re
from pathlib import Path

from judge.errors import UsageError, warn
from judge.formats import workspace
from judge.text import read_text

_RECEIVED = "problems/.received"  # a line for each problem from `listen`: its round, and its id
_MOST_LISTED = 8


def matches(home: Path, start: str) -> list[str]:
    """The ids that start so. A leading "problem-", as Kattis and USACO have, may be left out."""
    return [name for name in workspace.ids(home) if start and _fits(name, re.escape(start))]


def matches_by_word(home: Path, start: str) -> list[str]:
    """The ids that start with this word, or with it and a digit: c1-trees for `c`, not coins."""
    pattern = rf"{re.escape(start)}((?<!\d)\d)?\b"
    return [name for name in matches(home, start) if _fits(name, pattern)]


def complete(home: Path, start: str, *, pick: bool, near: str | None = None) -> str | None:
    """The one id that starts so, or None if none does. Raises UsageError if several do.

    With `pick`, the likeliest of several is taken, and named. `near` is the problem in whose
    folder the user is working.
    """
    found = matches(home, start)
    if len(found) <= 1:
        return found[0] if found else None
    best, reason = ([near], "whose folder this is") if near in found else _best(home, start, found)
    if pick and len(best) == 1:
        warn(f"{start} is taken as {best[0]}, {reason}")
        return best[0]
    names = sorted(found, key=lambda name: name not in best)
    lines = [
        *names[:_MOST_LISTED],
        *([f"and {len(names) - _MOST_LISTED} more"] if names[_MOST_LISTED:] else []),
    ]
    raise UsageError("\n  ".join([f"{start} starts several ids; type more of one:", *lines]))


def note_received(home: Path, round_id: str, problem: str) -> None:
    """Records in which round `judge listen` received a problem."""
    with (home / _RECEIVED).open("a", encoding="utf-8") as file:
        file.write(f"{round_id} {problem}\n")


def _best(home: Path, start: str, found: list[str]) -> tuple[list[str], str]:
    """Narrows the matches to the likeliest ones, and gives the reason for the choice.

    An id whose first word is what was typed comes first: `c` means c-trees or c1-trees rather than
    coins. Among those, the problems of the round that was received last are taken.
    """
    found = matches_by_word(home, start) or found
    if len(found) == 1:
        return found, "the closest match"
    received = [(round_id, name) for round_id, name in _received(home) if name in found]
    last = {name for round_id, name in received if round_id == received[-1][0]}
    return [name for name in found if name in last] or found, "received last"


def _fits(name: str, pattern: str) -> bool:
    return bool(re.match(f"(problem-)?{pattern}", name, re.IGNORECASE))


def _received(home: Path) -> list[tuple[str, str]]:
    try:
        lines = read_text(home / _RECEIVED).splitlines()
    except FileNotFoundError:
        return []
    return [(words[0], words[1]) for words in map(str.split, lines) if len(words) == 2]
