"""The jury's rulings. They form a log that only grows: a ruling is undone by a later one."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from judge.model.verdict import Verdict


class Action(StrEnum):
    """What a ruling does. The values are stored, so they must not change."""

    VOID = "void"
    RESTORE = "restore"
    OVERRIDE = "override"
    WITHDRAW = "withdraw"
    DISQUALIFY = "disqualify"
    REINSTATE = "reinstate"


UNDOES = {
    Action.RESTORE: Action.VOID,
    Action.WITHDRAW: Action.OVERRIDE,
    Action.REINSTATE: Action.DISQUALIFY,
}


class Ruling(NamedTuple):
    id: int
    time: float
    admin: str  # the name of who made it, which outlasts their account
    action: Action
    reason: str
    team: str  # an account's id
    submission: int | None = None  # None: it is on the team itself
    # Only an override has the rest.
    verdict: Verdict | None = None
    score: float = 0  # what it earns in the set, before any deduction for lateness
    out_of: float | None = None  # what the problem was worth at the time
    judges_verdict: Verdict | None = None  # at the time; None if there was none yet
    judges_score: float = 0

    @property
    def subject(self) -> int | str:
        """The number of the submission that it is on, or else the id of the team."""
        return self.submission or self.team


def in_force(log: Iterable[Ruling], action: Action) -> dict[int | str, Ruling]:
    """Returns the rulings of one kind that no later one has replaced or undone, by subject."""
    found: dict[int | str, Ruling] = {}
    for ruling in log:
        if ruling.action is action:
            found[ruling.subject] = ruling
        elif UNDOES.get(ruling.action) is action:
            found.pop(ruling.subject, None)
    return found
