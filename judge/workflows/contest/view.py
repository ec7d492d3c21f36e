"""The contest as one person may see it at one moment.

Every page, the API and its feed read the contest through a view, so the rules of secrecy are
applied here and nowhere else. An admin sees everything. Anyone else sees no problem before the
start, no other team's source, questions or entry in the teacher's record, no text of a secret case
before the reveal, no JE, and no verdict of what another team sent during the freeze. Of the jury's
rulings on others they see only the effect, and on frozen work not even that. Where the scoreboard
is hidden, they do not even see that another team exists.
"""

import dataclasses
import functools
import math
from typing import NamedTuple

from judge.model import CaseResult, Problem, Report, Verdict
from judge.model.contest import Account, Clarification, Judgement, Ledger, Submission, Timetable
from judge.model.deadlines import NO_RECORDS, Deadlines, Records
from judge.model.problem_set import ProblemSet
from judge.model.ruling import Ruling
from judge.model.student_record import StudentRecord
from judge.model.subtasks import Combination, Subtasks
from judge.workflows.contest import scoreboard
from judge.workflows.contest.scoreboard import Rules, Standing


class Lateness(NamedTuple):
    days: int  # begun since the team's own deadline
    share: float  # of the score, which that costs


class View:
    """A snapshot: it does not change when the contest does, or when time passes."""

    def __init__(
        self,
        problems: ProblemSet,
        ledger: Ledger,
        viewer: Account,
        now: float,
        records: Records = NO_RECORDS,
        fault: str = "",
    ) -> None:
        """`fault` says why the set or the record is not as the teacher last saved it."""
        self._set, self._ledger, self.viewer, self.now = problems, ledger, viewer, now
        self._records, self._fault = records, fault
        self.timetable = timetable = Timetable.of(problems, ledger)
        self._deadlines = Deadlines(timetable, problems.late, records)
        self.deadline = self._deadlines.deadline(viewer.id)  # the viewer's own
        self.started, self.ended = now >= timetable.start, now >= self.deadline
        self.frozen = timetable.freeze <= now < timetable.thaw
        self.hides_others = problems.scoreboard == "hidden" and not viewer.admin
        self.hides_results = self.frozen and not (viewer.admin or self.hides_others)
        shown = problems.problems if self.started or viewer.admin else ()
        self.set = problems if viewer.admin else problems._replace(problems=shown, students=())
        self.problems: dict[str, Problem] = {problem.id: problem for problem in shown}

    @property
    def teams(self) -> list[Account]:
        return [account for id, account in self._ledger.accounts.items() if self.is_team(id)]

    def name(self, account: str) -> str:
        return found.name if (found := self._ledger.accounts.get(account)) else account

    def is_team(self, account: str) -> bool:
        """Tells whether this is a team that the viewer may know of."""
        if self.hides_others and account != self.viewer.id:
            return False
        return account in self._ledger.accounts and not self._ledger.accounts[account].admin

    @functools.cached_property
    def records(self) -> dict[str, StudentRecord]:
        """The entries of the teacher's record that the viewer may read, by team."""
        entries = self._records.by_team.items()
        return {team: entry for team, entry in entries if self._may_read_entry(team)}

    def deadline_of(self, team: str) -> float:
        """A team's deadline. A rival is told the set's."""
        return self._deadlines.deadline(team if team in self.records else "")

    def cutoff_of(self, team: str) -> float:
        """When a team's work stops counting. A rival is told the time for one with no extension."""
        return self._deadlines.cutoff(team if team in self.records else "")

    @functools.cached_property
    def cutoff(self) -> float:
        """When the viewer's work stops counting. For an admin, that is when everyone's does."""
        return self._deadlines.last_cutoff if self.viewer.admin else self.cutoff_of(self.viewer.id)

    @property
    def lateness_now(self) -> Lateness | None:
        """How late the viewer's work would be if it were sent now."""
        return self._lateness(self.viewer.id, self.now)

    def lateness(self, one: Submission) -> Lateness | None:
        """How late a submission is, if it counts as late work. A rival is not told."""
        return self._lateness(one.team, one.time)

    def counts(self, one: Submission) -> bool:
        return self._deadlines.counts(one) and not one.void

    @functools.cached_property
    def rulings(self) -> list[Ruling]:
        """The log, oldest first: all of it for an admin, and for a team the rulings on itself."""
        if self.viewer.admin:
            return list(self._ledger.rulings)
        return [_for_team(one) for one in self._ledger.rulings if one.team == self.viewer.id]

    @functools.cached_property
    def disqualified(self) -> dict[str, Ruling]:
        """The disqualifications that hold and that the viewer is told of, by team."""
        holding = {one.id for one in self._ledger.disqualified.values()}
        return {one.team: one for one in self.rulings if one.id in holding}

    @property
    def last_rejudge(self) -> int:
        return self._ledger.last_rejudge if self.viewer.admin else 0

    def is_ranked(self, team: str) -> bool:
        """Tells whether a team is on the scoreboard, which anyone who knows of it can see."""
        return team not in self._ledger.disqualified

    def score(self, one: Submission) -> float:
        """What a submission earns, after any deduction for lateness. An admin's is never late."""
        if one.judgement and not self.is_team(one.team):
            return one.judgement.score
        return self._deadlines.score(one)

    def best_groups(self, sent: list[Submission]) -> dict[str, Combination]:
        """Under IOI rules, the best of each group among one team's submissions, by problem."""
        found = {}
        for id, subtasks in self._subtasks.items():
            own = (one for one in sent if one.problem == id and self.is_team(one.team))
            if best := subtasks.combine(filter(self.counts, own), self._deadlines):
                found[id] = best
        return found

    @functools.cached_property
    def _subtasks(self) -> dict[str, Subtasks]:
        problems = self.problems if self.set.scoring == "ioi" else {}
        return {id: Subtasks.of(problem) for id, problem in problems.items()}

    @property
    def fault(self) -> str:
        """For an admin, why the set or the record is not as it was last saved."""
        return self._fault if self.viewer.admin else ""

    @functools.cached_property
    def is_revealed(self) -> bool:
        """Whether the teams see the secret cases.

        They do not while there is a fault, since the edit that was refused may be an extension.
        """
        return self._set.reveal and not self._fault and self.now >= self._deadlines.last_cutoff

    @property
    def shows_secrets(self) -> bool:
        return self.viewer.admin or self.is_revealed

    @functools.cached_property
    def submissions(self) -> list[Submission]:
        """The teams' submissions that the viewer may know of. It may not read every one.

        A void one is left out, unless it is frozen: then it stays pending until the thaw.
        """
        return [
            self._masked(one)
            for one in self._ledger.submissions.values()
            if one.problem in self.problems
            and self.is_team(one.team)
            and (not one.void or self._is_frozen(one))
        ]

    @functools.cached_property
    def readable(self) -> list[Submission]:
        """The submissions whose source and report the viewer may read, newest first."""
        everything = reversed(list(self._ledger.submissions.values()))
        return [self._masked(one) for one in everything if self._may_read(one)]

    @functools.cached_property
    def own(self) -> list[Submission]:
        """The submissions that the viewer sent, newest first."""
        return [one for one in self.readable if one.team == self.viewer.id]

    def read(self, number: int) -> Submission | None:
        """Returns the submission of this number, if the viewer may read it."""
        found = self._ledger.submissions.get(number)
        return self._masked(found) if found and self._may_read(found) else None

    def report(self, whole: Report) -> Report:
        """Returns the report without what is secret from the viewer."""
        if self.viewer.admin:
            return whole
        if self.is_revealed:
            cases = tuple(map(_without_jurys_errors, whole.cases))
            report = whole.for_outsider()._replace(cases=cases)
            return report if report.verdict is Verdict.CE else report.summarised()
        problem = self.problems.get(whole.problem)
        if not problem or problem.interactor:  # an older judge's result does not say so
            whole = whole._replace(cases=tuple(c._replace(interactive=True) for c in whole.cases))
        return whole.for_outsider()

    def cases(self, whole: list[CaseResult]) -> list[CaseResult]:
        """Returns what the viewer may see of the cases judged so far."""
        if self.viewer.admin:
            return list(whole)
        judged = (case for case in whole if case.verdict is not Verdict.JE)
        return [case if self.is_revealed else case.for_outsider() for case in judged]

    @functools.cached_property
    def clarifications(self) -> list[Clarification]:
        """The messages that the viewer may see, with no link to a question that is hidden."""
        seen = {
            one.id: one for one in self._ledger.clarifications if self._may_see_clarification(one)
        }
        return [c if c.reply_to in seen else c._replace(reply_to=None) for c in seen.values()]

    @property
    def threads(self) -> list[list[Clarification]]:
        """Groups each first message with its replies. The latest to be active comes first."""
        threads: dict[int, list[Clarification]] = {}
        root: dict[int, int] = {}
        for one in self.clarifications:
            root[one.id] = root[one.reply_to] if one.reply_to else one.id
            threads[root[one.id]] = [*threads.pop(root[one.id], ()), one]
        return list(threads.values())[::-1]

    def rules(self, as_teams_see: bool = False) -> Rules:
        return Rules(
            problems=tuple(self.problems),
            icpc=self.set.scoring == "icpc",
            penalty=self.set.penalty,
            timetable=self.timetable,
            frozen=self.frozen if as_teams_see else self.hides_results,
            late=self.set.late,
            records=self._records,
            subtasks=tuple(self._subtasks.values()),
        )

    def standings(self, as_teams_see: bool = False) -> tuple[Standing, ...]:
        """Returns the scoreboard. With `as_teams_see`, an admin gets the frozen one."""
        rows = scoreboard.standings(self._ledger, self.rules(as_teams_see))
        if self.hides_others:
            return tuple(row.alone() for row in rows if row.team.id == self.viewer.id)
        if self.viewer.admin or not (self.set.late or self._records.by_team):
            return rows
        return tuple(r if r.team.id == self.viewer.id else r.without_reasons() for r in rows)

    @functools.cached_property
    def finalized(self) -> float:
        """When the results became final, or infinity if they are not final yet.

        That is when the last submission that counts got its verdict, or when the last team's time
        ran out if that is later. Only the teams that the viewer may know of are taken into account.
        """
        over = self.cutoff if self.hides_others else self._deadlines.last_cutoff
        if self.now < over:
            return math.inf
        sent = self._ledger.submissions.values()
        ranked = (one for one in sent if self.is_team(one.team) and self.is_ranked(one.team))
        counted = (one for one in ranked if self.counts(one))
        return max([over, *map(_final_verdict_time, counted)])

    def has_same_setup(self, earlier: "View") -> bool:
        """Tells whether only submissions and clarifications can differ between the two."""
        same = self._set is earlier._set and self._ledger.accounts is earlier._ledger.accounts
        same = same and self._ledger.rulings is earlier._ledger.rulings
        phases = [(view.timetable, view.started, view.frozen) for view in (self, earlier)]
        return same and self._records is earlier._records and phases[0] == phases[1]

    def changed_since(self, other: "View") -> "View":
        """Returns this view with only the submissions that are new or differ in `other`."""
        ours, theirs = self._ledger, other._ledger.submissions
        new = {n: one for n, one in ours.submissions.items() if theirs.get(n) is not one}
        ledger = dataclasses.replace(ours, submissions=new)
        return View(self._set, ledger, self.viewer, self.now, self._records, self._fault)

    def _may_read_entry(self, team: str) -> bool:
        return self.viewer.admin or team == self.viewer.id

    def _lateness(self, team: str, time: float) -> Lateness | None:
        days = self._deadlines.days_late(team, time)
        if not (days and self.is_team(team) and self._may_read_entry(team)):
            return None
        return Lateness(days, self._deadlines.share_lost(team, time))

    def _may_read(self, one: Submission) -> bool:
        return self.viewer.admin or (one.team == self.viewer.id and one.problem in self.problems)

    def _may_see_clarification(self, one: Clarification) -> bool:
        is_addressed = (one.sender or one.recipient or self.viewer.id) == self.viewer.id
        return self.viewer.admin or (is_addressed and one.problem in (None, *self.problems))

    def _is_frozen(self, one: Submission) -> bool:
        is_rivals = not self.viewer.admin and one.team != self.viewer.id
        return is_rivals and self.frozen and one.time >= self.timetable.freeze

    def _masked(self, one: Submission) -> Submission:
        """Hides a verdict that is frozen or a JE, so it looks pending, and any error's text.

        Of a ruling on a rival's submission, only the verdict that it gives is left.
        """
        if self.viewer.admin:
            return one
        if one.is_ruled_on and one.team == self.viewer.id:
            void, override = (each and _for_team(each) for each in (one.void, one.override))
            one = one._replace(void=void, override=override, overridden=_told(one.overridden))
        elif one.is_ruled_on:
            one = one._replace(void=None, override=None, overridden=None)
        judgement = None if self._is_frozen(one) else _told(one.judgement)
        return one if judgement is one.judgement else one._replace(judgement=judgement)


def _told(judgement: Judgement | None) -> Judgement | None:
    if not judgement or judgement.verdict is Verdict.JE:
        return None
    return judgement._replace(error="") if judgement.error else judgement


def _for_team(ruling: Ruling) -> Ruling:
    """To a team the jury speaks as one, and never of a JE."""
    return ruling._replace(admin="", judges_verdict=None, judges_score=0)


def _without_jurys_errors(case: CaseResult) -> CaseResult:
    return case.for_outsider() if case.verdict is Verdict.JE else case


def _final_verdict_time(submission: Submission) -> float:
    judgement = submission.judgement
    if not judgement or submission.is_awaited or judgement.error:
        return math.inf
    return judgement.ended
