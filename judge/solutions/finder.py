"""Which of the files that a program names it may have, and which it has been given so far."""

import functools
import os
from collections.abc import Iterable
from pathlib import Path

from judge.errors import UsageError
from judge.languages.quirks import Quirks
from judge.languages.settings import Settings
from judge.languages.sources import LIBRARY, MAX_SOURCE, Place, SourceTree, is_notebook
from judge.model import MIB, Problem, Program
from judge.text import decode


class Finder(SourceTree):
    """Finds and collects the sources of one program.

    No program gets a file from among a problem's cases or a workspace's history. One that was sent
    by somebody else gets only its own files, and those of the workspace's library.
    """

    def __init__(self, program: Program, problem: Problem, settings: Settings) -> None:
        self.path = Path(os.path.abspath(program.path))
        is_folder = self.path.is_dir()
        super().__init__(Place(".", self.path if is_folder else self.path.parent), is_folder)
        self.sent = program.sent or (not program.tool and _is_jurys(self.path, problem))
        self.taken: dict[str, Place] = {}  # the solution so far
        self._cases = problem.authoring.case_folder
        self._library = settings.public_library if self.sent else settings.library
        self._search = (*program.search, *self._library)
        if program.tool:  # several tools share a testlib.h that lies above them
            self._search = (self.path.parent, self.path.parent.parent, *self._search)
        self._own = (self.path, *program.search, *self._library)
        self._saved: dict[str, bytes] = {}  # by real path, since many paths may lead to one file
        self._size = 0

    @functools.cached_property
    def libraries(self) -> list[Place]:
        places: dict[str, Path] = {}
        for folder in dict.fromkeys(self._search):
            key = f"{LIBRARY}/{folder.name}"
            places[f"{key}-{len(places)}" if key in places else key] = folder
        return [Place(*place) for place in places.items() if place[1] != self.top.path]

    def file(self, folder: Place, name: str, extensions: tuple[str, ...]) -> Place | None:
        if os.path.isabs(name) or not os.path.isfile(f"{folder.path}/{name}"):
            return None
        return self.once(self._source, folder, name, extensions)

    def _source(self, folder: Place, name: str, extensions: tuple[str, ...]) -> Place | None:
        place = folder / name
        real = Path(os.path.realpath(place.path))
        kinds = {*extensions, ""} if _within(real, self._library) else set(extensions)
        is_source = all({p.suffix, p.suffix.lower()} & kinds for p in (place.path, real))
        return place if is_source and self.allows(real) else None

    def allows(self, path: Path) -> bool:
        real = Path(os.path.realpath(path))
        if self.sent and not _within(real, self._own):
            return False
        if self._cases and _within(real, [self._cases]):
            # With `--cases .` a solution lies among its cases, and so do its sources.
            return _within(Path(os.path.realpath(self.path.parent)), [self._cases]) or (
                self.path == self._cases
            )
        return not any(map(_is_private, (real, *real.parents)))

    def take(self, file: Place) -> bool:
        """Makes a file part of the solution. Returns whether it is new there."""
        if known := self.taken.get(file.key):
            if self.read(known) != self.read(file):
                raise UsageError(f"and {known.path} would both be {file.key}", file.path)
            return False
        self.taken[file.key] = file
        self._size += len(self.read(file))
        _check_size(self._size, self.path)
        return True

    def take_with_uses(self, files: list[Place], main: Place, quirks: Quirks) -> None:
        """Makes these files part of the solution, and all that they use, directly or not."""
        waiting = files[::-1]
        while waiting:
            if self.take(file := waiting.pop()):
                waiting += quirks.uses(file, main, self)

    def read(self, file: Place) -> bytes:
        if (real := self.once(os.path.realpath, file.path)) not in self._saved:
            _check_size(file.path.stat().st_size, file.path)
            self._saved[real] = file.path.read_bytes()
        return self._saved[real]

    def text(self, file: Place) -> str:
        return self.once(_code, file.path.name, self.read(file))


def _code(name: str, saved: bytes) -> str:
    if not is_notebook(name):
        return decode(saved)
    from judge.solutions import notebook

    try:
        return notebook.code(saved)
    except ValueError:
        return ""  # the build says what is wrong with it


def _check_size(size: int, path: Path) -> None:
    if size > MAX_SOURCE:
        raise UsageError(f"is over {MAX_SOURCE // MIB} MiB, too large for a source", path)


def _within(real: Path, places: Iterable[Path]) -> bool:
    return any(real.is_relative_to(os.path.realpath(place)) for place in places)


def _is_private(folder: Path) -> bool:
    """Whether it holds the cases or the history of any workspace or package."""
    marks = {
        ".judge": (".",),
        "cases": ("problems",),
        "data": ("problem.yaml", "domjudge-problem.ini", "data/secret"),
        "tests": ("problem.xml",),
    }
    return any(os.path.exists(folder.parent / mark) for mark in marks.get(folder.name, ()))


def _is_jurys(path: Path, problem: Problem) -> bool:
    """Whether it is one of the solutions that came in the problem's package."""
    is_package = problem.path != problem.authoring.case_folder
    return is_package and any(
        path.is_relative_to(problem.path / name) for name in ("submissions", "solutions")
    )
