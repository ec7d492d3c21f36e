"""Which file of a folder starts the program."""

import re
from pathlib import Path

from judge.languages.table import Language
from judge.solutions import scanners
from judge.solutions.finder import Finder, Place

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


def candidates(sources: dict[Place, Language], problem: str, finder: Finder) -> list[Place]:
    """The main file, or all that may be it."""
    files = [file for file in sources if finder.read(file).strip()] or list(sources)
    ordinary = [file for file in files if not is_aside(file, problem)] or files

    def starts(file: Place) -> bool:
        return scanners.of(sources[file]).starts(finder.text(file))

    def uses(file: Place) -> list[Place]:
        return list(scanners.of(sources[file]).uses(file, file, finder))

    trials = [file for file in files if file.path.stem.lower() == "test"]  # some call theirs so
    found = list(filter(starts, ordinary)) or list(filter(starts, trials)) or ordinary
    if len(found) > 1:
        graph = {file: set(uses(file)) for file in {*ordinary, *found}}
        found = [file for file in found if not _is_used(file, graph)] or found
    named = ([file for file in found if _same(file.path.stem, name)] for name in (problem, "main"))
    found = next(filter(None, named), found)
    # A copy is no second candidate, unless it has other neighbours to use.
    distinct = {tuple(map(finder.read, (file, *uses(file)))): file for file in found[::-1]}
    return sorted(distinct.values())


def _is_used(file: Place, uses: dict[Place, set[Place]]) -> bool:
    """Whether it is used by a file that it does not use in turn."""
    reached, waiting = {file}, [file]
    while waiting:
        new = uses.get(waiting.pop(), set()) - reached
        reached |= new
        waiting += new
    return any(file in used for user, used in uses.items() if user not in reached)


def _same(name: str, other: str) -> bool:
    """TwoSum, two_sum and two-sum are one name."""
    return re.sub(r"[\W_]", "", name).casefold() == re.sub(r"[\W_]", "", other).casefold()
