"""The contest as one person may see it at one moment.

Every page, the API and its feed read the contest through a view, so the rules of secrecy are
applied here and nowhere else. An admin sees everything. Anyone else sees no problem before the
start, no other team's source or questions, no text of a secret case, no JE, and no verdict of what
another team sent during the freeze.
"""

import dataclasses
import functools
import math

from judge.model import CaseResult, Problem, Report, Verdict
from judge.model.contest import Account, Clarification, Ledger, Submission, Timetable
from judge.model.problem_set import ProblemSet
from judge.workflows.contest import scoreboard
from judge.workflows.contest.scoreboard import Rules, Standing


class View:
    """A snapshot: it does not change when the contest does, or when time passes."""

    def __init__(self, problems: ProblemSet, ledger: Ledger, viewer: Account, now: float) -> None:
        self._set, self._ledger, self.viewer, self.now = problems, ledger, viewer, now
        self.timetable = timetable = Timetable.of(problems, ledger)
        self.started, self.ended = now >= timetable.start, now >= timetable.end
        self.frozen = timetable.freeze <= now < timetable.thaw
        self.hides_results = self.frozen and not viewer.admin
        self.set = problems if self.started or viewer.admin else problems._replace(problems=())
        self.problems: dict[str, Problem] = {problem.id: problem for problem in self.set.problems}

    @property
    def teams(self) -> list[Account]:
        return [account for account in self._ledger.accounts.values() if not account.admin]

    def name(self, account: str) -> str:
        return found.name if (found := self._ledger.accounts.get(account)) else account

    def is_team(self, account: str) -> bool:
        return account in self._ledger.accounts and not self._ledger.accounts[account].admin

    @functools.cached_property
    def submissions(self) -> list[Submission]:
        """All teams' submissions. The viewer may know of them, but not read every one."""
        return [
            self._masked(one)
            for one in self._ledger.submissions.values()
            if one.problem in self.problems and self.is_team(one.team)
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
        problem = self.problems.get(whole.problem)
        if not problem or problem.interactor:  # an older judge's result does not say so
            whole = whole._replace(cases=tuple(c._replace(interactive=True) for c in whole.cases))
        return whole.for_outsider()

    def cases(self, whole: list[CaseResult]) -> list[CaseResult]:
        """Returns what the viewer may see of the cases judged so far."""
        if self.viewer.admin:
            return list(whole)
        return [case.for_outsider() for case in whole if case.verdict is not Verdict.JE]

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

    def standings(self, as_teams_see: bool = False) -> tuple[Standing, ...]:
        """Returns the scoreboard. With `as_teams_see`, an admin gets the frozen one."""
        rules = Rules(
            problems=tuple(self.problems),
            icpc=self.set.scoring == "icpc",
            penalty=self.set.penalty,
            timetable=self.timetable,
            frozen=self.frozen if as_teams_see else self.hides_results,
        )
        return scoreboard.standings(self._ledger, rules)

    @functools.cached_property
    def finalized(self) -> float:
        """When the results became final, or infinity if they are not final yet.

        That is when the last submission that counts got its verdict, or the end if that is later.
        """
        if not self.ended:
            return math.inf
        sent = self._ledger.submissions.values()
        counted = (one for one in sent if self.timetable.counts(one) and self.is_team(one.team))
        return max([self.timetable.end, *map(_final_verdict_time, counted)])

    def has_same_setup(self, earlier: "View") -> bool:
        """Tells whether only submissions and clarifications can differ between the two."""
        same = self._set is earlier._set and self._ledger.accounts is earlier._ledger.accounts
        phases = [(view.timetable, view.started, view.frozen) for view in (self, earlier)]
        return same and phases[0] == phases[1]

    def changed_since(self, other: "View") -> "View":
        """Returns this view with only the submissions that are new or differ in `other`."""
        ours, theirs = self._ledger, other._ledger.submissions
        new = {n: one for n, one in ours.submissions.items() if theirs.get(n) is not one}
        ledger = dataclasses.replace(ours, submissions=new)
        return View(self._set, ledger, self.viewer, self.now)

    def _may_read(self, one: Submission) -> bool:
        return self.viewer.admin or (one.team == self.viewer.id and one.problem in self.problems)

    def _may_see_clarification(self, one: Clarification) -> bool:
        is_addressed = (one.sender or one.recipient or self.viewer.id) == self.viewer.id
        return self.viewer.admin or (is_addressed and one.problem in (None, *self.problems))

    def _masked(self, one: Submission) -> Submission:
        """Hides a verdict that is frozen or a JE, so it looks pending, and any error's text."""
        if not one.judgement or self.viewer.admin:
            return one
        is_frozen = self.frozen and one.time >= self.timetable.freeze and one.team != self.viewer.id
        if is_frozen or one.judgement.verdict is Verdict.JE:
            return one._replace(judgement=None)
        return (
            one._replace(judgement=one.judgement._replace(error="")) if one.judgement.error else one
        )


def _final_verdict_time(submission: Submission) -> float:
    judgement = submission.judgement
    return math.inf if not judgement or submission.queued or judgement.error else judgement.ended
