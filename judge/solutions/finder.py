"""Where the sources that a program names are looked for, and which of them it may have."""

from __future__ import annotations

import codecs
import functools
import os
import posixpath
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from judge.errors import UsageError
from judge.languages.settings import Settings
from judge.model import MIB, Problem, Program

MAX_SOURCE = 8 * MIB
LIBRARY = ".library"  # the folder of a solution that holds what came from library folders

_Result = TypeVar("_Result")


class Place(NamedTuple):
    """A file or a folder."""

    key: str  # its path within the solution, as a compiler will follow it
    path: Path  # on disk

    def __truediv__(self, name: str) -> Place:
        return Place(posixpath.normpath(posixpath.join(self.key, name)), self.path / name)

    @property
    def folder(self) -> Place:
        """The folder of a file."""
        return Place(posixpath.dirname(self.key) or ".", self.path.parent)


class Finder:
    """The disk, as one program may see it."""

    def __init__(self, program: Program, problem: Problem, settings: Settings) -> None:
        self.path = Path(os.path.abspath(program.path))
        self.is_folder = self.path.is_dir()
        self.top = Place(".", self.path if self.is_folder else self.path.parent)
        self.sent = program.sent or (not program.tool and _is_jurys(self.path, problem))
        self.taken: dict[str, Place] = {}  # the solution so far
        self.listed: list[Place] = []  # a folder's files, less tests, environments and builds
        self.roots: dict[str, None] = {}  # the folders in which a search by name found something
        self.warnings: dict[str, None] = {}
        self._cases = problem.authoring.case_folder
        self._library = settings.public_library if self.sent else settings.library
        self._search = (*program.search, *self._library)
        if program.tool:  # several tools share a testlib.h that lies above them
            self._search = (self.path.parent, self.path.parent.parent, *self._search)
        self._own = (self.path, *program.search, *self._library)
        self._saved: dict[str, bytes] = {}  # by real path, since many paths may lead to one file
        self._results: dict[tuple[object, ...], object] = {}
        self._size = 0

    def once(self, function: Callable[..., _Result], *arguments: Any) -> _Result:
        """Calls a function, unless it was called with these arguments for this program before.

        A scanner keeps here what it would otherwise work out again for each name in a source.
        """
        if (call := (function, *arguments)) not in self._results:
            self._results[call] = function(*arguments)
        return cast(_Result, self._results[call])

    @functools.cached_property
    def libraries(self) -> list[Place]:
        places: dict[str, Path] = {}
        for folder in dict.fromkeys(self._search):
            key = f"{LIBRARY}/{folder.name}"
            places[f"{key}-{len(places)}" if key in places else key] = folder
        return [Place(*place) for place in places.items() if place[1] != self.top.path]

    def folders_above(self, file: Place) -> list[Place]:
        """The folder of a file, and those round it up to the top of the solution."""
        return self.once(_folders_above, self.top, file.key)

    def file(self, folder: Place, name: str, extensions: tuple[str, ...]) -> Place | None:
        """The file at a relative path, if it is there and is a source that may be gathered."""
        if os.path.isabs(name) or not os.path.isfile(f"{folder.path}/{name}"):
            return None
        return self.once(self._source, folder, name, extensions)

    def _source(self, folder: Place, name: str, extensions: tuple[str, ...]) -> Place | None:
        place = folder / name
        real = Path(os.path.realpath(place.path))
        kinds = {*extensions, ""} if _within(real, self._library) else set(extensions)
        is_source = all({p.suffix, p.suffix.lower()} & kinds for p in (place.path, real))
        return place if is_source and self.allows(real) else None

    def search(
        self, roots: Iterable[Place], name: str, extensions: tuple[str, ...]
    ) -> Place | None:
        """The file in the first of the folders that has it. The build is told to look there."""
        for root in roots:
            if found := self.file(root, name, extensions):
                self.roots[root.key] = None
                return found
        return None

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
        """Make a file part of the solution. Returns whether it is new there."""
        if known := self.taken.get(file.key):
            if self.read(known) != self.read(file):
                raise UsageError(f"and {known.path} would both be {file.key}", file.path)
            return False
        self.taken[file.key] = file
        self._size += len(self.read(file))
        _check_size(self._size, self.path)
        return True

    def leave_out(self, file: Place) -> None:
        self.warnings[f"{file.key} is left out: a solution is made of source files only"] = None

    def read(self, file: Place) -> bytes:
        if (real := self.once(os.path.realpath, file.path)) not in self._saved:
            _check_size(file.path.stat().st_size, file.path)
            self._saved[real] = file.path.read_bytes()
        return self._saved[real]

    def text(self, file: Place) -> str:
        """A source for a scanner to read."""
        return self.once(_code, file.path.name, self.read(file))

    def names_in(self, folder: Place) -> frozenset[str]:
        """What a folder holds. Nothing, if it is not there."""
        return self.once(_names_in, folder.path)

    def mentions_a_neighbour(self, file: Place, folders: Iterable[Place]) -> bool:
        """Whether a word of a source is the stem of anything else in these folders.

        If not, it imports nothing from them by name, and need not be read more closely.
        """
        words = set(re.findall(r"[\w$']+", self.text(file).lower()))
        for folder in folders:
            stems = self.once(_stems, self.names_in(folder))
            for stem in stems.keys() & words:
                if any(folder.path / name != file.path for name in stems[stem]):
                    return True
        return False


def _stems(names: frozenset[str]) -> dict[str, list[str]]:
    """These names by what comes before their first dot, in lower case."""
    stems: dict[str, list[str]] = {}
    for name in names:
        stems.setdefault(name.partition(".")[0].lower(), []).append(name)
    return stems


def _folders_above(top: Place, key: str) -> list[Place]:
    return [top / str(folder) for folder in Path(key).parents]


def _names_in(folder: Path) -> frozenset[str]:
    try:
        return frozenset(os.listdir(folder))
    except (OSError, ValueError):
        return frozenset()


def _code(name: str, saved: bytes) -> str:
    if not name.lower().endswith(".ipynb"):
        return saved.removeprefix(codecs.BOM_UTF8).decode(errors="replace")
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
