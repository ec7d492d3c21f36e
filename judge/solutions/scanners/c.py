"""C and C++: #include."""

import os
import re
from collections.abc import Iterator

from judge.languages import STRING
from judge.solutions.finder import Finder, Place
from judge.solutions.scanners.masking import masked

HEADERS = (".h", ".hh", ".hpp", ".hxx", ".h++", ".inc", ".inl", ".ipp", ".tpp", ".tcc", ".def")
_EXTENSIONS = (*HEADERS, ".c", ".cc", ".cpp", ".cxx", ".c++")
# A macro's value counts too, for `#include NAME`.
_INCLUDE = rf"#[ \t]*+(?:(include)|define[ \t]++\w++)[ \t]*+({STRING}|<[^<>\r\n]*+>)"
_MAIN = r"(?<![\w.>:])main\s*+\([^(){};]*+\)[^{};]*+(?P<body>\{)?"


def uses(file: Place, main: Place, finder: Finder) -> Iterator[Place]:
    text = finder.text(file)
    if file == main and _includes_nothing_of_ours(main, finder):
        return
    for directive in re.finditer(_INCLUDE, masked(text, "c")):
        header = text[slice(*directive.span(2))]
        name, quoted = header[1:-1], header[0] == '"'
        if not name or header[0] + header[-1] not in ('""', "<>"):
            continue
        if found := resolve(name, quoted, file, main, finder):
            yield found
        elif directive[1] and quoted and os.path.isfile(f"{file.path.parent}/{name}"):
            other = file.folder / name
            if finder.once(finder.allows, other.path) and name[0] != "/":
                finder.leave_out(other)


def _includes_nothing_of_ours(main: Place, finder: Finder) -> bool:
    """Whether it is a lone file in which each `include` plainly names a header that is not there.

    Most solutions are so, and this spares them the time that compiling the patterns takes.
    """
    if finder.is_folder:
        return False
    roots = (finder.top, *finder.libraries)
    for after in dict.fromkeys(finder.text(main).split("include")[1:]):
        header = after.lstrip(" \t")
        if not header.startswith(("<", '"')):
            return False
        name = header[1:].partition(">" if header[0] == "<" else '"')[0]
        if any(os.path.isfile(f"{root.path}/{name}") for root in roots):
            return False
    return True


def resolve(name: str, quoted: bool, file: Place, main: Place, finder: Finder) -> Place | None:
    """The user's file for one #include. The compiler looks in our roots after its own."""
    if quoted and (beside := finder.file(file.folder, name, _EXTENSIONS)):
        return beside
    if found := finder.search(finder.folders_above(main), name, _EXTENSIONS):
        return found
    # A project keeps its headers in a folder such as include/, which its build file names.
    roots = finder.once(_folders_by_tail, finder).get(name, [])
    own = [finder.top / roots[0]] if len(roots) == 1 else []
    return finder.search([*own, *finder.libraries], name, _EXTENSIONS)


def _folders_by_tail(finder: Finder) -> dict[str, list[str]]:
    """For each name by which a listed file could be included, the folders to look in."""
    folders: dict[str, list[str]] = {}
    for file in finder.listed:
        parts = file.key.split("/")
        for cut in range(1, len(parts)):
            folders.setdefault("/".join(parts[cut:]), []).append("/".join(parts[:cut]))
    return folders


def starts(text: str) -> bool:
    return any(found["body"] for found in re.finditer(_MAIN, masked(text, "c")))
