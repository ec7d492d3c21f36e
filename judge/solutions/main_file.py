"""Which file of a folder starts the program."""

import re
from pathlib import Path

from judge.languages import quirks
from judge.languages.sources import Place
from judge.languages.table import Language
from judge.model import Problem
from judge.solutions.finder import Finder
from judge.text import fold

_ASIDE_FOLDER = r"(?i)tests?|__tests__|docs?|javadoc|build|cmake-build-.*|target|out|dist|obj|debug"
_ASIDE_FILE = (
    r"(?i:tests?([_-].*)?|.*[_.-](tests?|spec|checkpoint)|.*\.config)"
    r"|Test[A-Z].*|.*[a-z0-9]Tests?"
)
_BUILD_SCRIPTS = ("setup.py", "conftest.py", "build.rs")
_BRACKET_OR_NAME = r"(?P<opening>[({])|(?P<closing>[)}])|\b(?P<name>\w++)(?=\s*+[({=\[:])"


def is_aside(file: Place, problem: str) -> bool:
    """Whether it is a test, or lies among tests, documents or the output of a build."""
    *folders, name = file.key.split("/")
    stem = Path(name).stem
    return any(re.fullmatch(_ASIDE_FOLDER, f) and not _same(f, problem) for f in folders) or (
        bool(re.fullmatch(_ASIDE_FILE, stem) or name in _BUILD_SCRIPTS) and not _same(stem, problem)
    )


def candidates(sources: dict[Place, Language], problem: Problem, finder: Finder) -> list[Place]:
    """The main file, or all the files that may be it.

    The candidates are the files with an entry point that no other file uses. Of several, one that
    is named after the problem wins, and then one that is called `main`.
    """
    files = [file for file in sources if finder.read(file).strip()] or list(sources)
    ordinary = [file for file in files if not is_aside(file, problem.id)] or files

    def starts(file: Place) -> bool:
        return quirks.of(sources[file]).starts(finder.text(file))

    def uses(file: Place) -> list[Place]:
        return list(quirks.of(sources[file]).uses(file, file, finder))

    # Some people call their solution `test`.
    called_test = [file for file in files if file.path.stem.lower() == "test"]
    found = list(filter(starts, ordinary)) or list(filter(starts, called_test)) or ordinary
    if len(found) > 1:
        graph = {file: set(uses(file)) for file in {*ordinary, *found}}
        used = _used(graph)
        found = [file for file in found if file not in used] or found
    names = filter(None, (problem.id, problem.own_id, "main"))
    named = ([file for file in found if _same(file.path.stem, name)] for name in names)
    found = next(filter(None, named), found)
    # A copy is no second candidate, unless it has other neighbours to use.
    distinct = {tuple(map(finder.read, (file, *uses(file)))): file for file in found[::-1]}
    return sorted(distinct.values())


def passed_over(
    found: list[Place], sources: dict[Place, Language], problem: Problem, finder: Finder
) -> list[Place]:
    """The files named after the problem that win over these candidates, though they cannot start.

    A t.py that only defines functions is still the answer to t, and echo.py beside it is not. It
    loses only if it is a part of another program, as when main.py imports it.
    """
    names = list(filter(None, (problem.id, problem.own_id)))
    named = [
        file
        for file in sources
        if any(_same(file.path.stem, name) for name in names)
        if not is_aside(file, problem.id) and finder.read(file).strip()
    ]
    if not named or not set(named).isdisjoint(found):
        return []
    main, own = found[0], quirks.of(sources[found[0]])
    starters = [
        file
        for file, language in sources.items()
        if not is_aside(file, problem.id) and quirks.of(language).starts(finder.text(file))
    ]
    parts = _with_uses([*found, *starters], sources, finder)
    if not parts.isdisjoint(named):
        return []
    # Some compilers get every file of the folder, so only the code shows which of them are used.
    built = set(own.compiled_with(main, [file for file in sources if file != main], finder))
    rest = _with_uses([main, *built.difference(named)], sources, finder)
    words = {word for file in rest for word in re.findall(r"\w+", finder.text(file))}
    for file in built.intersection(named):
        defined = _top_level_names(own.masked(finder.text(file)))
        shares_a_header = not rest.isdisjoint(own.uses(file, main, finder))
        if shares_a_header or not defined or defined & words:
            return []
    return sorted(named)


def _with_uses(files: list[Place], sources: dict[Place, Language], finder: Finder) -> set[Place]:
    """These sources, and all that they use, directly or not."""
    reached = set()
    waiting = [(file, file) for file in files]
    while waiting:
        file, main = waiting.pop()
        if file not in reached:
            reached.add(file)
            waiting += ((used, main) for used in quirks.of(sources[main]).uses(file, main, finder))
    return reached


def _top_level_names(code: str) -> set[str]:
    """The names that a source in a language with braces defines, and perhaps a few more."""
    names, depth = set(), 0
    for found in re.finditer(_BRACKET_OR_NAME, code):
        depth += bool(found["opening"]) - bool(found["closing"])
        if found["name"] and not depth:
            names.add(found["name"])
    return names


def _used(uses: dict[Place, set[Place]]) -> set[Place]:
    """The files that are used by a file which they do not use in turn, even through others.

    Files that all lead to one another are a strongly connected component, so these are the ends
    of the edges between components. Kosaraju's algorithm finds the components in linear time: it
    orders the files by a depth-first search, and then follows the edges backwards from the last.
    """
    users: dict[Place, list[Place]] = {}
    for user, used in uses.items():
        for file in used:
            users.setdefault(file, []).append(user)
    component: dict[Place, Place] = {}
    for leader in reversed(_in_order_of_finishing(uses)):
        waiting = [leader]
        while waiting:
            if (file := waiting.pop()) not in component:
                component[file] = leader
                waiting += users.get(file, ())
    return {file for file in users if any(component[u] != component[file] for u in users[file])}


def _in_order_of_finishing(uses: dict[Place, set[Place]]) -> list[Place]:
    """A depth-first search with a stack of its own, since a chain of files may be long."""
    order, seen = [], set()
    waiting = [(file, False) for file in uses]
    while waiting:
        file, is_finished = waiting.pop()
        if is_finished:
            order.append(file)
        elif file not in seen:
            seen.add(file)
            waiting.append((file, True))
            waiting += ((used, False) for used in uses.get(file, ()))
    return order


def _same(name: str, other: str) -> bool:
    return fold(name) == fold(other)
