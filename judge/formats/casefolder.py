"""Finds the cases in a folder: NAME.in with NAME.ans or NAME.out."""

import os
import re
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
    """The case files of one folder, by the stems of their cases.

    A folder may hold tens of thousands, so they are kept as plain text, and in no order. If a
    judge was killed while it wrote a case there, that write is completed first.
    """

    def __init__(self, path: Path) -> None:
        transaction.finish(path)
        self.path, self._stamp = path, _stamp(path)
        self.inputs: dict[str, str] = {}
        self.answers: dict[str, str] = {}
        self.twins: dict[str, list[str]] = {}  # any further files, such as 1.out beside 1.ans
        self.subfolders: list[str] = []
        if path.is_dir():
            self._read()
        self._named_as_files = list(filter(None, map(CASE_FILE.fullmatch, self.subfolders)))

    @property
    def is_current(self) -> bool:
        """Whether no file has come or gone since the folder was read."""
        return self._stamp == _stamp(self.path)

    def __contains__(self, stem: str) -> bool:
        return stem in self.inputs or stem in self.answers

    def entries(self, stem: str) -> list[str]:
        """Everything that is named as a file of this case would be, even a folder."""
        files = (self.inputs.get(stem), self.answers.get(stem), *self.twins.get(stem, ()))
        folders = (found[0] for found in self._named_as_files if found[1] == stem)
        return [*filter(None, files), *folders]

    def forget(self, stem: str) -> None:
        """Call it when a case's files have been removed."""
        for files in (self.inputs, self.answers, self.twins):
            files.pop(stem, None)

    def _read(self) -> None:
        """Of two inputs or two answers of a case, the one whose name sorts first counts."""
        usual = {"in": self.inputs, "ans": self.answers, "out": self.answers}
        for entry in os.scandir(self.path):
            file = entry.name
            if entry.is_dir():
                self.subfolders.append(file)
                continue
            if file[0] == ".":  # no other litter ends as a case's file does
                continue
            stem, _, ending = file.rpartition(".")
            if stem and ending in usual:  # which spares most files the regular expression
                side = usual[ending]
            elif found := CASE_FILE.fullmatch(file):
                stem, side = found[1], self.inputs if is_input(file) else self.answers
            else:
                continue
            if (twin := side.setdefault(stem, file)) is not file:
                side[stem], further = sorted((twin, file))
                self.twins.setdefault(stem, []).append(further)


class Listing:
    """The cases below a folder. Links are followed.

    Making their paths and putting them in order costs several times as much as finding them, so
    only `pairs` does that. Raises UsageError if a case has two inputs or two answers that differ.
    """

    def __init__(self, top: Path) -> None:
        self.folders: dict[str, FolderListing] = {}  # by their names below the top, which is ""
        self._walk(top, "", ())
        self._check_twins()

    def names(self) -> list[str]:
        """The names of the cases, in no order."""
        names: list[str] = []
        for folder, files in self.folders.items():
            names += [f"{folder}/{stem}" for stem in files.inputs] if folder else files.inputs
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
            prefix, path = case_names.join(folder, ""), files.path
            for stem, given in files.inputs.items():
                answer = files.answers.get(stem)
                pairs.append(Pair(prefix + stem, path / given, path / answer if answer else None))
        return sorted(pairs, key=lambda pair: natural(pair.name))

    def notes(self) -> list[str]:
        """A note on each answer that has no input."""
        strays = sorted(
            files.path / file
            for files in self.folders.values()
            for stem, file in files.answers.items()
            if stem not in files.inputs and file != "a.out"
        )
        return [f"{short_path(path)} has no input beside it, so it is no case" for path in strays]

    def _walk(self, path: Path, folder: str, above: tuple[str, ...]) -> None:
        """`above` holds the real paths on the way down, so that a link to one does not loop."""
        if (real := os.path.realpath(path)) in above:
            return
        self.folders[folder] = files = FolderListing(path)
        for name in sorted(files.subfolders):
            if not is_litter(name):
                self._walk(path / name, case_names.join(folder, name), (*above, real))

    def _check_twins(self) -> None:
        twins = (
            (files.path / file, (files.inputs if is_input(file) else files.answers)[stem])
            for files in self.folders.values()
            for stem, further in files.twins.items()
            for file in further
        )
        for path, first in sorted(twins):
            if not _have_same_content(path.with_name(first), path):
                raise UsageError(f"differs from {first} beside it; keep one of the two", path)


def _stamp(folder: Path) -> int | None:
    return folder.stat().st_ctime_ns if folder.is_dir() else None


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
