"""Ruby: require_relative."""

import re
from collections.abc import Iterator

from judge.solutions.finder import Finder, Place
from judge.solutions.scanners.plain import starts

__all__ = ["starts", "uses"]

_REQUIRE = r"""(?m)^[ \t]*#.*|\brequire_relative[\s(]*['"]([^'"\n]+)['"]"""


def uses(file: Place, main: Place, finder: Finder) -> Iterator[Place]:
    for name in filter(None, re.findall(_REQUIRE, finder.text(file))):
        if found := finder.file(file.folder, name.removesuffix(".rb") + ".rb", (".rb",)):
            yield found
