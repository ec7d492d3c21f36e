"""C and C++: #include."""

import os
import re
from collections.abc import Iterator

from judge.solutions.finder import Finder, Place

HEADERS = (".h", ".hh", ".hpp", ".hxx", ".h++", ".inc", ".inl", ".ipp", ".tpp", ".tcc", ".def")
_EXTENSIONS = (*HEADERS, ".c", ".cc", ".cpp", ".cxx", ".c++")
_NOISE = r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])'"""
# A macro's value counts too, for `#include NAME`.
_INCLUDE = r'#\s*(?:(include)|define[ \t]+\w+)\s*([<"])([^\n">]{1,255}+)[">]'


def uses(file: Place, main: Place, finder: Finder) -> Iterator[Place]:
    for is_include, opening, name in re.findall(f"(?s){_INCLUDE}|{_NOISE}", finder.text(file)):
        if name and (found := resolve(name, opening == '"', file, main, finder)):
            yield found
        elif is_include and opening == '"':
            other = file.folder / name
            if os.path.isfile(other.path) and finder.allows(other.path) and name[0] != "/":
                finder.leave_out(other)


def resolve(name: str, quoted: bool, file: Place, main: Place, finder: Finder) -> Place | None:
    """The user's file for one #include. The compiler looks in our roots after its own."""
    if quoted and (beside := finder.file(file.folder, name, _EXTENSIONS)):
        return beside
    if found := finder.search(finder.folders_above(main), name, _EXTENSIONS):
        return found
    # A project keeps its headers in a folder such as include/, which its build file names.
    tail = f"/{name}"
    roots = [finder.top / f.key.removesuffix(tail) for f in finder.listed if f.key.endswith(tail)]
    own = roots if len(roots) == 1 else []
    return finder.search([*own, *finder.libraries], name, _EXTENSIONS)


def starts(text: str) -> bool:
    return bool(
        re.search(
            r"(?<![\w.>:])main\s*\([^(){};]{0,255}+\)[^{};]{0,255}+\{",
            re.sub(f"(?s){_NOISE}", " ", text),
        )
    )
