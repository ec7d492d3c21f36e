"""Writes cases into a problem's folder, whole or not at all."""

import contextlib
import fcntl
import itertools
import os
import signal
from collections.abc import Iterator
from pathlib import Path

from judge.errors import UsageError
from judge.formats.casefolder import CASE_FILE
from judge.formats.native import CASE_NAME
from judge.model import Problem
from judge.sandbox.blob import Blob

_STOPS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class CaseWriter:
    def __init__(self, problem: Problem) -> None:
        if not problem.authoring.case_folder:
            text = "has no folder for new cases; name a problem of a workspace (see `judge new`)"
            raise UsageError(text, problem.path)
        self.folder = problem.authoring.case_folder
        self._cases = problem.cases

    def holding(self, given: Blob) -> Path | None:
        """The case that has this input already."""
        digest = given.digest()
        same_size = (case.input for case in self._cases if case.input.stat().st_size == given.size)
        return next((path for path in same_size if Blob.open(path).digest() == digest), None)

    def files(self, name: str) -> list[Path]:
        """What lies there under a case's name."""
        place = self.folder / name
        names = os.listdir(place.parent) if place.parent.is_dir() else []
        found = (CASE_FILE.fullmatch(file) for file in names if file.startswith(place.name))
        return sorted(place.parent / file[0] for file in found if file and file[1] == place.name)

    def check_free(self, name: str) -> None:
        if not CASE_NAME.fullmatch(name):
            raise UsageError(f"{name!r} cannot name a case; use letters, digits, - and _")
        for existing in self.files(name):
            raise UsageError(
                "exists already, and is never overwritten; choose another name", existing
            )

    def free_name(self, prefix: str) -> str:
        """The prefix with the first number that no case has."""
        names = (f"{prefix}{number}" for number in itertools.count(1))
        return next(name for name in names if not self.files(name))

    def put(self, name: str, given: Blob, answer: Blob, replace: bool = False) -> Path:
        """The input is what makes a case, so it appears last."""
        target = self.folder / f"{name}.in"
        drafts = self.folder / ".draft-input", self.folder / ".draft-answer"
        with self._locked():
            if not replace:
                self.check_free(name)
            try:
                given.save(drafts[0])
                answer.save(drafts[1])
                target.parent.mkdir(parents=True, exist_ok=True)
                with _undisturbed():
                    target.unlink(missing_ok=True)
                    drafts[1].replace(self.folder / f"{name}.ans")
                    drafts[0].replace(target)
            finally:
                for draft in drafts:
                    draft.unlink(missing_ok=True)
        return target

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        self.folder.mkdir(parents=True, exist_ok=True)
        lock = os.open(self.folder, os.O_RDONLY)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
        finally:
            os.close(lock)


@contextlib.contextmanager
def _undisturbed() -> Iterator[None]:
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _STOPS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
