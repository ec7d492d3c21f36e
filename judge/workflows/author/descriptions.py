"""A problem's description of its input, read when first needed."""

import contextlib
import functools
from collections.abc import Iterator

from judge.errors import UsageError
from judge.inputs import shapes
from judge.inputs.description import Description, Invalid, Rule, Slip
from judge.inputs.notation import describe
from judge.inputs.validate import validate
from judge.model import Problem
from judge.model.authoring import Entry
from judge.sandbox.blob import Blob


def description(problem: Problem, group: str = "") -> Description | None:
    """With a group's `where` on top. Raises UsageError for a slip, in any group's too."""
    if not (text := problem.authoring.input):
        return None
    with located(problem):
        found = _read(text.format, text.line, text.where, tuple(text.groups.items()))
    return found.get(group, found[""])


def broken_rule(problem: Problem, group: str, given: Blob) -> str:
    """What the description has against an input; "" if nothing."""
    try:
        if described := description(problem, group):
            validate(described, given.content())
    except Invalid as invalid:
        return str(invalid)
    return ""


def check(problem: Problem) -> None:
    """Raises UsageError for a slip, or for rules that nothing can meet and no case is there to."""
    if not (text := problem.authoring.input):
        return
    for group in ("", *text.groups):
        described, prefix = description(problem, group), f"{group}/" if group else ""
        if described and not any(case.name.startswith(prefix) for case in problem.cases):
            with located(problem):
                shapes.smallest(described)


@contextlib.contextmanager
def located(problem: Problem) -> Iterator[None]:
    """Gives a Slip its file. One that nothing can meet may show only when inputs are made."""
    try:
        yield
    except Slip as slip:
        raise UsageError(slip.text, problem.path, slip.line) from None


@functools.lru_cache(maxsize=16)
def _read(
    format: str,
    line: int,
    where: tuple[Entry, ...],
    groups: tuple[tuple[str, tuple[Entry, ...]], ...],
) -> dict[str, Description]:
    rules = [Rule(*entry) for entry in where]
    return {
        group: describe(format, rules, line, [Rule(*entry, group) for entry in own])
        for group, own in (("", ()), *groups)
    }
