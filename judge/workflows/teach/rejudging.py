"""Judges stored solutions again, against today's cases."""

import contextlib
from typing import NamedTuple

from judge.batch.jobs import Job, Where
from judge.batch.runners import runner
from judge.errors import UsageError, warn
from judge.formats import workspace
from judge.judging.events import Progress, Stage, silent
from judge.judging.manifest import Manifest
from judge.judging.prepared import PreparedProblem
from judge.model import Problem, Report, Sender, Solution
from judge.model.gradebook import Gradebook, Row
from judge.model.problem_set import ProblemSet
from judge.names import count_text, natural
from judge.solutions.gather import from_format_1
from judge.store.history import OTHER_CASES, SERVED, Entry, Format1Source, History
from judge.store.recorder import Recorder
from judge.workflows.teach.grading import judge_all


class Rejudged(NamedTuple):
    """A stored result, and the new report on the same solution."""

    before: Entry
    report: Report
    other_limits: bool  # whether the limits have changed since the stored result
    solution: Solution

    @property
    def changed(self) -> bool:
        return (self.before.verdict, self.before.score) != (self.report.verdict, self.report.score)


def rejudge(prepared: PreparedProblem, where: Where, progress: Progress = silent) -> list[Rejudged]:
    """Judges again each stored solution to this problem that still counts."""
    problem, manifest = prepared.problem, Manifest(prepared.problem, prepared.settings)
    with History(problem.workspace or workspace.require()) as history:
        entries = _stored(history, problem, manifest.digest)
        if not any(entry.student for entry in entries):  # it is all the user's own code
            where = where._replace(unconfined=True)
        jobs = []
        for number, entry in enumerate(entries):
            solution = history.solution(entry.id)
            if isinstance(solution, Format1Source):
                solution = from_format_1(*solution, entry.language, problem, prepared.settings)
            sender = _sender(history, entry)
            job = Job(number, entry.student, entry.submission, solution, sender)
            jobs.append(job._replace(for_outsider=bool(entry.student)))
        with runner(prepared, where) as run, Recorder(problem, "rejudge", manifest.digest) as kept:
            progress(Stage("judging again", len(entries)))
            reports = judge_all(run, jobs, len(entries), manifest, kept, progress)
        return [
            Rejudged(entry, reports[n], _has_other_limits(history, entry, reports[n]), job.solution)
            for n, (entry, job) in enumerate(zip(entries, jobs, strict=True))
        ]


def gradebook(problems: ProblemSet, results: list[Rejudged]) -> Gradebook:
    """Makes a row for each student. The owner's own solutions are left out."""
    rows: dict[object, Row] = {}
    for one in results:
        if name := one.report.student:
            sender = one.report.sender or Sender()
            key = (sender.site, sender.id) if sender.id else name
            row = rows.setdefault(key, Row(name, sender, {}, {}))
            row.reports[one.report.problem] = one.report
            row.solutions[one.report.problem] = one.solution
    return Gradebook(problems, sorted(rows.values(), key=lambda row: natural(row.student)))


def _stored(history: History, problem: Problem, state: str) -> list[Entry]:
    """Returns the last result of each solution that still counts, oldest solution first.

    Results are looked up by the problem's id and also by its place in the workspace, because a set
    renames a problem that has a namesake there. A result from another place belongs to another
    problem, unless that place is now empty and the result's digest is `state`: then the problem
    has only moved. Results of a contest, and of other cases than the problem's, never count.
    """
    found = {*history.entries(problem.id), *history.entries(problem)}
    oldest_first = sorted(found, key=lambda entry: entry.id)
    named = [entry for entry in oldest_first if entry.command not in (OTHER_CASES, SERVED)]
    here = history.place(problem)
    moved = {e.place for e in named if e.state == state and not history.has_problem_at(e.place)}
    entries = [entry for entry in named if entry.place in {here, None, *moved}]
    others = sorted({entry.place for entry in named if entry.place and entry.place != here})
    if not entries:
        there = f", but only for {', '.join(others)}" if others else ""
        text = f"nothing is stored for {problem.id}{there}"
        if any(entry.command == SERVED for entry in oldest_first):
            raise UsageError(f"{problem.id} was served in a contest; rejudge it on the Admin page")
        raise UsageError(f"{text}; `submit` or `grade` comes first")
    current = _current_attempts(history, entries)
    last = [e for e in {_identity(e): e for e in entries}.values() if _identity(e) in current]
    if (unplaced := sum(entry.place is None for entry in last)) and (
        others or problem.path.is_dir()
    ):
        text = f"{count_text(unplaced, 'solution')} of an older store name only the id {problem.id}"
        warn(f"note: {text}, and may have been meant for another problem of that name")
    return last


def _current_attempts(history: History, entries: list[Entry]) -> set[tuple[str, ...]]:
    """Picks all of the owner's solutions, and for each student the one that was graded last.

    The entries are read from newest to oldest, and the first for each student is taken. Two entries
    are one student's if they have the same site id, or else the same name. One name with two
    different ids is two students.
    """
    current = {_identity(entry) for entry in entries if not entry.student}
    ids = set()
    names: dict[str, str] = {}  # the site id that each name had when it was last graded
    for entry in reversed(entries):
        if entry.student and entry.command == "grade":
            sender = _sender(history, entry) or Sender()
            site, id = sender.site, sender.id
            is_namesake = id and names.get(entry.student)
            if (site, id) not in ids and (entry.student not in names or is_namesake):
                current.add(_identity(entry))
            names.setdefault(entry.student, id)
            if id:
                ids.add((site, id))
    return current


def _identity(entry: Entry) -> tuple[str, ...]:
    """Returns what all the results of one solution have in common."""
    return entry.student, entry.submission, entry.source, entry.language


def _sender(history: History, entry: Entry) -> Sender | None:
    with contextlib.suppress(UsageError):
        return history.report(entry.id).sender if entry.student else None
    return None


def _has_other_limits(history: History, before: Entry, report: Report) -> bool:
    with contextlib.suppress(UsageError):
        return history.report(before.id).limits != report.limits
    return False
