"""A running contest, and every change that can be made to it.

A change is written to the store first, and only then to the ledger that readers see, both under one
lock. So nobody is shown anything that a crash could lose. A submission stays marked as queued on
disk until the transaction that stores its result, so after a crash it is judged again, and it is
never counted twice.
"""

import contextlib
import dataclasses
import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from judge.batch.jobs import Job
from judge.errors import Cancelled, UsageError, warn
from judge.files import cache, lock
from judge.judging.events import Building, CaseJudged, Event, Judging, Progress, Stage
from judge.judging.executor import Executor
from judge.judging.prepared import PreparedProblem
from judge.model import CaseResult, Solution, Verdict
from judge.model.contest import OWNER, Account, Clarification, Judgement, Submission
from judge.model.problem_set import ProblemSet, earned
from judge.model.rejudge import Move, Rejudge, Rejudged
from judge.names import count_text
from judge.store import database
from judge.store import rejudges as stored_rejudges
from judge.store import rulings as stored_rulings
from judge.store.contest import ContestStore
from judge.store.history import StoreError
from judge.workers import TooCostly, Workers
from judge.workflows.contest import clarifications, phases, records, rejudges, rulings, upload
from judge.workflows.contest.catalog import Catalog
from judge.workflows.contest.clock import Clock
from judge.workflows.contest.judges import Judges
from judge.workflows.contest.queue import FairQueue
from judge.workflows.contest.records import RecordKeeper
from judge.workflows.contest.testruns import TestRuns
from judge.workflows.contest.upload import Upload
from judge.workflows.contest.view import View

_RETRY_SECONDS = 5
_REPEAT_SECONDS = 10


class JudgingProgress:
    """Collects the events of a submission that is being judged, for its page to show."""

    def __init__(self) -> None:
        self.total = 0  # the number of cases, which is 0 until it has been built
        self.cases: list[CaseResult] = []

    def __call__(self, event: Event) -> None:
        if isinstance(event, Building | Judging):
            self.total, self.cases = event.cases if isinstance(event, Judging) else 0, []
        elif isinstance(event, CaseJudged):
            self.cases.append(event.result)


class Contest:
    """Any thread may use it. A workspace that is served alone is a contest with one admin."""

    def __init__(
        self, catalog: Catalog, store: ContestStore, judges: Judges, workers: Workers, clock: Clock
    ) -> None:
        self.catalog, self.store, self._judges, self._workers = catalog, store, judges, workers
        self.clock = clock
        self.is_alone = not catalog.set.path
        self.ledger = store.open(int(clock.now()))
        self.live: dict[int, JudgingProgress] = {}
        self.queue = FairQueue(self._judge)
        self.test_runs = TestRuns(catalog, judges, self.queue)
        self._lock = threading.Lock()
        self._following = threading.Lock()
        self._records = RecordKeeper(catalog.set, self.ledger.accounts)
        self.warnings: list[str] = []  # about the set and the accounts, as they are now
        self.phases = phases.PhaseLog(store)
        self._said: list[str] = []  # what the terminal has been told, and still holds
        self._problem_ids: set[str] = set()  # the set's, when it was last looked at
        self._warn_of_lost_problems()
        self._update_warnings()
        self._close_rejudges()
        for submission in self.ledger.submissions.values():
            if submission.queued:
                self.queue.put(submission)

    def view(self, viewer: Account) -> View:
        """Returns the contest as this person may see it now."""
        problems, ledger = self.catalog.set, self.ledger
        matched = self._records.current(problems, ledger.accounts)
        fault = self.catalog.set_fault or matched.fault
        return View(problems, ledger, viewer, self.clock.now(), matched, fault)

    def read_accounts(self) -> None:
        """Reads the accounts again, since `judge accounts` may change them meanwhile."""
        with self._lock:
            if (accounts := self.store.accounts()) != self.ledger.accounts:
                self._change(accounts=accounts)

    def follow_set(self) -> None:
        """Takes up a change to the set's file. The server calls it every second.

        It first records whether the freeze has begun, so that a later end cannot lift that freeze.
        """
        with self._following:
            view = self.view(OWNER)
            if not view.set.freeze or view.now >= view.timetable.freeze:
                self._set_froze(view.timetable.freeze if view.set.freeze else None)
            self.catalog.follow_set(lambda new: records.match(new, self.ledger.accounts))
            self._warn_of_lost_problems()
            self._update_warnings()

    def solution(self, view: View, problem: str, sent: Upload) -> Solution:
        """Reads an upload into a solution. Raises UsageError if it cannot be judged here."""
        if not view.viewer.admin and not view.started:
            raise UsageError("the contest has not started")
        if not (self.is_alone or problem in view.problems):
            raise UsageError(
                f"there is no problem {problem}; choose from {', '.join(view.problems)}"
            )
        ready = (self.catalog.reload if self.is_alone else self.catalog.last_good)(problem)
        solution = self._read_upload(sent, ready.prepared)
        if solution.language and solution.language not in self.catalog.languages:
            languages = ", ".join(self.catalog.languages)
            raise UsageError(f"{solution.language} is not installed here; use one of {languages}")
        return solution

    def submit(self, view: View, team: str, problem: str, sent: Upload, at: float) -> Submission:
        """Stores a submission that was sent at the time `at`, and queues it, unless it repeats."""
        solution = self.solution(view, problem, sent)
        if not solution.language:
            raise UsageError(solution.fault)
        if self.is_alone:
            self.catalog.check(self.catalog.last_good(problem).prepared)
        with self._lock:
            if earlier := self.repeated_submission(team, problem, sent):
                return earlier
            submission = self.store.add_submission(at, team, problem, solution, sent.fingerprint)
            self._publish([submission])
        return submission

    def repeated_submission(self, team: str, problem: str, sent: Upload) -> Submission | None:
        """Returns the submission that this upload has made already, as after a second tap."""
        fingerprint = sent.fingerprint
        number = self.store.find_submission(team, problem, fingerprint) if fingerprint else 0
        return self.ledger.submissions.get(number)

    def rejudge(
        self, view: View, subject: str, numbers: Iterable[int], last_seen: int | None = None
    ) -> int | None:
        """Queues these submissions again. Each keeps its verdict until it has a new one.

        Returns the id of the rejudge's record, or None if none of them has been judged yet.
        `last_seen` is the last rejudge that the admin's form knew of. If they have asked for the
        same a moment ago and after that one, this is a double click. A second rejudge would then
        seem to have changed nothing, so the first one's id is returned.
        """
        history, draft = self.store.history, Rejudge(0, view.now, view.viewer.name, subject)
        with self._lock:
            for one in stored_rejudges.newest_first(history, self.store.key):
                is_new = last_seen is not None and one.id > last_seen
                is_same = (one.admin, one.subject) == (draft.admin, subject)
                if is_new and is_same and draft.time < one.time + _REPEAT_SECONDS:
                    return one.id
            chosen = [self.ledger.submissions[number] for number in numbers]
            if not (entries := [Rejudged(one.id, one.judged) for one in chosen if one.judged]):
                return None
            again = [one._replace(queued=True) for one in chosen if not one.queued]
            with self.store.writing():
                self.store.requeue(one.id for one in again)
                id = stored_rejudges.add(history, self.store.key, draft, entries)
            self._change(last_rejudge=id)
            self._publish(again)
        return id

    def moves(self, entries: list[Rejudged]) -> tuple[Move, ...]:
        """Returns how the entries of a rejudge change the true standings, as those are now."""
        return rejudges.moves(self.ledger, self.view(OWNER).rules(), entries)

    def rule(self, admin: Account, motion: rulings.Motion) -> None:
        """Logs a ruling and puts it into effect. A submission in the queue stays there."""
        with self._lock:
            if draft := rulings.decide(self.view(admin), motion):
                ruling = stored_rulings.add(self.store.history, self.store.key, draft)
                self.ledger = self.ledger.with_ruling(ruling)

    def clarify(
        self, view: View, draft: Clarification, quotes: bool, fingerprint: str | None
    ) -> Clarification:
        """Stores a team's question, or the jury's message to one team or all, unless it repeats."""
        message = clarifications.composed(view, draft, quotes)
        with self._lock:
            if earlier := self.repeated_clarification(fingerprint):
                return earlier
            kept = self.store.add_clarification(message, fingerprint)
            self._change(clarifications=(*self.ledger.clarifications, kept))
        return kept

    def repeated_clarification(self, fingerprint: str | None) -> Clarification | None:
        """Returns the message that this form has sent already."""
        id = self.store.find_clarification(fingerprint) if fingerprint else 0
        return next((one for one in self.ledger.clarifications if one.id == id), None)

    def thaw(self, view: View, at: float) -> None:
        """Ends the scoreboard's freeze at the time `at`, which may lie in the future."""
        if not view.set.freeze or view.now >= view.timetable.thaw:
            raise UsageError("there is no freeze to end")
        if at < view.timetable.end:
            raise UsageError("the scoreboard can be thawed once the contest has ended")
        with self._lock:
            self.store.set_thaw(at)
            self._change(thaw=at)

    def _close_rejudges(self) -> None:
        """Stores the moves of each rejudge that has ended, so that later work cannot alter them.

        If the store fails, they are worked out for each page until the next attempt.
        """
        history = self.store.history
        with contextlib.suppress(StoreError):
            for rejudge in stored_rejudges.without_moves(history, self.store.key):
                if not rejudge.waiting:
                    moves = self.moves(stored_rejudges.entries(history, rejudge.id))
                    stored_rejudges.set_moves(history, rejudge.id, moves)

    def undo_early_freeze(self) -> None:
        """Lets the freeze begin when the set now says, though earlier times have begun it."""
        with self._following:
            if not phases.early_freeze(self.view(OWNER)):
                raise UsageError("the freeze is as the set says already; to move it, save the set")
            self._set_froze(None)
            self._update_warnings()

    def dismiss_notices(self) -> None:
        """Forgets what the changes to the set's times have done so far."""
        with self._following:
            self.phases.dismiss()

    def _set_froze(self, time: float | None) -> None:
        if time != self.ledger.froze:
            with self._lock:
                self.store.set_froze(time)
                self._change(froze=time)

    def _warn_of_lost_problems(self) -> None:
        """Warns of submissions to a problem that has left the set.

        That can happen unnoticed, because adding another problem of the same name changes its id.
        """
        ids = {problem.id for problem in self.catalog.set.problems}
        if ids == self._problem_ids:
            return
        self._problem_ids = ids
        sent = self.ledger.submissions.values()
        for id, count in Counter(one.problem for one in sent if one.problem not in ids).items():
            lost = count_text(count, "submission")
            warn(f"the set no longer has a problem called {id}, so it leaves out {lost}")

    def _update_warnings(self) -> None:
        """Brings `warnings` up to date, and says the new ones on the terminal too."""
        view = self.view(OWNER)
        matched = self._records.current(view.set, self.ledger.accounts)
        found = [*records.without_effect(view.set, matched), *filter(None, [matched.fault])]
        self.warnings = [*found, *phases.before_the_start(view)]
        self.phases.observe(view)
        said = [*self.warnings, *filter(None, [phases.early_freeze(view)]), *self.phases.notices]
        for text in said:
            if text not in self._said:
                warn(text)
        self._said = said

    def _read_upload(self, sent: Upload, prepared: PreparedProblem) -> Solution:
        problem, settings, untrusted = prepared.problem, prepared.settings, not self.is_alone
        with prepared.executor.temporary_folder() as scratch:
            try:
                return self._workers.call(
                    upload.solution, sent, problem, settings, scratch, untrusted
                )
            except TooCostly as cost:
                advice = "send only the sources that the solution needs"
                raise UsageError(f"reading what you sent takes {cost}; {advice}") from None

    def _change(self, **changes: Any) -> None:
        self.ledger = dataclasses.replace(self.ledger, **changes)

    def _publish(self, submissions: list[Submission]) -> None:
        """Puts stored submissions in the ledger, and in the queue if they are to be judged."""
        self.ledger = self.ledger.with_submissions(submissions)
        for submission in submissions:
            if submission.queued:
                self.queue.put(submission)

    def _judge(self, submission: Submission) -> None:
        self.live[submission.id] = JudgingProgress()
        try:
            self._judge_and_store(submission)
        except Cancelled:
            pass  # it is still queued on disk
        except Exception as error:  # as when the store is busy or its disk is full
            warn(f"submission {submission.id} will be judged again: {error}")
            self.queue.closed.wait(_RETRY_SECONDS)
            self.queue.put(submission)
        finally:
            del self.live[submission.id]

    def _judge_and_store(self, submission: Submission) -> None:
        number, started, solution = submission.id, self.clock.now(), self.store.solution(submission)
        account = self.ledger.accounts.get(submission.team)
        job = Job(
            number,
            account.name if account else "",
            solution.name,
            solution,
            every_case=False,
            for_outsider=not self.is_alone,
        )
        problem, digest, report = self._judges.judge(
            submission.problem, job, self.live[number], all_cores=not self.queue.is_crowded
        )
        error = report.message if report.has_error else ""
        score, ended = earned(problem, report), self.clock.now()
        groups = report.groups if problem.scored else ()
        draft = Judgement(0, report.verdict, score, digest, started, ended, error, groups=groups)
        old = submission.judged
        with self._lock:
            if self.queue.closed.is_set():  # stopping has cut its runs short
                raise Cancelled
            if error and old and old.verdict is not Verdict.JE:  # a JE must cost the team nothing
                self._publish([self.store.add_error(number, error)])
            else:
                self._publish([self.store.add_judgement(number, problem, solution, report, draft)])
            if old:
                self._close_rejudges()
        if error:
            warn(f"judging failed on submission {number}: {error}")


@contextlib.contextmanager
def running(
    executor: Executor,
    home: Path,
    problems: ProblemSet | None,
    cluster: str | None,
    progress: Progress,
    clock: Clock,
) -> Iterator[Contest]:
    """Opens a contest and starts its queue.

    Every problem of the set is prepared first, so one that could not be judged raises UsageError
    now, and not when a team submits.
    """
    with contextlib.ExitStack() as stack:
        catalog = Catalog(executor, home, problems, clock)
        judges = Judges(stack, executor, catalog, cluster)
        for problem in catalog.set.problems:
            progress(Stage(f"preparing {problem.id}"))
            catalog.check(catalog.reload(problem.id, progress).prepared)
        store = stack.enter_context(ContestStore(home, catalog.set.path))
        with store.writing():  # which makes the folder of the lock, too
            path = database.location(home).with_name(f"serve-{cache.digest(store.key)}.lock")
        refusal = f"another `judge serve` has {catalog.set.id or 'this workspace'}; stop that first"
        stack.enter_context(lock.alone(path, refusal))
        contest = Contest(catalog, store, judges, stack.enter_context(Workers()), clock)
        contest.queue.start(judges.capacity)
        stack.callback(contest.queue.close)
        yield contest
