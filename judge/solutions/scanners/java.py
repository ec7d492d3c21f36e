"""Java: classes and packages, and which class a program starts from."""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from judge.languages import lexer, syntax
from judge.solutions.finder import Finder, Place
from judge.solutions.scanners.nesting import Nesting

_LANDMARK = (
    r"[{}]|\bpublic\b|\bpackage\s+(?P<package>[\w.]+)"
    r"|(?<![.\w])(?:class|interface|enum|record)\s+(?P<type>[\w$]+)(?=\s*[\w<({])"
    r"|\bvoid\s+(?P<main>main)\s*\(\s*(?:\)|(?:final\s+)?(?:java\.lang\.)?String\b)"
)
_VARIABLES = (
    r"(?:\b(?:int|long|double|float|char|boolean|String|var)|\[\])\s++([\w\s,]{1,255}+)[=;:)\[]"
)
_DEEPEST = 12  # how many parts of a dotted name may be a package and its class
# The standard classes that a neighbour is likely to be named like.
_STANDARD = {
    "java.lang": "Boolean Byte Character Class Comparable Double Error Exception Float Integer "
    "Iterable Long Math Number Object Process Record Runnable Runtime Short String StringBuffer "
    "StringBuilder System Thread",
    "java.util": "ArrayDeque ArrayList Arrays BitSet Calendar Collection Collections Comparator "
    "Currency Date Deque Dictionary HashMap HashSet Hashtable Iterator LinkedHashMap LinkedHashSet "
    "LinkedList List Locale Map Objects Optional PriorityQueue Queue Random Scanner Set Stack "
    "StringJoiner StringTokenizer Timer TreeMap TreeSet Vector",
    "java.io": "BufferedReader BufferedWriter Console File InputStream InputStreamReader "
    "OutputStream PrintStream PrintWriter Reader StreamTokenizer Writer",
    "java.math": "BigDecimal BigInteger",
}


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
    for found in re.finditer(_LANDMARK, lexer.masked(text, syntax.JAVA)):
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


def starts(text: str) -> bool:
    return bool(classes(text).mains)


def uses(file: Place, main: Place, finder: Finder) -> Iterator[Place]:
    """The files of the classes that it names.

    A simple name may be a class of the file's own package, or of one that it imports with `.*`.
    In a dotted name, each part may be a class of the package that the parts before it spell.
    """
    folders = (file.folder, *finder.once(_roots, main, finder))
    if not (finder.is_folder or finder.mentions_a_neighbour(file, folders)):
        return
    own = _classes_of(file, finder)
    # A comment may be long, and the pattern for variables reads only so far.
    code = re.sub(r"\s\s++", " ", lexer.masked(finder.text(file), syntax.JAVA))
    opened = set(re.findall(r"\bimport\s+([\w.]+)\.\*", code))
    imported = set(re.findall(r"\bimport\s+[\w.]+\.(\w+)\s*;", code))
    lists = (names.split(",") for names in re.findall(_VARIABLES, code))
    variables = {name.strip() for names in lists for name in names}
    variables.update(re.findall(r"\b(\w++)\s*=(?!=)", code))
    simple: set[str] = set()
    qualified: dict[str, set[str]] = {}
    for dotted in re.finditer(r"(?<![\w$.])[\w$]++(?:\.[\w$]++)*+", code):
        parts = dotted[0].split(".", _DEEPEST)[:_DEEPEST]
        simple.add(parts[0])
        for length in range(1, len(parts)):
            qualified.setdefault(".".join(parts[:length]), set()).add(parts[length])
    simple -= own.declared | variables | imported
    whole_module = own.is_compact or re.search(r"\bimport\s+module\s", code)
    visible = _STANDARD if whole_module else ("java.lang", *opened)
    standard = {name for p in visible for name in _STANDARD.get(p, "").split()}
    for package in sorted({own.package, *opened, *qualified}):
        wanted = [qualified.get(package, set())]
        if package == own.package or package in opened:
            wanted.append(simple)
        for name, found in _package(package, wanted, file, main, finder).items():
            if name in standard and package == own.package and found not in finder.listed:
                if found != main:
                    text = f"{found.path.name} is left out: {name} is taken for the standard class"
                    finder.warnings[text] = None
            else:
                yield found


def _package(
    package: str, wanted: list[set[str]], file: Place, main: Place, finder: Finder
) -> dict[str, Place]:
    """The files of a package that declare a class which is in one of the `wanted` sets."""
    found: dict[str, Place] = {}
    declaring = finder.once(_listed_classes, finder).get(package, {})
    for name in sorted(name for names in wanted for name in declaring.keys() & names):
        found[name] = min(
            declaring[name],
            key=lambda f: (f != main, f.folder != file.folder, f.path.stem != name),
        )
    folders = [file.folder] if package == _classes_of(file, finder).package else []
    first, path = package.partition(".")[0], package.replace(".", "/") or "."
    for root in finder.once(_roots, main, finder):
        if not package or first in finder.names_in(root):
            folders.append(root / path)
    for folder in folders:
        stems = finder.once(_source_stems, folder, finder)
        for name in sorted({name for names in wanted for name in names & stems} - found.keys()):
            if there := finder.file(folder, f"{name}.java", (".java",)):
                inside = _classes_of(there, finder)
                if inside.package == package and name in inside.top:
                    found[name] = there
    return found


def _classes_of(file: Place, finder: Finder) -> Classes:
    return finder.once(classes, finder.text(file))


def _listed_classes(finder: Finder) -> dict[str, dict[str, list[Place]]]:
    """The files of a folder that declare each top-level class, by its package and its name."""
    packages: dict[str, dict[str, list[Place]]] = {}
    for file in finder.listed:
        if file.key.endswith(".java"):
            inside = _classes_of(file, finder)
            declaring = packages.setdefault(inside.package, {})
            for name in set(inside.top):
                declaring.setdefault(name, []).append(file)
    return packages


def _roots(main: Place, finder: Finder) -> list[Place]:
    """The folders from which a package's name is a path."""
    depth = len(re.findall(r"[^.]+", _classes_of(main, finder).package))
    roots = (main.folder / ("../" * depth or "."), *finder.libraries)
    return [root for root in roots if finder.names_in(root)]


def _source_stems(folder: Place, finder: Finder) -> set[str]:
    names = finder.names_in(folder)
    return {name.removesuffix(".java") for name in names if name.endswith(".java")}
