"""What a source uses, and whether it can start a program: a module for each kind of language.

A scanner reads text and runs nothing. It may name a file too many, which a build then ignores.

A source may be anyone's, so a scanner's time and memory must be linear in it. Its patterns run on
what `lexer.masked` leaves, and none may read far from many starting places. What it needs for
every name in a source, it works out through `Finder.once`.
"""

import importlib
from collections.abc import Iterable
from typing import Protocol, cast

from judge.languages.table import Language
from judge.solutions.finder import Finder, Place


class Scanner(Protocol):
    def uses(self, file: Place, main: Place, finder: Finder) -> Iterable[Place]:
        """The sources that `file` names, in a program that starts from `main`."""

    def starts(self, text: str) -> bool:
        """Whether a program can start from this source."""


def of(language: Language) -> Scanner:
    return cast(Scanner, importlib.import_module(f"{__name__}.{language.scanner or 'plain'}"))


def follow(files: list[Place], main: Place, language: Language, finder: Finder) -> None:
    """Take these files into the solution, and all that they use."""
    scanner, waiting = of(language), files[::-1]
    while waiting:
        if finder.take(file := waiting.pop()):
            waiting += scanner.uses(file, main, finder)
