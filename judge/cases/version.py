"""Tells whether a case's files are still those that someone saw."""

import hashlib
from typing import NamedTuple

from judge.judging import casefiles
from judge.model import Case
from judge.sandbox.blob import Blob
from judge.text import is_utf16


class Version(NamedTuple):
    """The digests of an input and its answer.

    They leave out what a text box does not give back: the kind of line ending, a byte-order mark,
    and whether the last line is ended.
    """

    input: str
    answer: str

    @classmethod
    def of(cls, given: Blob, answer: Blob) -> "Version":
        return cls(_digest(given), _digest(answer))

    @classmethod
    def on_disk(cls, case: Case) -> "Version":
        """A file that is missing counts as an empty one."""
        files = (file if file and file.exists() else None for file in (case.input, case.answer))
        return cls.of(*(casefiles.read_answer(file, False) for file in files))

    @classmethod
    def parse(cls, text: str) -> "Version":
        given, _, answer = text.partition("-")
        return cls(given, answer)

    def __str__(self) -> str:
        return f"{self.input}-{self.answer}"


def _digest(file: Blob) -> str:
    summary, last = hashlib.sha256(), b"\n"
    is_text = not is_utf16(file.read(0, 2))  # which cleaning refuses, though an editor may mend it
    for chunk in casefiles.cleaned(file, "") if is_text else file.chunks():
        summary.update(chunk)
        last = chunk[-1:] or last
    summary.update(b"" if last == b"\n" else b"\n")
    return summary.hexdigest()[:32]
