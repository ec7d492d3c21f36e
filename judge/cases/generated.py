"""The cases that the judge generated, and the record of what it made them from.

Rewriting `.generated.json` for each case would take quadratic time. So each case's entry goes to
a journal before its files are touched, and the journal is merged in at the end or, after a kill,
by the next generation. The journal's lock lets one generation run at a time.
"""

import contextlib
import json
import threading
from collections.abc import Iterator
from typing import BinaryIO, Literal

from judge.cases.folder import CaseFolder
from judge.errors import JudgingError, short_path, warn
from judge.files import atomic, lock
from judge.formats import generation_file
from judge.formats.generation_file import Entry
from judge.judging import casefiles
from judge.model import case_names
from judge.sandbox.blob import Blob


class GeneratedCases:
    """`CaseSet.generated` is one. Call `store`, `discard` and `forget` within `writing()`."""

    def __init__(self, folder: CaseFolder) -> None:
        self._folder = folder
        self._path = folder.path / generation_file.NAME
        self._journal_path = folder.path / ".generated.journal"
        self._journal: BinaryIO | None = None
        self._written: dict[str, Entry] = {}  # cases that need not be read back to be believed
        self._journal_lock = threading.Lock()
        self._damaged = False
        self.entries = self._read()

    @property
    def has_journal(self) -> bool:
        """Whether another generation is running, or was killed."""
        return self._journal_path.exists()

    @property
    def edges(self) -> set[str]:
        """The names of the cases that `--edges` made."""
        return generation_file.edges(self.entries)

    def is_current(self, name: str, origin: Entry) -> bool:
        """Whether the case was made from `origin`, and is as it was made."""
        return self.entries.get(name) == origin | self._on_disk(name)

    def is_untouched(self, name: str) -> bool:
        """Whether the case was generated, and none of its files has been edited since."""
        return name in self.entries and self._on_disk(name).items() <= self.entries[name].items()

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        """Waits for other generations, and takes in what they made."""
        self._folder.path.mkdir(parents=True, exist_ok=True)
        with lock.on_file(self._journal_path) as journal:
            self.entries = self._read()
            if self._damaged:
                warn(f"{short_path(self._path)} is damaged, so every case counts as made by hand")
            self._merge(journal)
            self._journal = journal
            try:
                yield
            finally:
                with self._journal_lock:
                    self._journal = None
                self._merge(journal)
                self._journal_path.unlink()

    def store(
        self, name: str, origin: Entry, given: Blob, answer: Blob
    ) -> Literal["made", "unchanged", "kept"]:
        """Writes a case. One of that name that was added or edited by hand is kept instead."""
        fresh = {"in": given.digest(), "ans": answer.digest()}
        with self._folder.locked(), self._journal_lock:
            found, recorded = self._on_disk(name), self.entries.get(name)
            if found and recorded is None:
                return "unchanged" if found == fresh else "kept"
            if not found.items() <= {*fresh.items(), *(recorded or {}).items()}:
                return "kept"
            if not self._journal:
                raise JudgingError("the generation was stopped")
            with atomic.naming(self._journal_path):
                self._journal.write(json.dumps([name, origin | fresh]).encode() + b"\n")
                self._journal.flush()
            if found != fresh:
                self._folder.write(name, given, answer)
            self._written[name] = origin | fresh
            return "unchanged" if found == fresh else "made"

    def discard(self, name: str) -> bool:
        """Removes a generated case, unless it was edited. Returns whether any file went."""
        with self._folder.locked():
            if not self.is_untouched(name):
                return False
            files = self._folder.remove(name)
            self.forget(name)
        return bool(files)

    def forget(self, name: str) -> None:
        """Drops a case's entry. If its files are still there, it now counts as made by hand."""
        if self.entries.pop(name, None) is not None:
            atomic.write(self._path, generation_file.content(self.entries))

    def _on_disk(self, name: str) -> Entry:
        start = len(case_names.split(name)[1]) + 1
        files = self._folder.files(name)
        return {file.name[start:]: casefiles.read_answer(file, True).digest() for file in files}

    def _read(self) -> dict[str, Entry]:
        entries = generation_file.read(self._folder.path)
        self._damaged = entries is None
        return entries or {}

    def _merge(self, journal: BinaryIO) -> None:
        """An entry whose case was never written leaves the earlier entry in force."""
        changed = False
        for line in self._journal_path.read_bytes().splitlines():
            with contextlib.suppress(ValueError, TypeError):  # a kill cut the line short
                name, entry = json.loads(line)
                if self._written.get(name) == entry or self._has_replaced(name, entry):
                    self.entries[name], changed = entry, True
        if changed:
            if self._damaged:  # as by a merge conflict, which its owner may still resolve
                self._path.replace(self._path.with_suffix(".damaged"))
                self._damaged = False
            atomic.write(self._path, generation_file.content(self.entries))
        journal.truncate(0)
        self._written.clear()

    def _has_replaced(self, name: str, entry: Entry) -> bool:
        """Whether the files show that the write of a journal's entry took place."""
        found = self._on_disk(name).items()
        return found <= entry.items() or not found <= self.entries.get(name, {}).items()
