"""Finds the user's files that declare the classes which a Java source names."""

import re
from collections.abc import Iterator

from judge.languages import lexer
from judge.languages.quirks.java.declarations import SYNTAX, classes_of, package_roots
from judge.languages.sources import Place, SourceTree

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


def uses(file: Place, main: Place, tree: SourceTree) -> Iterator[Place]:
    """The files of the classes that a source names.

    A simple name may be a class of the file's own package, or of one that it imports with `.*`.
    In a dotted name, each part may be a class of the package that the parts before it spell.
    """
    own = classes_of(file, tree)
    # A comment may be long, and the pattern for variables reads only so far.
    code = re.sub(r"\s\s++", " ", lexer.masked(tree.text(file), SYNTAX))
    opened = set(re.findall(r"\bimport\s+([\w.]+)\.\*", code))
    imported = set(re.findall(r"\bimport\s+[\w.]+\.(\w+)\s*;", code))
    lists = (names.split(",") for names in re.findall(_VARIABLES, code))
    variables = {name.strip() for names in lists for name in names}
    variables.update(re.findall(r"\b(\w++)\s*=(?!=)", code))
    simple: set[str] = set()
    qualified: dict[str, set[str]] = {}
    for dotted in re.finditer(r"(?<![\w$.])[\w$]++(?>\.[\w$]++)*+", code):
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
        for name, found in _package(package, wanted, file, main, tree).items():
            if name in standard and package == own.package and found not in tree.listed:
                if found != main:
                    text = f"{found.path.name} is left out: {name} is taken for the standard class"
                    tree.warnings[text] = None
            else:
                yield found


def _package(
    package: str, wanted: list[set[str]], file: Place, main: Place, tree: SourceTree
) -> dict[str, Place]:
    """The files of a package that declare a class which is in one of the `wanted` sets."""
    found: dict[str, Place] = {}
    declaring = tree.once(_listed_classes, tree).get(package, {})
    for name in sorted(name for names in wanted for name in declaring.keys() & names):
        found[name] = min(
            declaring[name],
            key=lambda f: (f != main, f.folder != file.folder, f.path.stem != name),
        )
    folders = [file.folder] if package == classes_of(file, tree).package else []
    first, path = package.partition(".")[0], package.replace(".", "/") or "."
    for root in tree.once(package_roots, main, tree):
        if not package or first in tree.names_in(root):
            folders.append(root / path)
    for folder in folders:
        stems = tree.once(_source_stems, folder, tree)
        for name in sorted({name for names in wanted for name in names & stems} - found.keys()):
            if there := tree.file(folder, f"{name}.java", (".java",)):
                inside = classes_of(there, tree)
                if inside.package == package and name in inside.top:
                    found[name] = there
    return found


def _listed_classes(tree: SourceTree) -> dict[str, dict[str, list[Place]]]:
    """The files of a folder that declare each top-level class, by its package and its name."""
    packages: dict[str, dict[str, list[Place]]] = {}
    for file in tree.listed:
        if file.key.endswith(".java"):
            inside = classes_of(file, tree)
            declaring = packages.setdefault(inside.package, {})
            for name in set(inside.top):
                declaring.setdefault(name, []).append(file)
    return packages


def _source_stems(folder: Place, tree: SourceTree) -> set[str]:
    names = tree.names_in(folder)
    return {name.removesuffix(".java") for name in names if name.endswith(".java")}
