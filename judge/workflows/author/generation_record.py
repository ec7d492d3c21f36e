"""Which cases of a folder were generated, and from what.

Rewriting `.generated.json` for each case would take quadratic time. So each case's entry goes to
a journal before its files are touched, and the journal is merged in at the end or, after a kill,
by the next generation. The journal's lock lets one generation run at a time.
"""

import contextlib
import json
import threading
from collections.abc import Iterator
from typing import BinaryIO

from judge.errors import JudgingError, short_path, warn
from judge.files import atomic, lock
from judge.judging import casefiles
from judge.sandbox.blob import Blob
from judge.workflows.author.case_writer import CaseWriter

Digests = dict[str, str]  # of a case's files, by ending; in an entry also of its sources, as "from"
EDGE = {"by": "edges"}  # in the entry of a case that comes from the description


class GenerationRecord:
    def __init__(self, writer: CaseWriter) -> None:
        self._writer = writer
        self._path = writer.folder / ".generated.json"
        self._journal_path = writer.folder / ".generated.journal"
        self._journal: BinaryIO | None = None
        self._journal_lock = threading.Lock()
        self._damaged = False
        self.entries = self._read()

    @property
    def has_journal(self) -> bool:
        """Whether another generation is running, or was killed."""
        return self._journal_path.exists()

    @property
    def edges(self) -> set[str]:
        return {name for name, entry in self.entries.items() if EDGE.items() <= entry.items()}

    def is_current(self, name: str, origin: Digests) -> bool:
        return self.entries.get(name) == origin | self.on_disk(name)

    def on_disk(self, name: str) -> Digests:
        start = len(name.rpartition("/")[2]) + 1
        files = self._writer.files(name)
        return {file.name[start:]: casefiles.read_answer(file, True).digest() for file in files}

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        """Wait for other generations, and take in what they made."""
        self._writer.folder.mkdir(parents=True, exist_ok=True)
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

    def put(self, name: str, entry: Digests, files: tuple[Blob, Blob] | None) -> None:
        """Record a case, and write its input and answer unless they are there already."""
        with self._journal_lock:
            if not self._journal:
                raise JudgingError("the generation was stopped")
            with atomic.naming(self._journal_path):
                self._journal.write(json.dumps([name, entry]).encode() + b"\n")
                self._journal.flush()
            if files:
                self._writer.put(name, *files, replace=True)

    def forget(self, name: str) -> None:
        """Drop the entry of a case that is gone. Call it while `writing`."""
        if self.entries.pop(name, None) is not None:
            self._save()

    def _read(self) -> dict[str, Digests]:
        self._damaged = False
        try:
            cases = json.loads(self._path.read_bytes())["cases"]
            return {name: dict(entry) for name, entry in cases.items()}
        except FileNotFoundError:
            return {}
        except (ValueError, KeyError, TypeError, AttributeError):
            self._damaged = True
            return {}

    def _merge(self, journal: BinaryIO) -> None:
        """An entry whose case was never written leaves the earlier entry in force."""
        changed = False
        for line in self._journal_path.read_bytes().splitlines():
            with contextlib.suppress(ValueError, TypeError):  # a kill cut the line short
                name, entry = json.loads(line)
                found = self.on_disk(name).items()
                if found <= entry.items() or not found <= self.entries.get(name, {}).items():
                    self.entries[name], changed = entry, True
        if changed:
            if self._damaged:  # as by a merge conflict, which its owner may still mend
                self._path.replace(self._path.with_suffix(".damaged"))
                self._damaged = False
            self._save()
        journal.truncate(0)

    def _save(self) -> None:
        text = json.dumps({"version": 1, "cases": self.entries}, indent=1, sort_keys=True)
        atomic.write(self._path, f"{text}\n".encode())
