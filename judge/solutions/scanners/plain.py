"""A language of which nothing is known."""

from collections.abc import Iterable

from judge.solutions.finder import Finder, Place


def uses(file: Place, main: Place, finder: Finder) -> Iterable[Place]:
    return ()


def starts(text: str) -> bool:
    return True
