"""Haskell: import."""

import re
from collections.abc import Iterator

from judge.languages import lexer, syntax
from judge.solutions.finder import Finder, Place

_IMPORT = r"\bimport\s+(?:qualified\s+)?([A-Z][\w.']*)"


def uses(file: Place, main: Place, finder: Finder) -> Iterator[Place]:
    roots = (*finder.folders_above(main), *finder.libraries)
    for name in re.findall(_IMPORT, lexer.masked(finder.text(file), syntax.HASKELL)):
        if found := finder.search(roots, name.replace(".", "/") + ".hs", (".hs",)):
            yield found


def starts(text: str) -> bool:
    return bool(re.search(r"(?m)^main\b", lexer.masked(text, syntax.HASKELL)))
