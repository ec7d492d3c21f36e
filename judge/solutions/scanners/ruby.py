"""Ruby: require_relative."""

import re
from collections.abc import Iterator

from judge.solutions.finder import Finder, Place
from judge.solutions.scanners.masking import masked
from judge.solutions.scanners.plain import starts

__all__ = ["starts", "uses"]

_REQUIRE = r"""\brequire_relative[\s(]*+['"]([^'"\n]+)['"]"""


def uses(file: Place, main: Place, finder: Finder) -> Iterator[Place]:
    if "require_relative" not in (text := finder.text(file)):
        return
    # Strings are searched too: where Ruby's start is a guess, and a wrong one must hide nothing.
    for name in re.findall(_REQUIRE, masked(text, "ruby", strings=False)):
        if found := finder.file(file.folder, name.removesuffix(".rb") + ".rb", (".rb",)):
            yield found
