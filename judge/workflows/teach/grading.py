"""Grades a class: reads who sent what, judges it, and stores each result as it comes."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from judge.batch.jobs import Job, Runner, Where
from judge.batch.runners import runner
from judge.errors import UsageError, warn
from judge.files import cache
from judge.judging.events import Progress, Stage, Step, silent
from judge.judging.manifest import Manifest
from judge.judging.prepared import PreparedProblem
from judge.judging.submission import check_cases
from judge.model import Problem, Report
from judge.model.gradebook import Gradebook, Row
from judge.model.problem_set import ProblemSet
from judge.names import count_text
from judge.store import attempts
from judge.store.history import History, StoreError, set_place
from judge.store.recorder import Recorder
from judge.workflows.teach import arrivals, roll, stored
from judge.workflows.teach.arrivals import Arrivals
from judge.workflows.teach.intake.students import Class, Intake
from judge.workflows.teach.roll import Roll, Rolls, Work


class Graded(NamedTuple):
    book: Gradebook
    kept: int  # how many results were taken over from an interrupted grading


class Grading:
    """One `grade` command: `read`, then `join`, then `run`."""

    def __init__(
        self,
        problems: ProblemSet,
        prepared: list[PreparedProblem],
        progress: Progress = silent,
        fresh: bool = False,
    ) -> None:
        """With `fresh`, neither earlier attempts nor an interrupted grading's results are kept."""
        self._problems = problems._replace(problems=tuple(one.problem for one in prepared))
        self._prepared, self._progress, self._fresh = prepared, progress, fresh
        self._manifests = {one.problem.id: Manifest(one.problem, one.settings) for one in prepared}
        self._rolls = Rolls(Roll(), Roll())
        self._numbers: dict[tuple[int, str], int | None] = {}  # of results, by row and problem

    def read(self, paths: list[Path], layout: str | None) -> Class:
        """Finds the students in these paths. `layout` is the word given to `--layout`."""
        self._progress(Stage("reading the submissions"))
        with self._prepared[0].executor.temporary_folder() as scratch:
            return Intake(self._problems, self._prepared, scratch).read(paths, layout)

    def join(self, sent: Class) -> Arrivals:
        """Finds which of these students were graded before, and which of their solutions stay."""
        states = {id: manifest.digest for id, manifest in self._manifests.items()}
        try:
            self._rolls = roll.read(self._problems, list(self._problems.problems), states)
            self._warn_of_sets()
        except UsageError as error:
            warn(f"earlier attempts are left out: {error}")
        joined = arrivals.join(Roll() if self._fresh else self._rolls.current, sent)
        kept = (work for one in joined.students for work in one.kept.values())
        roll.warn_of_unknown_sets(kept)
        return joined

    def run(self, joined: Arrivals, paths: list[Path], where: Where) -> Graded:
        """Judges the class, one problem after another, and then records its attempts.

        Results are stored under a key made of the set, the problem's files and the paths that were
        given, and are unfinished until every problem is done. So the same command, given again
        after an interruption, takes over each result whose solution has not changed.
        """
        for prepared in self._prepared:
            check_cases(prepared.problem)
        book = joined.blank_book(self._problems)
        rows = book.rows
        given, keys, taken_over = sorted(map(os.path.abspath, paths)), [], 0
        self._progress(Stage("grading", len(rows) * len(self._prepared)))
        for prepared in self._prepared:
            id = prepared.problem.id
            keys.append(cache.digest(str(self._problems.path), id, self._state(id), given))
            with runner(prepared, where) as run:
                taken_over += self._judge_sent(prepared, run, joined, rows, keys[-1])
                self._judge_kept(prepared, run, joined, rows)
        self._record(joined, keys)
        older = self._rolls.older_scores(self._problems, {row.student: row.sender for row in rows})
        return Graded(book._replace(older_scores=older), taken_over)

    def _state(self, id: str) -> str:
        return self._manifests[id].digest

    def _judge_sent(
        self, prepared: PreparedProblem, run: Runner, joined: Arrivals, rows: list[Row], key: str
    ) -> int:
        """Fills in one problem of the download. Returns how many results it could take over."""
        id, jobs, taken_over = prepared.problem.id, [], 0
        with Recorder(prepared.problem, "grade", self._state(id), self._problems) as recorder:
            unfinished = {} if self._fresh else recorder.unfinished(key)
            for number, (student, _, kept) in enumerate(joined.students):
                if id in kept:
                    continue
                work = student.sent[id]
                job = Job(number, student.name, work.submission, work.solution, student.sender)
                for result, solution, report in unfinished.get(student.name, []):
                    if (solution, report.submission) == (job.solution, job.submission):
                        self._numbers[number, id] = result
                        _fill(rows, id, job, _with_todays_hints(report, prepared.problem))
                        self._progress(Step())
                        taken_over += 1
                        break
                else:
                    jobs.append(job)
            for job, report in judge_all(run, jobs, self._manifests[id], self._progress):
                self._numbers[job.number, id] = recorder.add(job.solution, report, grading=key)
                _fill(rows, id, job, report)
        return taken_over

    def _judge_kept(
        self, prepared: PreparedProblem, run: Runner, joined: Arrivals, rows: list[Row]
    ) -> None:
        """Fills in the earlier solutions to one problem. A result that is stale is made again."""
        problem, id, jobs = prepared.problem, prepared.problem.id, []
        kept = {
            number: one.kept[id] for number, one in enumerate(joined.students) if id in one.kept
        }
        if not (kept and problem.workspace):
            return
        with History(problem.workspace) as history:
            for number, work in kept.items():
                row, solution = rows[number], stored.solution(history, work.last, prepared)
                job = Job(number, row.student, work.last.submission, solution, row.sender)
                if report := _still_valid(history, work, self._state(id)):
                    _fill(rows, id, job, _with_todays_hints(report, problem)._replace(problem=id))
                    self._progress(Step())
                else:
                    jobs.append(job)
        with Recorder(problem, "rejudge", self._state(id), self._problems) as recorder:
            for job, report in judge_all(run, jobs, self._manifests[id], self._progress):
                before = kept[job.number]
                recorder.add(job.solution, report, attempt=before.attempt.id)
                _fill(rows, id, job, report)
                if (before.last.verdict, before.last.score) != (report.verdict, report.score):
                    text = f"{job.student}'s kept solution to {id} is judged by today's cases"
                    warn(f"note: {text}, and its result has changed; `rejudge` does that for all")

    def _record(self, joined: Arrivals, keys: list[str]) -> None:
        """Makes the attempts count. Where a result could not be stored, none of them does."""
        for workspace, problems in roll.by_workspace(self._problems.problems).items():
            ids = {problem.id for problem in problems}
            if any(id in ids and not result for (_, id), result in self._numbers.items()):
                continue
            new = [
                attempts.NewAttempt(
                    one.student.name,
                    sender,
                    [self._numbers[number, id] or 0 for id in judged if id in ids],
                )
                for number, one in enumerate(joined.students)
                for sender, judged in one.attempts
            ]
            try:
                with History(workspace) as history:
                    key = history.assignment(self._problems)
                    attempts.record(history, key, new, keys, self._fresh)
            except StoreError as error:
                warn(f"results are not kept: {error}")
                return
        if self._fresh and (earlier := self._rolls.current.members):
            text = f"the earlier attempts of {count_text(len(earlier), 'student')} no longer count"
            warn(f"note: {self._problems.id} starts anew, and {text}")

    def _warn_of_sets(self) -> None:
        """Points out earlier attempts that the teacher may wrongly expect to be kept.

        Those are a set's, if only its problem is graded now, or if the set may have been renamed.
        """
        problems, problem = self._problems, self._problems.problems[0]
        if not problem.workspace or (problems.path and self._rolls.current.members):
            return
        with History(problem.workspace) as history:
            places = filter(None, map(set_place, roll.assignments_with_attempts(history, problem)))
            for place in places:
                text = f"note: this does not count for the set {Path(place).name}"
                if not history.has_file_at(place):
                    warn(
                        f"{text}, whose file is gone; if you have renamed it, give it its old name"
                    )
                elif not problems.path:
                    warn(f"{text}, but for {problem.id} alone; for that, give `grade` the set")


def _fill(rows: list[Row], id: str, job: Job, report: Report) -> None:
    rows[job.number].solutions[id], rows[job.number].reports[id] = job.solution, job.signed(report)


def _with_todays_hints(stored: Report, problem: Problem) -> Report:
    """A hint changes no verdict, so a result that is still valid may have an outdated one."""
    return stored._replace(cases=tuple(case.with_hint(problem.hint_for) for case in stored.cases))


def _still_valid(history: History, work: Work, state: str) -> Report | None:
    """Returns the stored report, if it was made by today's cases and judging did not fail."""
    with contextlib.suppress(UsageError):  # what cannot be read is judged again
        if work.last.state == state and not (report := history.report(work.last.id)).has_error:
            return report
    return None


def judge_all(
    run: Runner, jobs: list[Job], manifest: Manifest, progress: Progress
) -> Iterator[tuple[Job, Report]]:
    """Judges the jobs of one problem, and yields each with its report as it ends.

    Raises UsageError if the problem's files change meanwhile, since the whole class must be
    marked by the same rules.
    """
    for job, report in run(jobs, len(jobs)):
        if path := manifest.changed():
            text = "changed while the class was judged, so some would be marked by other rules"
            raise UsageError(f"{text}; give the same command again", path)
        yield job, report
        progress(Step(f"{job.student or job.submission} {report.verdict}"))
