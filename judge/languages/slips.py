"""Plain sentences for a beginner's slips with `main`, and the search for a mistyped name.

Each language says what is its own through `Quirks`. This module has what they share.
"""

import itertools
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from judge.languages.quirks import Quirks
from judge.text import decode

_DEFINED = r"\b(?:void|int|def|fn|fun|func|function)\s++(\w{4})(?=\s*+\()"
_MOST_NAMES = 2000  # that are compared with a mistyped one
_LONGEST_NAME = 80


class Source(NamedTuple):
    """One of a solution's files."""

    name: str  # in the build
    text: str
    code: str  # the text, masked

    def place(self, offset: int) -> str:
        line = self.text.count("\n", 0, offset) + 1
        return f"{self.name}, line {line}"


def sources(own: Quirks, files: Iterable[tuple[str, bytes]]) -> list[Source]:
    texts = ((name, decode(saved)) for name, saved in files)
    return [Source(name, text, own.masked(text)) for name, text in texts]


def find(pattern: str, files: list[Source]) -> Iterator[tuple[Source, re.Match[str]]]:
    return ((file, found) for file in files for found in re.finditer(pattern, file.code))


def missing_main(form: str, files: list[Source]) -> str:
    """Says that there is no `main` of this form, and names a function that may be meant for it."""
    wanted = "Main" if "Main(" in form else "main"
    sentence = f"The program has no `{wanted}` to start from. It needs {form}."
    for file, found in find(_DEFINED, files):
        if found[1] != wanted and sorted(found[1].lower()) == sorted("main"):
            return f"{sentence} Is `{found[1]}` ({file.place(found.start(1))}) meant to be it?"
    return sentence


def uncalled_main(file: Source, keyword: str, call: str = "main()") -> str:
    """For a script that defines `main` with this keyword, and never names it again. Else ""."""
    found = re.search(rf"\b{keyword}\s++(main)\b", file.code)
    if not found or len(re.findall(r"(?<![\w$])main\b", file.code)) > 1:
        return ""
    place = file.place(found.start(1))
    return f"`main` ({place}) is defined, but never called. Add `{call}` at the end of the file."


def near_name(name: str, known: Iterable[str]) -> str:
    """The other name that this one is most likely a slip for, or "" if none is near."""
    import difflib

    others = (one for one in dict.fromkeys(known) if one != name and len(one) <= _LONGEST_NAME)
    folded = {one.lower(): one for one in itertools.islice(others, _MOST_NAMES)}
    close = difflib.get_close_matches(name[:_LONGEST_NAME].lower(), folded, 1, cutoff=0.75)
    return folded[close[0]] if close else ""
