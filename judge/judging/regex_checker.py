"""`checker: regex`: judges an output by its answer's patterns, and checks those patterns.

The searches are made by `standalone/patterns.py`, in a process that can be stopped. Starting one
takes longer than most runs do, so an idle one is kept for the next case.
"""

import atexit
import contextlib
import re
from pathlib import Path

from judge.errors import JudgingError, UsageError
from judge.judging.rules import Ruling
from judge.judging.standalone import patterns
from judge.judging.standalone.patterns import Finding, Searcher
from judge.model import Verdict
from judge.sandbox.blob import Blob

_OPEN_NUMBER = r"^[0-9]|(?<!\\)[0-9]$"  # at a pattern's start or end

_idle: list[Searcher] = []


def check(output: Blob, answer: Blob, file: Path | None) -> Ruling:
    """`file` is the answer's, which is named if it has a bad pattern."""
    found = _search(output.content(), answer)
    if found.verdict == "bad":
        return Ruling(Verdict.JE, str(_error(found, file)))
    return Ruling(Verdict(found.verdict), found.message)


def bad_pattern(answer: Blob, file: Path | str | None) -> UsageError | None:
    """The error for the first line of an answer that is no regular expression, if there is one."""
    found = _search(b"", answer)
    return _error(found, file) if found.verdict == "bad" else None


def escaped(output: Blob) -> Blob:
    """Turns a reference's output into an answer."""
    return Blob.of(patterns.escaped(output.content()))


def note_on_answer(answer: Blob) -> str:
    """Says how an answer accepts more than its owner may think, to follow its name; or ""."""
    if not (wanted := patterns.patterns(answer.content())):
        return "has no pattern, so it accepts every output"
    for line, pattern in wanted.items():
        if re.search(_OPEN_NUMBER, pattern):
            return (
                f"the pattern {patterns.quoted(pattern)} on line {line} is also found within a "
                r"longer number, as 5 is in 15, -5 and 50; bound it, as in `: 5\b` or `^5$`"
            )
    return ""


def _error(found: Finding, file: Path | str | None) -> UsageError:
    advice = r"for the character itself, put a backslash before any of \ . ^ $ * + ? { } [ ] | ( )"
    return UsageError(f"{found.message}; {advice}", file or "the answer", found.line)


def _search(output: bytes, answer: Blob) -> Finding:
    try:
        searcher = _take()
        found = searcher.check(output, answer.content())
    except OSError as error:
        raise JudgingError(f"the checker failed: {error}") from None
    _idle.append(searcher)
    return found


def _take() -> Searcher:
    """An idle searcher that is still alive, or else a new one. Any thread may call it."""
    while True:
        try:
            searcher = _idle.pop()
        except IndexError:
            return Searcher()
        if searcher.is_alive:
            return searcher
        searcher.close()


@atexit.register
def close_idle() -> None:
    """Ends the searchers that wait for a case. Any thread may call it."""
    with contextlib.suppress(IndexError):
        while True:
            _idle.pop().close()
