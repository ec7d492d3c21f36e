"""A solution's sources as a language's quirks see them: first on disk, and then staged."""

import os
import posixpath
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from judge.model import MIB
from judge.text import decode

MAX_SOURCE = 8 * MIB
LIBRARY = ".library"  # the folder of a solution that holds what came from library folders

_Result = TypeVar("_Result")


class Place(NamedTuple):
    """A file or a folder."""

    key: str  # its path within the solution, as a compiler will follow it
    path: Path  # on disk

    def __truediv__(self, name: str) -> "Place":
        return Place(posixpath.normpath(posixpath.join(self.key, name)), self.path / name)

    @property
    def folder(self) -> "Place":
        """The folder of a file."""
        return Place(posixpath.dirname(self.key) or ".", self.path.parent)


class SourceTree(ABC):
    """The disk, as one program may see it. A language looks here for the files that a source names.

    Which files a program may have is not a language's to decide, and is left to a subclass.
    """

    def __init__(self, top: Place, is_folder: bool) -> None:
        self.top = top  # the solution's folder, or the folder that its one file lies in
        self.is_folder = is_folder  # whether the solution is that whole folder
        self.listed: list[Place] = []  # a folder's files, without tests, environments and builds
        self.roots: dict[str, None] = {}  # the folders in which a search by name found something
        self.warnings: dict[str, None] = {}
        self._results: dict[tuple[object, ...], object] = {}

    @property
    @abstractmethod
    def libraries(self) -> list[Place]:
        """The library folders, in the order in which to search them."""

    @abstractmethod
    def allows(self, path: Path) -> bool:
        """Whether the program may have what lies at this path."""

    @abstractmethod
    def file(self, folder: Place, name: str, extensions: tuple[str, ...]) -> Place | None:
        """The file at a relative path, if it is there and is a source that may be gathered."""

    @abstractmethod
    def text(self, file: Place) -> str:
        """The code in a source."""

    def once(self, function: Callable[..., _Result], *arguments: Any) -> _Result:
        """Calls a function, unless it was called with these arguments for this program before.

        A language keeps here what it would otherwise work out again for each name in a source.
        """
        if (call := (function, *arguments)) not in self._results:
            self._results[call] = function(*arguments)
        return cast(_Result, self._results[call])

    def folders_above(self, file: Place) -> list[Place]:
        """The folder of a file, and those round it up to the top of the solution."""
        return self.once(_folders_above, self.top, file.key)

    def search(
        self, roots: Iterable[Place], name: str, extensions: tuple[str, ...]
    ) -> Place | None:
        """The file in the first of the folders that has it. The build is told to look there."""
        for root in roots:
            if found := self.file(root, name, extensions):
                self.roots[root.key] = None
                return found
        return None

    def leave_out(self, file: Place) -> None:
        self.warnings[f"{file.key} is left out: a solution is made of source files only"] = None

    def names_in(self, folder: Place) -> frozenset[str]:
        """The names in a folder. A folder that is not there has none."""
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


class Draft(NamedTuple):
    """A solution whose files have their names for the build, before its entry point is chosen."""

    files: dict[str, bytes]
    compiled: list[str]
    main: str
    saved_as: str  # the user's name for the main file
    entry: str  # the file or class that a package names as the entry point, or ""
    has_problem_files: bool  # whether the problem's `include` added any


class Staged(NamedTuple):
    """A solution as its build will see it. Paths start from the build's folder."""

    files: dict[str, bytes]
    main: str
    compiled: tuple[str, ...]  # what {sources} stands for
    main_class: str
    data: tuple[str, ...]  # from `home`: the files that each run finds in its working folder
    home: str  # the solution's own folder: "", or a path that ends in /
    roots: tuple[str, ...]  # where to look for what is included or imported by name
    renamed: tuple[tuple[str, str], ...]  # our name for a file, and the user's
    warnings: tuple[str, ...]
    own: tuple[str, ...]  # the solution's sources, without the problem's files
    own_main: str = ""  # the solution's main file, which is `main` unless a driver starts it
    driver: tuple[str, ...] = ()  # the driver's files
    flags: tuple[str, ...] = ()  # more for the compiler
    checked: tuple[str, ...] = ()  # files on which the build's command is run too, as its {main}
    is_quiet: bool = False  # nobody is shown what the compiler says

    def shown(self, key: str) -> str:
        """A file's name as its owner knows it: from the solution's folder, or its library's."""
        return posixpath.relpath(f"/{key}", f"/{self.home}").removeprefix(f"{LIBRARY}/")


Restage = Callable[[Staged], Staged]


def is_notebook(name: str) -> bool:
    return name.lower().endswith(".ipynb")


def as_utf8(name: str, source: bytes, warnings: list[str]) -> bytes:
    """A source for a compiler that refuses any byte that is not UTF-8, even in a comment."""
    if (replaced := decode(source).encode()) != source:
        warnings.append(f"{name} is not UTF-8, so some bytes were replaced; save it as UTF-8")
    return replaced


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
