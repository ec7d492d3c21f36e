"""What can go wrong, sorted by whose fault it is."""

import os
from pathlib import Path

from judge.names import safe


def short_path(path: Path | str) -> str:
    """A path as the user would type it from here."""
    return str(path).removeprefix(os.getcwd().rstrip("/") + "/")


def warn(text: str) -> None:
    """Tell the user of something that does not stop the work."""
    import logging

    logging.getLogger("judge").warning("%s", safe(text))


class JudgeError(Exception):
    """The base of every error that the judge raises on purpose."""


class UsageError(JudgeError):
    """A wrong call, spec or case file. Reads `file:line: what is wrong, and what to do`."""

    def __init__(self, text: str, path: Path | str | None = None, line: int = 0) -> None:
        place = path and short_path(path) + (f":{line}" if line else "")
        super().__init__(f"{place}: {text}" if place else text)
        self.text, self.path = text, path


class Unsupported(UsageError):
    """A language or a feature that this judge or this machine lacks."""


class CompileError(JudgeError):
    """A program does not compile. The text is the compiler's."""


class JudgingError(JudgeError):
    """The sandbox, a checker or an interactor failed: never the submission's fault."""


class Cancelled(JudgeError):
    """The work was called off, so it has no result."""

    def __init__(self, text: str = "judging was stopped") -> None:
        super().__init__(text)
