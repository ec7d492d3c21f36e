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
