"""A solution that is a folder: which of its files count, and which is the main one."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from judge.errors import UsageError
from judge.languages.table import Language
from judge.names import is_litter
from judge.solutions import scanners
from judge.solutions.finder import Finder, Place

MAX_FILES = 10_000
_ENVIRONMENTS = ("node_modules", "site-packages", "venv", "CMakeFiles")
_MARKS = ("pyvenv.cfg", "conda-meta", "CACHEDIR.TAG")
_ASIDE_FOLDER = r"(?i)tests?|__tests__|docs?|javadoc|build|cmake-build-.*|target|out|dist|obj|debug"
_ASIDE_FILE = (
    r"(?i:tests?([_-].*)?|.*[_.-](tests?|spec|checkpoint)|.*\.config|conftest|setup)"
    r"|Test[A-Z].*|.*[a-z0-9]Tests?"
)


class Ambiguous(Exception):
    def __init__(self, candidates: list[Place]) -> None:
        self.candidates = candidates


def is_environment(folder: Path) -> bool:
    """Whether a tool filled this folder with files that are not the user's."""
    return folder.name in _ENVIRONMENTS or any(os.path.lexists(folder / m) for m in _MARKS)


def walk(folder: Place, enters: Callable[[Path], bool] = lambda _: True) -> Iterator[Place]:
    """The files below a folder, less litter. A link to a folder is not followed."""
    count = 0
    for top, folders, files in os.walk(folder.path):
        folders[:] = sorted(f for f in folders if not is_litter(f) and enters(Path(top, f)))
        if (count := count + len(files)) > MAX_FILES:
            raise UsageError(f"holds over {MAX_FILES:,} files; name the main file", folder.path)
        for name in sorted(files):
            if not is_litter(name) and os.path.isfile(path := os.path.join(top, name)):
                yield folder / os.path.relpath(path, folder.path)


def is_aside(file: Place, problem: str) -> bool:
    """Whether it is a test, or lies among tests, documents or the output of a build."""
    *folders, name = file.key.split("/")
    stem = Path(name).stem
    return any(re.fullmatch(_ASIDE_FOLDER, f) and not _same(f, problem) for f in folders) or (
        bool(re.fullmatch(_ASIDE_FILE, stem) or name == "build.rs") and not _same(stem, problem)
    )


def main_file(sources: dict[Place, Language], problem: str, finder: Finder) -> Place:
    """Raises Ambiguous."""
    sources = {
        file: language for file, language in sources.items() if finder.read(file).strip()
    } or sources
    ordinary = [file for file in sources if not is_aside(file, problem)] or list(sources)

    def starts(file: Place) -> bool:
        return scanners.of(sources[file]).starts(finder.text(file))

    # Some call their one program `test`.
    trials = [file for file in sources if file.path.stem.lower() == "test"]
    candidates = list(filter(starts, ordinary)) or list(filter(starts, trials)) or ordinary
    if len(candidates) > 1:
        uses = {
            f: set(scanners.of(sources[f]).uses(f, f, finder)) for f in {*ordinary, *candidates}
        }
        candidates = [file for file in candidates if not _is_used(file, uses)] or candidates
    for name in (problem, "main"):
        if named := [file for file in candidates if _same(file.path.stem, name)]:
            candidates = named
            break
    # A copy is no second candidate, unless it has other neighbours to use.
    distinct = {(finder.read(f), _neighbours(f, sources[f], finder)): f for f in candidates[::-1]}
    if len(distinct) > 1:
        raise Ambiguous(sorted(distinct.values()))
    return distinct.popitem()[1]


def _neighbours(file: Place, language: Language, finder: Finder) -> tuple[bytes, ...]:
    return tuple(map(finder.read, scanners.of(language).uses(file, file, finder)))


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
