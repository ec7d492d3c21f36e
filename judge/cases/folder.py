"""The files of a problem's cases. Nothing else in the judge writes or removes one."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from judge.errors import UsageError
from judge.files import lock, transaction
from judge.formats import casefolder
from judge.formats.casefolder import FolderListing, Listing, Pair
from judge.model import case_names
from judge.sandbox.blob import Blob


class CaseFolder:
    """Choose a name and write the case within one `locked()`, or another judge may take it."""

    def __init__(self, path: Path, earlier: Listing | None = None) -> None:
        """An `earlier` listing spares it reading a folder again, unless that has changed since."""
        self.path = path
        self._earlier = earlier.folders if earlier else {}
        self._listings: dict[str, FolderListing] = {}
        self._numbers: dict[str, int] = {}  # for each prefix, the first that may be free
        self._written_in: set[Path] = set()  # folders, since the lock was taken

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        self.path.mkdir(parents=True, exist_ok=True)
        with lock.on_folder(self.path):
            for folder in self._listings:  # a judge may have been killed there since it was listed
                transaction.finish(self.path / folder)
            try:
                yield
            finally:
                while self._written_in:
                    transaction.tidy(self._written_in.pop())

    def pairs(self) -> list[Pair]:
        """The cases that are there now, including those written since the problem was loaded."""
        return Listing(self.path).pairs()

    def new_pair(self, name: str) -> tuple[Path, Path]:
        """Where the judge puts the input and the answer of a new case."""
        return self.path / f"{name}.in", self.path / f"{name}.ans"

    def files(self, name: str) -> list[Path]:
        """Every file under a case's name, with inputs before answers.

        A folder is listed only once. Whatever a judge has written since is a `new_pair`.
        """
        folder, stem = case_names.split(name)
        names = {*self._listing(folder).entries(stem), f"{stem}.in", f"{stem}.ans"}
        in_order = sorted(names, key=lambda file: (not casefolder.is_input(file), file))
        paths = (f"{self.path}/{case_names.join(folder, file)}" for file in in_order)
        return [Path(path) for path in paths if os.path.lexists(path)]

    def check_valid(self, name: str) -> None:
        if not case_names.is_valid(name):
            raise UsageError(f"{name!r} cannot name a case; use letters, digits, - and _")

    def check_free(self, name: str) -> None:
        self.check_valid(name)
        for existing in self.files(name):
            raise UsageError(
                "exists already, and is never overwritten; choose another name", existing
            )

    def free_names(self, prefix: str) -> Iterator[str]:
        """The prefix with each number that no case has, from the lowest."""
        number = self._numbers.get(prefix, 1)
        folder, start = case_names.split(prefix)
        listed = self._listing(folder)
        while f"{start}{number}" in listed or self.files(f"{prefix}{number}"):
            number += 1
        self._numbers[prefix] = number
        while True:
            if not self.files(f"{prefix}{number}"):
                yield f"{prefix}{number}"
            number += 1

    def create(self, name: str, given: Blob, answer: Blob) -> Pair:
        self.check_free(name)
        new_input, new_answer = self.new_pair(name)
        self._write({new_answer: answer, new_input: given})
        return Pair(name, new_input, new_answer)

    def write(self, name: str, given: Blob, answer: Blob | None) -> None:
        """Writes both files or neither. Existing files keep their names, such as `.out`."""
        files, (new_input, new_answer) = self.files(name), self.new_pair(name)
        inputs = [file for file in files if casefolder.is_input(file.name)]
        answers = [file for file in files if file not in inputs]
        contents = dict.fromkeys(answers or [new_answer], answer) if answer else {}
        self._write(contents | dict.fromkeys(inputs or [new_input], given))

    def lacks_answer(self, name: str) -> bool:
        files = self.files(name)
        return bool(files) and all(casefolder.is_input(file.name) for file in files)

    def add_answer(self, name: str, answer: Blob) -> bool:
        """Writes an answer beside an input that has none. Returns whether it did."""
        if is_needed := self.lacks_answer(name):
            self._write({self.new_pair(name)[1]: answer})
        return is_needed

    def remove(self, name: str) -> list[Path]:
        """Returns the files that were removed. The input goes first, and with it the case."""
        files = self.files(name)
        for file in files:
            file.unlink(missing_ok=True)
        folder, stem = case_names.split(name)
        self._listing(folder).forget(stem)
        return files

    def _listing(self, folder: str) -> FolderListing:
        if folder not in self._listings:
            listing = self._earlier.get(folder)
            if not (listing and listing.is_current):
                listing = FolderListing(self.path / folder)
            self._listings[folder] = listing
        return self._listings[folder]

    def _write(self, contents: dict[Path, Blob]) -> None:
        """Give the input last: it is what makes a case, so it must not appear before its answer."""
        folder = next(iter(contents)).parent
        if folder not in self._written_in:
            folder.mkdir(parents=True, exist_ok=True)
            self._written_in.add(folder)
        transaction.write(folder, {file.name: blob.chunks() for file, blob in contents.items()})
