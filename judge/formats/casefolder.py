"""Finds the cases in a folder: NAME.in with NAME.ans or NAME.out."""

import itertools
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from judge.errors import UsageError, short_path
from judge.files import transaction
from judge.model import case_names
from judge.names import is_litter, natural

# Notepad adds .txt, and Explorer hides that it did.
CASE_FILE = re.compile(r"(.+)\.(in|ans|out)(?:\.txt)?", re.I | re.S)


class Pair(NamedTuple):
    name: str  # with its folders
    input: Path
    answer: Path | None


def is_input(file: str) -> bool:
    """Whether the name of a case's file is that of its input."""
    return file.lower().removesuffix(".txt").endswith(".in")


class FolderListing:
    """The case files of one folder, in no order.

    A folder may hold tens of thousands, but they have few endings. So it keeps the set of stems
    that have each ending, and most questions are answered by comparing whole sets. If a judge was
    killed while it wrote a case there, that write is completed first.
    """

    def __init__(self, path: Path) -> None:
        transaction.finish(path)
        self.path, self._stamp = path, _stamp(path)
        stems, self.subfolders = _read(path) if path.is_dir() else ({}, [])
        self._stems = dict(sorted(_of_cases(stems).items()))  # by ending, such as ".in"
        self._input_endings = list(filter(is_input, self._stems))
        self._answer_endings = [ending for ending in self._stems if not is_input(ending)]
        self.inputs = self._with_any(self._input_endings)
        self.answers = self._with_any(self._answer_endings)
        self._named_as_files = list(filter(None, map(CASE_FILE.fullmatch, self.subfolders)))

    @property
    def is_current(self) -> bool:
        """Whether no file has come or gone since the folder was read."""
        return self._stamp == _stamp(self.path)

    def __contains__(self, stem: str) -> bool:
        return stem in self.inputs or stem in self.answers

    def input_file(self, stem: str) -> Path:
        return self._first(stem, self._input_endings)

    def answer_file(self, stem: str) -> Path:
        return self._first(stem, self._answer_endings)

    def twins(self) -> Iterator[tuple[Path, Path]]:
        """Yields each file that doubles another, as 1.out does 1.ans, and the one that counts."""
        for endings in (self._input_endings, self._answer_endings):
            for one, later in itertools.combinations(endings, 2):
                for stem in self._stems[one] & self._stems[later]:
                    yield self.path / (stem + later), self._first(stem, endings)

    def entries(self, stem: str) -> list[str]:
        """Everything that is named as a file of this case would be, even a folder."""
        files = [stem + ending for ending, stems in self._stems.items() if stem in stems]
        return files + [found[0] for found in self._named_as_files if found[1] == stem]

    def forget(self, stem: str) -> None:
        """Call it when a case's files have been removed."""
        for stems in (self.inputs, self.answers, *self._stems.values()):
            stems.discard(stem)

    def _first(self, stem: str, endings: list[str]) -> Path:
        for ending in endings:
            if stem in self._stems[ending]:
                return self.path / (stem + ending)
        raise KeyError(stem)

    def _with_any(self, endings: list[str]) -> set[str]:
        sets = [self._stems[ending] for ending in endings]
        return sets[0] if len(sets) == 1 else set().union(*sets)


def _read(folder: Path) -> tuple[dict[str, set[str]], list[str]]:
    """The stems of the files that are not hidden, by what follows the last dot; and the folders."""
    stems: dict[str, set[str]] = defaultdict(set)
    subfolders = []
    descriptor = os.open(folder, os.O_RDONLY)  # with it, `scandir` builds no path for each entry
    try:
        for entry in os.scandir(descriptor):
            stem, _, extension = entry.name.rpartition(".")
            if entry.is_dir():
                subfolders.append(entry.name)
            elif stem and stem[0] != ".":
                stems[extension].add(stem)
    finally:
        os.close(descriptor)
    return stems, subfolders


def _of_cases(by_extension: dict[str, set[str]]) -> dict[str, set[str]]:
    """Keeps the files of cases, by their whole endings: that of 1.in.txt is `.in.txt`."""
    by_ending: dict[str, set[str]] = {}
    for extension, stems in by_extension.items():
        if CASE_FILE.fullmatch(f"stem.{extension}"):
            by_ending[f".{extension}"] = stems
            continue
        for stem in stems:
            if found := CASE_FILE.fullmatch(f"{stem}.{extension}"):
                by_ending.setdefault(found[0].removeprefix(found[1]), set()).add(found[1])
    return by_ending


def _stamp(folder: Path) -> int | None:
    return folder.stat().st_ctime_ns if folder.is_dir() else None


class Listing:
    """The cases below a folder. Links are followed.

    Making their paths and putting them in order costs several times as much as finding them, so
    only `pairs` does that. Raises UsageError if a case has two inputs or two answers that differ.
    """

    def __init__(self, top: Path) -> None:
        self.folders: dict[str, FolderListing] = {}  # by their names below the top, which is ""
        self._walk(top, "", ())
        self._check_twins()

    def names(self, holding: str = "") -> list[str]:
        """The names of the cases whose stems hold this text, in no order."""
        names: list[str] = []
        for folder, files in self.folders.items():
            prefix = case_names.join(folder, "")
            names += [prefix + stem for stem in files.inputs if holding in stem]
        return names

    def groups(self) -> list[str]:
        """The folders at the top that have a case below them, in natural order."""
        used = (folder for folder, files in self.folders.items() if folder and files.inputs)
        groups = set(map(case_names.group_of_folder, used))
        return sorted(groups, key=lambda group: natural(f"{group}/"))

    def pairs(self) -> list[Pair]:
        """The cases in natural order."""
        pairs = []
        for folder, files in self.folders.items():
            for stem in files.inputs:
                answer = files.answer_file(stem) if stem in files.answers else None
                pairs.append(Pair(case_names.join(folder, stem), files.input_file(stem), answer))
        return sorted(pairs, key=lambda pair: natural(pair.name))

    def notes(self) -> list[str]:
        """A note on each answer that has no input."""
        strays = sorted(
            files.answer_file(stem)
            for files in self.folders.values()
            for stem in files.answers - files.inputs
        )
        paths = (short_path(path) for path in strays if path.name != "a.out")
        return [f"{path} has no input beside it, so it is no case" for path in paths]

    def _walk(self, path: Path, folder: str, above: tuple[str, ...]) -> None:
        """`above` holds the real paths on the way down, so that a link to one does not loop."""
        if (real := os.path.realpath(path)) in above:
            return
        self.folders[folder] = files = FolderListing(path)
        for name in sorted(files.subfolders):
            if not is_litter(name):
                self._walk(path / name, case_names.join(folder, name), (*above, real))

    def _check_twins(self) -> None:
        for twin, first in sorted(one for files in self.folders.values() for one in files.twins()):
            if not _have_same_content(first, twin):
                raise UsageError(f"differs from {first.name} beside it; keep one of the two", twin)


def _have_same_content(one: Path, other: Path) -> bool:
    import filecmp

    return filecmp.cmp(one, other, shallow=False)


def files_below(
    folder: Path, prefix: str = "", above: tuple[str, ...] = (), litter: bool = False
) -> Iterator[tuple[Path, str, str]]:
    """Yields each file below a folder: its folder, that folder as a prefix, and its name.

    Links are followed. `above` holds the real paths of the folders on the way down, so that a link
    to one of them does not loop. With `litter`, hidden files and backups are included too.
    """
    real = os.path.realpath(folder)
    if real in above or not folder.is_dir():
        return
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if not litter and is_litter(entry.name):
            continue
        if entry.is_dir():
            below = f"{prefix}{entry.name}/"
            yield from files_below(folder / entry.name, below, (*above, real), litter)
        else:
            yield folder, prefix, entry.name
