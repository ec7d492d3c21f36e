"""PHP: require and include."""

import re
from collections.abc import Iterator

from judge.solutions.finder import Finder, Place
from judge.solutions.scanners.masking import masked
from judge.solutions.scanners.plain import starts

__all__ = ["starts", "uses"]

_INCLUDE = (
    r"(?i)\b(?:require|include)(?:_once)?[\s(]*+(?:(?:__DIR__|dirname\(__FILE__\))\s*\.\s*)?"
    r"""['"]/?([^'"\n]+)['"]"""
)


def uses(file: Place, main: Place, finder: Finder) -> Iterator[Place]:
    text = finder.text(file)
    if "require" not in text.lower() and "include" not in text.lower():
        return
    for name in re.findall(_INCLUDE, masked(text, "php", strings=False)):
        if found := finder.file(file.folder, name, (".php", ".inc")):
            yield found
