"""Java: classes and packages, and which class a program starts from."""

import functools
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from judge.solutions.finder import Finder, Place

_NOISE = (
    r'(?s)//[^\n]*|/\*.*?(?:\*/|\Z)|""".*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*"?|\'(?:\\.|[^\'\\\n])*\'?'
)
_LANDMARK = (
    r"[{}]|\bpublic\b|\bpackage\s+(?P<package>[\w.]+)"
    r"|(?<![.\w])(?:class|interface|enum|record)\s+(?P<type>[\w$]+)(?=\s*[\w<({])"
    r"|\bvoid\s+(?P<main>main)\s*\(\s*(?:\)|(?:final\s+)?(?:java\.lang\.)?String\b)"
)
_VARIABLES = (
    r"(?:\b(?:int|long|double|float|char|boolean|String|var)|\[\])\s++([\w\s,]{1,255}+)[=;:)\[]"
)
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


@functools.lru_cache(maxsize=1024)
def classes(text: str) -> Classes:
    package, public, is_public, opening = "", None, False, ""
    nest: list[str] = []  # the class that each open brace belongs to, or ""
    top, declared, mains = [], set(), []
    for found in re.finditer(_LANDMARK, re.sub(_NOISE, " ", text)):
        if found[0] == "{":
            nest.append(opening)
            is_public, opening = False, ""
        elif found[0] == "}":
            nest[-1:], is_public = [], False
        elif found["package"]:
            package = found["package"]
        elif found["type"]:
            declared.add(opening := found["type"])
            if not nest:
                top.append(opening)
                public = opening if is_public else public
        elif found["main"]:
            mains.append("$".join(filter(None, nest)))
        else:
            is_public = True
    if "" in mains:  # a compact file's types are all nested in it
        return Classes(package, None, (), frozenset(declared), ("",))
    return Classes(package, public, tuple(top), frozenset(declared), tuple(mains))


def starts(text: str) -> bool:
    return bool(classes(text).mains)


def uses(file: Place, main: Place, finder: Finder) -> Iterator[Place]:
    own, code = classes(finder.text(file)), re.sub(_NOISE, " ", finder.text(file))
    opened = re.findall(r"\bimport\s+([\w.]+)\.\*", code)
    imported = re.findall(r"\bimport\s+[\w.]+\.(\w+)\s*;", code)
    lists = (names.split(",") for names in re.findall(_VARIABLES, code))
    variables = {name.strip() for names in lists for name in names}
    variables.update(re.findall(r"\b(\w++)\s*=(?!=)", code))
    dotted = [name.split(".") for name in set(re.findall(r"(?<![\w$.])[\w$]+(?:\.[\w$]+)*", code))]
    simple = {parts[0] for parts in dotted} - own.declared - variables - set(imported)
    wanted = {package: set(simple) for package in (own.package, *opened)}
    for parts in dotted:
        for length in range(1, min(len(parts), 12)):
            wanted.setdefault(".".join(parts[:length]), set()).add(parts[length])
    whole_module = own.is_compact or re.search(r"\bimport\s+module\s", code)
    visible = _STANDARD if whole_module else ("java.lang", *opened)
    standard = {name for p in visible for name in _STANDARD.get(p, "").split()}
    for package, names in sorted(wanted.items()):
        for name, found in _package(package, names, file, main, finder).items():
            if name in standard and package == own.package and found not in finder.listed:
                if found != main:
                    text = f"{found.path.name} is left out: {name} is taken for the standard class"
                    finder.warnings[text] = None
            else:
                yield found


def _package(
    package: str, names: set[str], file: Place, main: Place, finder: Finder
) -> dict[str, Place]:
    """The files that declare these classes of a package."""
    found: dict[str, Place] = {}
    listed = [(f, classes(finder.text(f))) for f in finder.listed if f.key.endswith(".java")]
    for place, inside in listed:
        for name in names.intersection(inside.top) if inside.package == package else ():
            rivals = [found[name], place] if name in found else [place]
            found[name] = min(
                rivals,
                key=lambda f: (f != main, f.folder != file.folder, f.path.stem != name),
            )
    depth = len(re.findall(r"[^.]+", classes(finder.text(main)).package))
    roots = (main.folder / ("../" * depth or "."), *finder.libraries)
    folders = [root / (package.replace(".", "/") or ".") for root in roots]
    if package == classes(finder.text(file)).package:
        folders.insert(0, file.folder)
    for folder in (folder for folder in folders if os.path.isdir(folder.path)):
        for name in sorted(names - set(found)):
            if there := finder.file(folder, f"{name}.java", (".java",)):
                inside = classes(finder.text(there))
                if inside.package == package and name in inside.top:
                    found[name] = there
    return found
