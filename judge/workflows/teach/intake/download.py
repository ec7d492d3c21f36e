"""What a teacher was given, as one tree in which an archive is a folder."""

import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from judge.errors import UsageError, short_path
from judge.files import archive
from judge.languages import quirks
from judge.languages.driving import words
from judge.languages.sources import Place, is_notebook
from judge.languages.table import Languages
from judge.model import MIB
from judge.names import is_litter, natural
from judge.solutions import main_file
from judge.solutions.drivers import Drivers, DriverSources
from judge.solutions.folders import is_environment
from judge.text import decode

_STUDENT_BYTES = 64 * MIB  # what one student's archive may unpack to
_ARCHIVE_DEPTH = 4  # the class's own, and three of a student's
_FOLDER_DEPTH = 40
# Archives that the judge has no reader for. They count as archives that cannot be opened.
_OTHER_ARCHIVE = re.compile(r"(?i)\.(rar|7z|zipx|sitx?|tbz2?|txz|tar\.(zst|lz|z)|(zip|7z)\.001)$")
_ATTEMPT = re.compile(r"(?i)(attempt|sub|try)[ _-]?\d+")
_USES = re.compile(r"(?m)^[ \t]*+(?:from|import|#[ \t]*+include|.*\brequire)\b.*")


class Item(NamedTuple):
    """A file, a folder or an archive."""

    shown: str  # as the teacher would find it: class.zip/ann/main.py
    path: Path
    max_bytes: int = archive.MAX_BYTES  # what it may unpack to
    archives: int = 0  # how many archives it lies inside

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def is_archive(self) -> bool:
        return _archive_stem(self.name) is not None and self.path.is_file()

    @property
    def is_container(self) -> bool:
        return self.path.is_dir() or (self.is_archive and self.archives < _ARCHIVE_DEPTH)

    @property
    def stem(self) -> str:
        return self.name if self.path.is_dir() else _archive_stem(self.name) or self.path.stem


class Download:
    """Lists folders and archives alike. An archive is unpacked when it is first listed.

    All the archives together may unpack to `archive.MAX_BYTES`. One that has a folder or another
    archive beside it is taken for a student's, and may unpack to `_STUDENT_BYTES` only. A container
    that cannot be opened lists as empty, with the reason in `faults`, so that one student's bad
    zip does not stop the class.
    """

    def __init__(
        self, languages: Languages, problems: list[str], scratch: Path, drivers: list[Drivers]
    ) -> None:
        self._drivers = drivers
        self._languages, self._problems, self._scratch = languages, problems, scratch
        self._bytes_left = archive.MAX_BYTES
        self._folders: dict[Item, Path] = {}
        self._listings: dict[Item, list[Item]] = {}
        self._starts: dict[Item, bool] = {}
        self.faults: dict[Item, str] = {}  # why a container cannot be opened
        self.skipped: list[str] = []  # links and environments, which are never looked into

    def given(self, paths: list[Path]) -> list[Item]:
        """Makes an item of each path, leaving out those that lie within another."""
        for path in paths:
            if not path.exists():
                raise UsageError("no such file or folder; check the path", path)
        paths = [path.absolute() for path in paths]  # until then, `.` has no name
        whole = dict.fromkeys(Path(path.parent.resolve(), path.name) for path in paths)
        whole = dict.fromkeys(path.resolve() if path.name == ".." else path for path in whole)
        return [Item(short_path(p), p) for p in whole if not any(up in whole for up in p.parents)]

    def listing(self, container: Item) -> list[Item]:
        if container not in self._listings:
            self._listings[container] = []
            try:
                self._listings[container] = self._list(container)
            except UsageError as error:
                self.faults[container] = error.text
            except OSError as error:
                self.faults[container] = f"cannot be read: {error.strerror or error}"
        return self._listings[container]

    def has(self, container: Item, name: str) -> bool:
        """Whether it holds an entry of this name. Unlike `listing`, this sees hidden ones."""
        self.listing(container)
        return container in self._folders and (self._folders[container] / name).exists()

    def files(self, item: Item, key: str = "") -> Iterator[tuple[str, Item]]:
        """Yields each file below an item, with its path from it. A broken archive is a file."""
        if item.is_container and (self.listing(item) or item not in self.faults):
            for inside in self.listing(item):
                yield from self.files(inside, f"{key}/{inside.name}" if key else inside.name)
        else:
            yield key or item.name, item

    def skipped_in(self, item: Item, key: str = "") -> list[str]:
        """Returns the links and environments below an item, with paths as `files` gives them."""
        below = (shown for shown in self.skipped if shown.startswith(f"{item.shown}/"))
        return [f"{key}{shown.removeprefix(item.shown)}".lstrip("/") for shown in below]

    def is_source(self, file: Item) -> bool:
        return bool(self._languages.for_file(file.name)) and file.path.is_file()

    def is_aside(self, key: str, file: Item) -> bool:
        """Whether it is a test, a generator or the like, rather than a solution."""
        return all(main_file.is_aside(Place(key, file.path), one) for one in self._problems)

    def starts(self, file: Item) -> bool:
        """Whether it is a source at which a program can start, or that a driver can call."""
        if file not in self._starts:
            text = self.text(file) if self.is_source(file) else ""
            self._starts[file] = bool(text.strip()) and (
                is_notebook(file.name)
                or quirks.of(self._languages.for_file(file.name)[0]).starts(text)
                or any(driver.provided_by(text) for driver in self._drivers_for(file))
            )
        return self._starts[file]

    def programs(self, files: dict[str, Item]) -> list[str]:
        """Returns the keys of the files that are programs of their own.

        These are the files of the last attempt that can start a program, less the tests and less
        any file that another in its folder imports or includes. Neither rule leaves out them all.
        Where there is a driver, any source may be a try at the function, even under a wrong name.
        """
        last = last_attempt(files)[0]
        driven = {f for f in last.values() if self._drivers_for(f) and self.text(f).strip()}
        tries = driven - self._linked_parts(driven)
        found = [k for k, f in last.items() if f in tries or (self.starts(f) and f not in driven)]
        found = [key for key in found if not self.is_aside(key, files[key])] or found
        used = set()  # by the student's own name for a file, which a site may have changed
        for key in found if len(found) > 1 else ():
            named = re.findall(r"[\w-]+", " ".join(_USES.findall(self.text(files[key]))))
            folder = files[key].path.parent
            used |= {(folder, word) for word in set(named) - {Path(key).stem}}
        return [
            key for key in found if (files[key].path.parent, Path(key).stem) not in used
        ] or found

    def _drivers_for(self, file: Item) -> list[DriverSources]:
        languages = self._languages.for_file(file.name) if self._drivers else []
        found = (drivers.of(language) for drivers in self._drivers for language in languages)
        return list(filter(None, found)) if file.path.is_file() else []

    def _linked_parts(self, files: set[Item]) -> set[Item]:
        """Finds the helpers and the test programs in languages whose files need no import.

        Such a file defines nothing that a driver calls. It is a test if it uses what a neighbour
        defines for the driver, and a helper if a neighbour uses what it defines.
        """
        defined, provided = {}, {}
        used: dict[Path, set[str]] = defaultdict(set)
        offered: dict[Path, set[str]] = defaultdict(set)
        needs: dict[Item, set[str]] = {}
        for file in files:
            drivers, text = self._drivers_for(file), self.text(file)
            if not (driving := drivers[0].driving).module:
                code = driving.quirks.masked(text)
                defined[file] = set(driving.definitions(code)) - {"main", "Main"}
                provided[file] = {name for one in drivers for name in one.provided_by(text)}
                needs[file] = words(code) - defined[file]
                used[file.path.parent] |= needs[file]
                offered[file.path.parent] |= provided[file]
        return {
            file
            for file in defined
            if not provided[file]
            if needs[file] & offered[file.path.parent]
            or (defined[file] & used[file.path.parent] and not self.starts(file))
        }

    def text(self, file: Item) -> str:
        try:
            with file.path.open("rb") as source:
                return decode(source.read(MIB))
        except OSError:
            return ""  # judging says why

    def _list(self, container: Item) -> list[Item]:
        if container.shown.count("/") > _FOLDER_DEPTH:
            raise UsageError("nests folders too deep")
        folder = container.path
        if container.is_archive:
            if archive.stem(container.name) is None:
                raise UsageError("cannot be unpacked: only zips and tar files can")
            folder = Path(tempfile.mkdtemp(dir=self._scratch), container.stem.strip(".") or "sent")
            folder.mkdir()
            max_bytes = min(container.max_bytes, self._bytes_left)
            self._bytes_left -= archive.unpack(container.path, folder, max_bytes, links=False)
        self._folders[container] = folder
        paths = []
        for path in sorted(path for path in folder.iterdir() if not is_litter(path.name)):
            # A link could lead to another student's file, or to the reference.
            if path.is_symlink() or (path.is_dir() and is_environment(path)):
                self.skipped.append(f"{container.shown}/{path.name}{'/' * path.is_dir()}")
            elif path.is_dir() or path.is_file():
                paths.append(path)
        alone = sum(path.is_dir() or archive.stem(path.name) is not None for path in paths) == 1
        max_bytes = container.max_bytes if alone else _STUDENT_BYTES
        archives = container.archives + container.is_archive
        return [Item(f"{container.shown}/{path.name}", path, max_bytes, archives) for path in paths]


def _archive_stem(name: str) -> str | None:
    other = _OTHER_ARCHIVE.search(name)
    return name[: other.start()] if other else archive.stem(name)


def last_attempt(files: dict[str, Item]) -> tuple[dict[str, Item], int]:
    """Keeps only the last of folders such as attempt-1/ and attempt-2/, and counts them."""
    attempts: dict[PurePosixPath, set[str]] = {}
    for folder in (folder for key in files for folder in PurePosixPath(key).parents):
        if _ATTEMPT.fullmatch(folder.name):
            attempts.setdefault(folder.parent, set()).add(folder.name)
    older = {top / n for top, names in attempts.items() for n in sorted(names, key=natural)[:-1]}
    last = {key: f for key, f in files.items() if older.isdisjoint(PurePosixPath(key).parents)}
    return last, max(map(len, attempts.values()), default=1)
