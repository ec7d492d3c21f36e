"""Haskell: import."""

import re
from collections.abc import Iterator

from judge.solutions.finder import Finder, Place
from judge.solutions.scanners.masking import masked

_IMPORT = r"\bimport\s+(?:qualified\s+)?([A-Z][\w.']*)"


def uses(file: Place, main: Place, finder: Finder) -> Iterator[Place]:
    roots = (*finder.folders_above(main), *finder.libraries)
    if not finder.mentions_a_neighbour(file, roots):
        return
    for name in re.findall(_IMPORT, masked(finder.text(file), "haskell")):
        if found := finder.search(roots, name.replace(".", "/") + ".hs", (".hs",)):
            yield found


def starts(text: str) -> bool:
    return bool(re.search(r"(?m)^main\b", masked(text, "haskell")))
