"""The changes to a case that are often mistakes, so that the pages and the commands ask first."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from judge.authoring.tools import ProblemTools
from judge.cases.version import Version
from judge.errors import JudgeError, UsageError
from judge.model import Case, Problem
from judge.sandbox.blob import Blob

_OLD_ANSWER = "old-answer"


class Doubt(NamedTuple):
    key: str  # by which the user agrees to it
    text: str
    offered: Blob | None = None  # the reference's answer, to take in place of the old one


class Unconfirmed(UsageError):
    """Nothing was changed, because the user has yet to agree to these doubts."""

    def __init__(self, doubts: list[Doubt]) -> None:
        super().__init__("; ".join(doubt.text for doubt in doubts))
        self.doubts = doubts


def require_agreement(doubts: Iterable[Doubt], agreed: Collection[str]) -> None:
    """Raises Unconfirmed, with all of the doubts, if any of them has not been agreed to."""
    found = list(doubts)
    if any(doubt.key not in agreed for doubt in found):
        raise Unconfirmed(found)


def of_removal(problem: Problem, case: Case) -> Iterator[Doubt]:
    if len(problem.cases) == 1:
        yield Doubt("last", "the problem is left with no case, so nothing can be judged")
        return
    for group in problem.root.groups():
        if [one.name for one in group.cases()] == [case.name]:
            yield Doubt("last-of-group", f"the group {group.name} is left with no case")


def of_overwriting(seen: Version, now: Version) -> Iterator[Doubt]:
    """Its key names the version on disk, so agreeing to it does not cover a further change."""
    changed = [side for side, old, new in zip(seen._fields, seen, now, strict=True) if old != new]
    if changed:
        text = f"the {' and the '.join(changed)} changed on disk after you opened this case"
        yield Doubt(str(now), text)


def of_input(seen: Version, given: Blob) -> Iterator[Doubt]:
    is_blank = not any(chunk.strip() for chunk in given.chunks())
    if is_blank and Version.of(given, Blob.of()).input != seen.input:
        yield Doubt("empty-input", "the input is now empty")


def keeps_old_answer(problem: Problem, seen: Version, given: Blob, answer: Blob) -> bool:
    """Whether the input is new and the answer is not. An interactor may need no answer."""
    new = Version.of(given, answer)
    needs_none = problem.interactor and not answer.size
    return new.input != seen.input and new.answer == seen.answer and not needs_none


def of_old_answer(tools: ProblemTools, case: Case, given: Blob, answer: Blob) -> Iterator[Doubt]:
    """Doubts an answer that was kept for a new input, unless the reference gives that answer."""
    text = "the answer is still that of the old input"
    try:
        offered = tools.answer(given, case) if tools.reference else None
    except JudgeError as error:
        yield Doubt(_OLD_ANSWER, f"{text}, and it could not be checked: {error}")
        return
    if not (offered and offered.size):
        yield Doubt(_OLD_ANSWER, text)
    elif Version.of(given, offered) != Version.of(given, answer):
        yield Doubt(_OLD_ANSWER, f"{text}, and the reference gives another", offered)
