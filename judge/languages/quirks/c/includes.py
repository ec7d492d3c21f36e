"""Finds the user's files that a C or C++ source includes."""

import os
import re
from collections.abc import Iterator

from judge.languages import STRING, lexer
from judge.languages.quirks import Quirks
from judge.languages.quirks.c.syntax import SYNTAX
from judge.languages.sources import Place, SourceTree

_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".h++", ".inc", ".inl", ".ipp", ".tpp", ".tcc", ".def")
_EXTENSIONS = (*_HEADERS, ".c", ".cc", ".cpp", ".cxx", ".c++")
# A macro's value counts too, for `#include NAME`.
_INCLUDE = rf"#[ \t]*+(?:(include)|define[ \t]++\w++)[ \t]*+({STRING}|<[^<>\r\n]*+>)"


def uses(file: Place, main: Place, tree: SourceTree) -> Iterator[Place]:
    text = tree.text(file)
    for directive in re.finditer(_INCLUDE, lexer.masked(text, SYNTAX)):
        header = text[slice(*directive.span(2))]
        name, quoted = header[1:-1], header[0] == '"'
        if not name or header[0] + header[-1] not in ('""', "<>"):
            continue
        if found := _resolve(name, quoted, file, main, tree):
            yield found
        elif directive[1] and quoted and os.path.isfile(f"{file.path.parent}/{name}"):
            other = file.folder / name
            if tree.once(tree.allows, other.path) and name[0] != "/":
                tree.leave_out(other)


def _resolve(name: str, quoted: bool, file: Place, main: Place, tree: SourceTree) -> Place | None:
    """The user's file for one #include. The compiler looks in our roots after its own."""
    if quoted and (beside := tree.file(file.folder, name, _EXTENSIONS)):
        return beside
    if found := tree.search(tree.folders_above(main), name, _EXTENSIONS):
        return found
    # A project keeps its headers in a folder such as include/, which its build file names.
    roots = tree.once(_folders_by_tail, tree).get(name, [])
    own = [tree.top / roots[0]] if len(roots) == 1 else []
    return tree.search([*own, *tree.libraries], name, _EXTENSIONS)


def _folders_by_tail(tree: SourceTree) -> dict[str, list[str]]:
    """For each name by which a listed file could be included, the folders to look in."""
    folders: dict[str, list[str]] = {}
    for file in tree.listed:
        parts = file.key.split("/")
        for cut in range(1, len(parts)):
            folders.setdefault("/".join(parts[cut:]), []).append("/".join(parts[:cut]))
    return folders


def compiled_with(main: Place, sources: list[Place], tree: SourceTree, c: Quirks) -> list[Place]:
    """The sources that have no `main`, and that no other file includes."""
    listed, owns = set(tree.listed), c.language.owns
    # A C++ compiler takes C too.
    own = [f for f in sources if f in listed and (owns(f.key) or f.path.suffix == ".c")]
    readers = (main, *own, *(file for file in tree.listed if file.path.suffix[:2] == ".h"))
    included = {used.key for file in readers for used in uses(file, main, tree)}
    # A source that is named like a test is no test if the program includes its header.
    stems = {os.path.splitext(key)[0] for key in included}
    aside = sorted(set(sources) - listed)
    own += [f for f in aside if owns(f.key) and os.path.splitext(f.key)[0] in stems]
    return [f for f in own if f.key not in included and not c.starts(tree.text(f))]
