"""Judges stored solutions again, against today's cases."""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from judge.errors import UsageError, warn
from judge.formats import workspace
from judge.judging.events import Progress, Stage, silent
from judge.judging.manifest import Manifest
from judge.judging.prepared import PreparedProblem
from judge.model import Problem, Report
from judge.names import count_text
from judge.solutions.gather import from_format_1
from judge.store.history import OTHER_CASES, Entry, Format1Source, History
from judge.store.recorder import Recorder
from judge.workflows.teach.grading import judge_all
from judge.workflows.teach.jobs import Job, Where, runner


class Rejudged(NamedTuple):
    before: Entry
    report: Report
    other_limits: bool

    @property
    def changed(self) -> bool:
        return (self.before.verdict, self.before.score) != (self.report.verdict, self.report.score)


def rejudge(prepared: PreparedProblem, where: Where, progress: Progress = silent) -> list[Rejudged]:
    problem, manifest = prepared.problem, Manifest(prepared.problem, prepared.settings)
    with History(problem.workspace or workspace.require()) as history:
        entries = _stored(history, problem, manifest.digest)
        if not any(entry.student for entry in entries):  # the user's own code
            where = where._replace(unconfined=True)

        def jobs() -> Iterator[Job]:
            for number, entry in enumerate(entries):
                solution = history.solution(entry.id)
                if isinstance(solution, Format1Source):
                    solution = from_format_1(*solution, entry.language, problem, prepared.settings)
                yield Job(number, entry.student, entry.submission, solution)

        with runner(prepared, where) as run, Recorder(problem, "rejudge", manifest.digest) as kept:
            progress(Stage("judging again", len(entries)))
            reports = judge_all(run, jobs(), len(entries), manifest, kept, progress)
        return [
            Rejudged(entry, reports[number], _has_other_limits(history, entry, reports[number]))
            for number, entry in enumerate(entries)
        ]


def _stored(history: History, problem: Problem, state: str) -> list[Entry]:
    """The last result of each solution, oldest solution first."""
    named = [entry for entry in history.entries(problem.id)[::-1] if entry.command != OTHER_CASES]
    # A problem that has moved is known by its content.
    here = history.place(problem)
    moved = {e.place for e in named if e.state == state and not history.has_problem_at(e.place)}
    entries = [entry for entry in named if entry.place in {here, None, *moved}]
    others = sorted({entry.place for entry in named if entry.place and entry.place != here})
    if not entries:
        there = f", but only for {', '.join(others)}" if others else ""
        text = f"nothing is stored for {problem.id}{there}"
        raise UsageError(f"{text}; `submit` or `grade` comes first")
    last = list({(e.student, e.submission, e.source, e.language): e for e in entries}.values())
    if (unplaced := sum(entry.place is None for entry in last)) and (
        others or problem.path.is_dir()
    ):
        text = f"{count_text(unplaced, 'solution')} of an older store name only the id {problem.id}"
        warn(f"note: {text}, and may have been meant for another problem of that name")
    return last


def _has_other_limits(history: History, before: Entry, report: Report) -> bool:
    with contextlib.suppress(UsageError):
        return history.report(before.id).limits != report.limits
    return False
