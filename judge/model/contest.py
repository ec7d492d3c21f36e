"""What happens in a contest: who takes part, what they send, and when. Times are Unix times."""

import dataclasses
import functools
import math
from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import NamedTuple

from judge.model.problem_set import ProblemSet
from judge.model.report import GroupResult
from judge.model.ruling import Action, Ruling, in_force
from judge.model.verdict import Verdict


class Account(NamedTuple):
    id: str  # as the Contest API allows it
    name: str
    admin: bool = False
    password_hash: str = ""


OWNER = Account("", "", admin=True)  # whoever serves their own workspace
VISITOR = Account("-", "")  # of a public scoreboard; no real id starts with a dash


class Judgement(NamedTuple):
    id: int  # of its result in the history; of the ruling, if it is the jury's
    verdict: Verdict
    score: float  # what it earns in the set
    problem_digest: str  # of the cases and rules that it was judged by
    started: float
    ended: float
    error: str = ""  # why judging failed: on some case, or at a rejudge since
    is_jurys: bool = False  # it comes from an override, and has no report
    groups: tuple[GroupResult, ...] = ()  # its report's, if that has a score


class Submission(NamedTuple):
    id: int
    time: float
    team: str  # an account's id
    problem: str
    language: str
    name: str
    queued: bool = True  # while it waits for a rejudge, its old judgement holds
    judgement: Judgement | None = None  # the one that holds: the jury's, or else the judge's
    void: Ruling | None = None
    override: Ruling | None = None
    overridden: Judgement | None = None  # the judge's, while the jury's holds

    @property
    def judged(self) -> Judgement | None:
        """The judge's own judgement. Only this one has a report in the history."""
        return self.overridden if self.override else self.judgement

    def under(self, void: Ruling | None, override: Ruling | None) -> "Submission":
        """Returns the submission with these rulings in place of any that it has."""
        judged = self.judged
        if not (override and override.verdict):
            return self._replace(judgement=judged, void=void, override=None, overridden=None)
        time = override.time
        verdict, score = override.verdict, override.score
        jurys = Judgement(override.id, verdict, score, "", time, time, is_jurys=True)
        return self._replace(judgement=jurys, void=void, override=override, overridden=judged)

    @property
    def is_ruled_on(self) -> bool:
        """Whether a ruling decides what it counts for, so that the judge's verdict does not."""
        return bool(self.void or self.override)

    @property
    def is_awaited(self) -> bool:
        """Whether it is in the queue, and no override stands in for the verdict to come."""
        return self.queued and not self.override


class Clarification(NamedTuple):
    id: int
    time: float
    text: str
    sender: str | None = None  # None: the jury
    recipient: str | None = None  # None: the jury's message is for everyone
    problem: str | None = None
    reply_to: int | None = None


@dataclasses.dataclass(frozen=True, eq=False)
class Ledger:
    """Everything that has happened. A change makes a new ledger, so a reader needs no lock."""

    accounts: Mapping[str, Account]
    submissions: Mapping[int, Submission]  # in the order of their ids
    clarifications: tuple[Clarification, ...]
    opened: float  # stands for the start of a set that names none
    thaw: float | None = None
    froze: float | None = None  # when the freeze began, once it has
    rulings: tuple[Ruling, ...] = ()  # the whole log; each submission has those that hold on it
    last_rejudge: int = 0  # its id; the rejudges themselves are in the store alone

    @functools.cached_property
    def disqualified(self) -> Mapping[int | str, Ruling]:
        return in_force(self.rulings, Action.DISQUALIFY)

    def with_submissions(self, changed: Iterable[Submission]) -> "Ledger":
        """Adds or replaces submissions, and gives each the rulings that hold on it."""
        voids = in_force(self.rulings, Action.VOID)
        overrides = in_force(self.rulings, Action.OVERRIDE)
        ruled = {one.id: one.under(voids.get(one.id), overrides.get(one.id)) for one in changed}
        return dataclasses.replace(self, submissions={**self.submissions, **ruled})

    def with_ruling(self, ruling: Ruling) -> "Ledger":
        concerned = [self.submissions[ruling.submission]] if ruling.submission else []
        logged = dataclasses.replace(self, rulings=(*self.rulings, ruling))
        return logged.with_submissions(concerned)


class Phase(StrEnum):
    STARTED = "started"
    FROZEN = "frozen"
    ENDED = "ended"
    THAWED = "thawed"
    REVEALED = "revealed"


class Spell(NamedTuple):
    """A stretch of time for which the server saw a phase hold."""

    phase: Phase
    since: float
    until: float | None  # when a change to the set took it back
    is_sudden: bool  # a change to the set began it, and not the clock


class Timetable(NamedTuple):
    """The Unix times at which a contest changes phase. One that never comes is infinity."""

    start: float
    freeze: float
    end: float
    thaw: float

    @classmethod
    def of(cls, problems: ProblemSet, ledger: Ledger) -> "Timetable":
        """Works them out from the set's file, and from what has happened so far.

        The jury may move the end while the contest runs. That must not show what the freeze has
        hidden, so a freeze that has begun keeps its time, and a thaw is void once the end lies
        after it.
        """
        start = problems.start.timestamp() if problems.start else ledger.opened
        end = start + problems.duration.total_seconds() if problems.duration else math.inf
        freeze = planned_freeze(problems, end)
        if problems.freeze and ledger.froze and ledger.froze >= start:
            freeze = min(freeze, ledger.froze)
        thaw = ledger.thaw if ledger.thaw and ledger.thaw >= end else math.inf
        return cls(start, freeze, end, thaw)


def planned_freeze(problems: ProblemSet, end: float) -> float:
    """When the freeze begins by the set alone, whatever has happened so far."""
    return end - problems.freeze.total_seconds() if problems.freeze else math.inf
