"""A problem's description of its input, read when first needed.

The code that reads one is slow to import, so a problem that has none never imports it.
"""

import contextlib
import functools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from judge.errors import UsageError
from judge.model import Problem, case_names
from judge.model.authoring import Entry
from judge.sandbox.blob import Blob

if TYPE_CHECKING:
    from judge.inputs.description import Description
    from judge.inputs.tally import Tally

_GUESS = rb"(?m)^[ \t]*[^#\s].* # guess(:|[ \t\r]*$)"  # on a line that is no comment


def description(problem: Problem, folder: str = "") -> "Description | None":
    """The description for a folder of cases, which includes the `where` of its group.

    Raises UsageError for a mistake in the description, or in that of any group.
    """
    if not (text := problem.authoring.input):
        return None
    with located(problem):
        found = _read(text.format, text.line, text.where, tuple(text.groups.items()))
    return found.get(case_names.group_of_folder(folder), found[""])


class Examined(NamedTuple):
    """What a description has against an input. Each text is empty if there is nothing."""

    broken_rule: str = ""
    untidy: str = ""  # what `strict` would say against a valid input, if the spec lacks that key


def examine(
    problem: Problem,
    folder: str,
    given: Blob,
    tally: "Tally | None" = None,
    as_saved: Path | None = None,
) -> Examined:
    """Validates an input, and then checks its white space: in the file `as_saved`, if given."""
    text, reading = problem.authoring.input, None
    if not (text and (described := description(problem, folder))):
        return Examined()
    from judge.inputs.description import Invalid
    from judge.inputs.strict import check_strictly
    from judge.inputs.validate import validate

    try:
        reading = validate(described, data := given.content(), tally)
        check_strictly(described, as_saved.read_bytes() if as_saved else data, reading)
    except Invalid as invalid:
        is_only_untidy = reading and not text.strict
        return Examined(untidy=str(invalid)) if is_only_untidy else Examined(str(invalid))
    return Examined()


def broken_rule(problem: Problem, folder: str, given: Blob) -> str:
    """What the description has against an input; "" if nothing."""
    return examine(problem, folder, given).broken_rule


def check(problem: Problem) -> None:
    """Raises UsageError for a mistake in the description, or for rules that no input can meet.

    A group that has a case is not tried, since validating that case shows the same.
    """
    if not (text := problem.authoring.input):
        return
    from judge.inputs import shapes

    for group in ("", *text.groups):
        described = description(problem, group)
        if described and not any(case_names.is_below(case.name, group) for case in problem.cases):
            with located(problem):
                shapes.smallest(described)


@contextlib.contextmanager
def located(problem: Problem) -> Iterator[None]:
    """Gives a DescriptionError its file.

    A description that no input can meet may show that only once inputs are made.
    """
    from judge.inputs.description import DescriptionError

    try:
        yield
    except DescriptionError as error:
        raise UsageError(error.text, problem.path, error.line) from None


@functools.lru_cache(maxsize=16)
def _read(
    format: str,
    line: int,
    where: tuple[Entry, ...],
    groups: tuple[tuple[str, tuple[Entry, ...]], ...],
) -> dict[str, "Description"]:
    from judge.inputs.description import Rule
    from judge.inputs.notation import describe

    rules = [Rule(*entry) for entry in where]
    return {
        group: describe(format, rules, line, [Rule(*entry, group) for entry in own])
        for group, own in (("", ()), *groups)
    }


def has_guesses(problem: Problem) -> bool:
    """Whether the spec still has a part of its description that `judge describe` marked."""
    return bool(problem.authoring.input and re.search(_GUESS, problem.path.read_bytes()))
