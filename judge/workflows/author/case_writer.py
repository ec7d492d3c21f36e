"""Writes cases into a problem's folder, whole or not at all, beside other judges that do too."""

import contextlib
import os
import signal
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from judge.errors import UsageError
from judge.files import atomic, lock
from judge.formats.casefolder import CASE_FILE
from judge.formats.native import CASE_NAME
from judge.model import Problem
from judge.sandbox.blob import Blob

_STOPS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class CaseWriter:
    """Choose a name and `put` the case within one `locked()`, or another judge may take it."""

    def __init__(self, problem: Problem) -> None:
        if not problem.authoring.case_folder:
            text = "has no folder for new cases; name a problem of a workspace (see `judge new`)"
            raise UsageError(text, problem.path)
        self.folder = problem.authoring.case_folder
        self._listings: dict[str, dict[str, list[str]]] = {}
        self._numbers: dict[str, int] = {}  # for each prefix, the first that may be free

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        self.folder.mkdir(parents=True, exist_ok=True)
        with lock.on_folder(self.folder):
            yield

    def files(self, name: str) -> list[Path]:
        """What lies there under a case's name.

        A folder is listed only once. What a judge has written since has one of two endings.
        """
        group, _, stem = name.rpartition("/")
        names = {*self._listing(group).get(stem, ()), f"{stem}.in", f"{stem}.ans"}
        paths = (os.path.join(self.folder, group, file) for file in sorted(names))
        return [Path(path) for path in paths if os.path.lexists(path)]

    def check_free(self, name: str) -> None:
        if not CASE_NAME.fullmatch(name):
            raise UsageError(f"{name!r} cannot name a case; use letters, digits, - and _")
        for existing in self.files(name):
            raise UsageError(
                "exists already, and is never overwritten; choose another name", existing
            )

    def free_name(self, prefix: str) -> str:
        """The prefix with the first number that no case has."""
        number = self._numbers.get(prefix, 1)
        while self.files(f"{prefix}{number}"):
            number += 1
        self._numbers[prefix] = number
        return f"{prefix}{number}"

    def put(self, name: str, given: Blob, answer: Blob, replace: bool = False) -> Path:
        """The input is what makes a case, so it appears last."""
        if not replace:
            self.check_free(name)
        target = self.folder / f"{name}.in"
        target.parent.mkdir(parents=True, exist_ok=True)
        # Under the lock two names will do, and the next case clears what a kill has left.
        draft_input, draft_answer = map(target.with_name, (".draft-input", ".draft-answer"))
        try:
            with atomic.naming(target):
                given.save(draft_input)
                answer.save(draft_answer)
            with _undisturbed():
                target.unlink(missing_ok=True)
                draft_answer.replace(self.folder / f"{name}.ans")
                draft_input.replace(target)
        except BaseException:
            draft_input.unlink(missing_ok=True)
            draft_answer.unlink(missing_ok=True)
            raise
        return target

    def _listing(self, group: str) -> dict[str, list[str]]:
        """The files of a folder, by the name of their case."""
        if group not in self._listings:
            folder, listing = self.folder / group, defaultdict(list)
            for file in os.listdir(folder) if folder.is_dir() else ():
                if found := CASE_FILE.fullmatch(file):
                    listing[found[1]].append(file)
            self._listings[group] = listing
        return self._listings[group]


@contextlib.contextmanager
def _undisturbed() -> Iterator[None]:
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _STOPS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
