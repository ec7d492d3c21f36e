"""Guesses a description of a problem's input from its cases and its statement."""

from pathlib import Path
from typing import NamedTuple

from judge.cases.descriptions import has_guesses
from judge.errors import UsageError, short_path, warn
from judge.files import yaml_edit
from judge.inputs.description import Invalid
from judge.inputs.inference.guess import Guess, from_samples
from judge.inputs.inference.statement.matching import StatementReader
from judge.inputs.validate import validate
from judge.model import MIB, Case, Problem
from judge.search.sources import CaseSource
from judge.text import is_utf16

_FIRST_BYTES = 100_000  # Of the cases that the first guess is made from.
_MOST_BYTES = 24 * MIB
_HEADING = "# From `judge describe`. Check each part that is marked as a guess."
_BY_HAND = "write `input` in the spec yourself, or give `stress` a --generator"


class Described(NamedTuple):
    guess: Guess
    cases: int  # It accepts them all.
    statement: Path | None  # The one that was read.
    why_not_written: str  # Empty if it was written into the spec.


def describe(problem: Problem) -> Described:
    """Writes the guess into the spec, unless that is a package's or has an `input` to keep."""
    cases = [case for case in problem.cases if case.input.is_file()]
    if not cases:
        advice = f"add a sample with `judge case add {problem.id}`"
        raise UsageError(f"has no case to guess the input's format from; {advice}", problem.path)
    statement = _readable_statement(problem)
    reader = _reader(statement, problem) if statement else None
    guess = _accepting_all(problem, cases, reader)
    why_not_written = ""
    if not problem.authoring.case_folder:
        why_not_written = "it is a package"
    elif problem.authoring.input and not (reader and _improves_draft(problem, cases, guess)):
        why_not_written = "it has an `input` already; remove that to get this one"
    else:
        yaml_edit.set_key(problem.path, f"{_HEADING}\n{guess.yaml()}")
    return Described(guess, len(cases), statement if reader else None, why_not_written)


def _improves_draft(problem: Problem, cases: list[Case], guess: Guess) -> bool:
    """Whether the spec has just what the cases alone suggest, unedited, and the guess says more."""
    text = problem.authoring.input
    if not text or text.strict or text.groups or not has_guesses(problem):
        return False
    try:
        draft = _accepting_all(problem, cases, None)
    except UsageError:
        return False
    where = {name: rule for name, rule, _ in text.where}
    is_draft = (text.format.strip(), where) == (draft.format.strip(), draft.where)
    return is_draft and (guess.format, guess.where) != (draft.format, draft.where)


def _readable_statement(problem: Problem) -> Path | None:
    if not (path := problem.authoring.statement):
        return None
    with path.open("rb") as file:
        start = file.read(1024)
    if problem.interactor:
        reason = "it tells of the dialogue, and a case is the interactor's input"
    elif is_utf16(start):
        reason = "save it as UTF-8"
    elif path.suffix.lower() == ".pdf" or b"\0" in start:
        reason = "copy its text into a file, and give that with --statement"
    else:
        return path
    warn(f"note: {short_path(path)} is not read: {reason}")
    return None


def _reader(path: Path, problem: Problem) -> StatementReader | None:
    """Reads only what the statement shows, since hidden text may hold bounds that were dropped."""
    from judge.formats import statement

    found = statement.read(path, problem.authoring.constants)
    if not found.is_readable:
        warn(f"note: {short_path(path)} {found.faults[0]}")
        return None
    return StatementReader(statement.as_typed(found), path.suffix)


def _accepting_all(problem: Problem, cases: list[Case], reader: StatementReader | None) -> Guess:
    """Guesses from the small cases, and again with each larger one that the guess rejects.

    Guessing costs far more than validating. The largest cases are tried first, since they tend to
    reach the bounds, so few rounds are needed.
    """
    source = CaseSource(problem)
    others = sorted(cases, key=lambda case: case.input.stat().st_size)
    examples: list[bytes] = []
    while others and sum(map(len, examples)) + others[0].input.stat().st_size <= _FIRST_BYTES:
        examples.append(source.read(others.pop(0)).content())
    examples = examples or [source.read(others.pop(0)).content()]
    failure = "no format was found that fits all of its cases"
    while guess := from_samples(examples, reader, _MOST_BYTES):
        for case in reversed(others):
            try:
                validate(guess.description, text := source.read(case).content())
            except Invalid as invalid:
                failure = f"no guess was found that accepts the case {case.name} ({invalid})"
                examples.append(text)
                others.remove(case)
                break
        else:
            return guess
    raise UsageError(f"{failure}; {_BY_HAND}", problem.path)
