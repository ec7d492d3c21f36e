"""Finds the cases that `--case` means."""

import os
from fnmatch import fnmatchcase

from judge.errors import UsageError
from judge.judging.submission import check_cases
from judge.model import Case, Problem
from judge.names import clipped, hint


def select(problem: Problem, patterns: list[str]) -> list[Case]:
    """Returns the matching cases in the order of judging. Each pattern must match some case."""
    if not (cases := problem.cases):
        check_cases(problem)
    names = {name for pattern in patterns for name in _matches(cases, pattern)}
    return [case for case in cases if case.name in names]


def _matches(cases: list[Case], pattern: str) -> list[str]:
    """Returns the names that a pattern matches, by the first way of reading it that finds any.

    It is read as a case's name, as a file, as a glob or a group, and as the last parts of a name.
    """
    names, glob = [case.name for case in cases], pattern.rstrip("/")
    path = os.path.abspath(pattern)
    found = (
        [name for name in names if name == pattern]
        or [case.name for case in cases if path in (str(case.input), str(case.answer))]
        or [name for name in names if fnmatchcase(name, glob) or fnmatchcase(name, f"{glob}/*")]
        or [name for name in names if fnmatchcase(name, f"*/{glob}")]
    )
    if not found:
        raise UsageError(f"no case matches {pattern}; {clipped(hint(pattern, names), 200)}")
    return found
