"""Tells from its title whether a gradebook's column is meant for other work than a set."""

import re
from collections.abc import Sequence

from judge.text import fold

_KINDS = {
    "homework": "hw homework",
    "lab": "lab",
    "project": "project",
    "quiz": "quiz",
    "exam": "exam midterm",
    "attendance": "attendance",
}


def names_other_work(title: str, ours: Sequence[str], others: Sequence[str]) -> bool:
    """`ours` are the set's id and title, and `others` the names of the workspace's other work.

    A title that only differs proves nothing: `Week 3` may well be the set `loops`. It is plainly
    another's if it is one of `others`, if both have numbers and share none (`Week 4` for `hw3`),
    or if both name a kind of work and share none (`Quiz 3` for `hw3`).
    """
    if fold(title) in map(fold, others) or fold(title) == "rollcallattendance":  # Canvas's own
        return True
    pairs = ((find(title), find(" ".join(ours))) for find in (_numbers, _kinds))
    return any(theirs and own and not theirs & own for theirs, own in pairs)


def _numbers(title: str) -> set[str]:
    """The numbers that follow a word, so not the 3 of 3sum."""
    return set(re.findall(r"(?<=[^\W\d])[\W_]*0*(\d+)", title))


def _kinds(title: str) -> set[str]:
    words = set(re.findall(r"[a-z]+", title.casefold()))
    return {kind for kind, names in _KINDS.items() if words.intersection(names.split())}
