"""Sorts what a teacher has downloaded into one solution for each student."""

import contextlib
import re
import shutil
import statistics
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from judge.errors import UsageError
from judge.files import archive, cache
from judge.languages.table import Languages
from judge.model import MIB, Program
from judge.names import is_litter, natural
from judge.solutions.project import is_environment

_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_.*", re.S)
_CANVAS = re.compile(
    r"(?P<name>\D[^_]*)_(?:late_)?(?P<id>\d+)_(?:(?P<file>\d+)_.+|(?:text|link)\.html)", re.I | re.S
)
_SITE_PREFIX = re.compile(r"^[^/]+?_(?:\d+_assignsubmission_file_|\d+_\d+_)(?=[^/]+$)")
_STUDENT_BYTES = 64 * MIB  # what one student's zips may unpack to
_ZIP_DEPTH = 3
_MAX_FILES = 10_000


class Student(NamedTuple):
    name: str
    submission: str  # the file, as the teacher would find it
    program: Program | None
    fault: str = ""  # why there is no program


class Intake:
    def __init__(self, languages: Languages, scratch: Path) -> None:
        self._languages, self._scratch = languages, scratch
        self._unpacked: dict[Path, Path] = {}
        self._room = archive.MAX_BYTES

    def read(self, paths: list[Path]) -> list[Student]:
        for path in paths:
            if not path.exists():
                raise UsageError("no such file or folder; check the path", path)
        paths = list(dict.fromkeys(path.absolute() for path in paths))
        containers = [path for path in paths if path.is_dir() or _is_zip(path)]
        classes = self._classes(containers) if len(paths) > 1 else containers
        lists = [self._entries(path) for path in classes] + [[p for p in paths if p not in classes]]
        sent = [item for entries in lists for item in _by_student(entries).items()]
        if not sent:
            raise UsageError("holds no submissions", paths[0])
        namesakes, seen = Counter(name for (name, _), _ in sent), Counter[str]()
        students = []
        for (name, number), entries in sent:
            if namesakes[name] > 1:
                name = f"{name} ({number or entries[0].parent.name})"
            seen[name] += 1
            students.append(self._student(name + f" #{seen[name]}" * (seen[name] > 1), entries))
        return sorted(students, key=lambda student: natural(student.name))

    def _classes(self, containers: list[Path]) -> list[Path]:
        """Of several folders and zips, those that hold a class; `students/*` names one each."""
        counts = [self._count(path) for path in containers]
        mostly_single = counts and statistics.median_low(counts) <= 1
        if mostly_single and (len(counts) > 2 or max(counts) <= 2):
            return [path for path in containers if self._is_download(path)]
        return containers

    def _count(self, path: Path) -> int:
        try:
            files = (file for file in self._files([path], []).values() if file.stat().st_size)
            return sum(bool(self._languages.for_file(file.name)) for file in files)
        except (UsageError, OSError):
            return 0

    def _is_download(self, path: Path) -> bool:
        """Whether it is a class as Moodle or Canvas hands it out."""
        with contextlib.suppress(UsageError, OSError):
            names = [entry.name for entry in self._listing(path)]
            return any(_MOODLE.fullmatch(name) or _CANVAS.fullmatch(name) for name in names)
        return False

    def _listing(self, container: Path) -> list[Path]:
        folder = container if container.is_dir() else self._unpack(container, archive.MAX_BYTES)
        return sorted(path for path in folder.iterdir() if not is_litter(path.name))

    def _entries(self, container: Path) -> list[Path]:
        """What a class's folder or zip holds, below any wrapping."""
        entries = self._listing(container)
        if len(entries) == 1 and not _MOODLE.fullmatch((only := entries[0]).name):
            zipped_folder = only.is_dir() and not container.is_dir()
            if zipped_folder or self._is_download(only) or self._count(only) > 2:
                return self._listing(only)
        return entries

    def _student(self, name: str, entries: list[Path]) -> Student:
        bad_zips: list[str] = []
        try:
            files = self._files(entries, bad_zips)
            sources = self._sources(files)
        except (UsageError, OSError) as error:
            return Student(name, entries[0].name, None, f"cannot be read: {error}")
        if sources:
            shown = next(iter(sources)) if len(sources) == 1 else entries[0].name
            return Student(name, shown, Program(self._together(entries, files), sent=True))
        if bad_zips:
            fault = bad_zips[0]
        elif files:
            fault = f"no file in a known language: {_some(files)}"
        else:
            fault = "empty: no file was sent"
        return Student(name, entries[0].name, None, fault)

    def _together(self, entries: list[Path], files: dict[str, Path]) -> Path:
        """The one file or folder that holds a student's files, and nobody else's."""
        if len(files) == 1:
            return next(iter(files.values()))
        if len(entries) == 1 and all(file.is_relative_to(entries[0]) for file in files.values()):
            return entries[0]
        folder = Path(tempfile.mkdtemp(dir=self._scratch), "sent")
        for shown, file in files.items():
            copy = folder / (
                shown.partition("/")[2] if len(entries) == 1 else _SITE_PREFIX.sub("", shown)
            )
            if copy.exists():  # two uploads of one name are two candidates
                copy = folder / shown
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
        return folder

    def _sources(self, files: dict[str, Path]) -> dict[str, Path]:
        """The files in a known language. A copy, or an empty file, is no second candidate."""
        known = [item for item in files.items() if self._languages.for_file(item[1].name)]
        known = [(shown, path) for shown, path in known if path.stat().st_size] or known
        by_content = {cache.file_digest(path): (shown, path) for shown, path in known[::-1]}
        return dict(by_content.values())

    def _files(self, entries: list[Path], bad_zips: list[str]) -> dict[str, Path]:
        files = {}
        for entry in entries:
            for shown, path in self._walk(entry, entry.name, _ZIP_DEPTH, bad_zips):
                files[shown] = path
                if len(files) > _MAX_FILES:
                    raise UsageError(f"holds over {_MAX_FILES:,} files")
        return files

    def _walk(
        self, path: Path, shown: str, zips: int, bad_zips: list[str]
    ) -> Iterator[tuple[str, Path]]:
        if shown.count("/") > 30:
            raise UsageError("nests folders too deep")
        if _is_zip(path) and zips:
            try:
                folder = self._unpack(path, _STUDENT_BYTES)
            except UsageError as error:
                bad_zips.append(f"{shown} {error.text}")
            else:
                yield from self._walk(folder, shown, zips - 1, bad_zips)
        elif path.is_dir():
            for inside in sorted(path.iterdir()):
                # A link could lead to another student's file, or to the reference.
                if not (is_litter(inside.name) or inside.is_symlink() or is_environment(inside)):
                    yield from self._walk(inside, f"{shown}/{inside.name}", zips, bad_zips)
        elif path.is_file():
            yield shown, path

    def _unpack(self, file: Path, most: int) -> Path:
        if file not in self._unpacked:
            place = Path(tempfile.mkdtemp(dir=self._scratch), file.stem)
            place.mkdir()
            self._room -= archive.unpack(file, place, min(most, self._room), links=False)
            self._unpacked[file] = place
        return self._unpacked[file]


def _by_student(entries: list[Path]) -> dict[tuple[str, str], list[Path]]:
    """Entries by their student's name, and the id that a course site gave."""
    # Canvas gives each file a number of its own. Names such as hw_2026_1_ann.py share one.
    canvas = [found for entry in entries if (found := _CANVAS.fullmatch(entry.name))]
    is_canvas = len({found["file"] or found[0] for found in canvas}) == len(canvas)
    students: dict[tuple[str, str], list[Path]] = {}
    for entry in entries:
        key = (entry.name if entry.is_dir() else entry.stem), ""
        for site in (_CANVAS, _MOODLE) if is_canvas else (_MOODLE,):
            if found := site.fullmatch(entry.name):
                key = found["name"], found["id"]
        students.setdefault(key, []).append(entry)
    return students


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def _some(files: dict[str, Path]) -> str:
    return ", ".join(sorted(files)[:5]) + ", …" * (len(files) > 5)
