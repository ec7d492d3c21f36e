"""Finds the classes that a Java source declares, and those of them that have a `main`."""

import functools
import re
from typing import NamedTuple

from judge.languages import lexer
from judge.languages.nesting import Nesting
from judge.languages.sources import Place, SourceTree
from judge.languages.syntax import BLOCK, DOUBLE, ESCAPE, SINGLE, SLASHES, Form, Syntax

SYNTAX = Syntax((SLASHES, BLOCK, Form("string", '"""', '"""', escape=ESCAPE), DOUBLE, SINGLE))

_LANDMARK = (
    r"[{}]|\bpublic\b|\bpackage\s+(?P<package>[\w.]+)"
    r"|(?<![.\w])(?:class|interface|enum|record)\s+(?P<type>[\w$]+)(?=\s*[\w<({])"
    r"|\bvoid\s+(?P<main>main)\s*\(\s*(?:\)|(?:final\s+)?(?:java\.lang\.)?String\b)"
)


class Classes(NamedTuple):
    package: str
    public: str | None  # the public top-level class
    top: tuple[str, ...]  # all top-level classes
    declared: frozenset[str]  # those, and the nested ones
    mains: tuple[str, ...]  # the classes with `main`, as Outer$Inner

    @property
    def is_compact(self) -> bool:
        """Whether `main` lies outside any class. The file is then a class of its own name."""
        return "" in self.mains

    def main(self, named: str = "") -> str | None:
        """The full name of the class to start from, in a file that is called `named`."""
        order = (named, self.public, "Main")
        best = min(self.mains, key=lambda c: (*(c != x for x in order), "$" in c), default=None)
        return f"{self.package}.{best}" if best and self.package else best


@functools.lru_cache(maxsize=4)  # gathering and staging each ask more than once
def classes(text: str) -> Classes:
    package, public, is_public, opening = "", None, False, ""
    nesting = Nesting("$")
    top, declared, mains = [], set(), []
    for found in re.finditer(_LANDMARK, lexer.masked(text, SYNTAX)):
        if found[0] == "{":
            nesting.open(opening)
            is_public, opening = False, ""
        elif found[0] == "}":
            nesting.close()
            is_public = False
        elif found["package"]:
            package = found["package"]
        elif found["type"]:
            declared.add(opening := found["type"])
            if nesting.is_top:
                top.append(opening)
                public = opening if is_public else public
        elif found["main"]:
            mains.append(nesting.name)
        else:
            is_public = True
    if "" in mains:  # a compact file's types are all nested in it
        return Classes(package, None, (), frozenset(declared), ("",))
    return Classes(package, public, tuple(top), frozenset(declared), tuple(mains))


def classes_of(file: Place, tree: SourceTree) -> Classes:
    return tree.once(classes, tree.text(file))


def package_roots(main: Place, tree: SourceTree) -> list[Place]:
    """The folders from which a package's name is a path."""
    depth = len(re.findall(r"[^.]+", classes_of(main, tree).package))
    roots = (main.folder / ("../" * depth or "."), *tree.libraries)
    return [root for root in roots if tree.names_in(root)]
