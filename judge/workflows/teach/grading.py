"""Grades a class, and judges stored sources again."""

import functools
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from judge.errors import UsageError
from judge.files import cache
from judge.judging.engine import Engine
from judge.judging.events import SILENT, Progress
from judge.model import Problem, Report, Verdict
from judge.store import snapshot
from judge.store.history import Entry, History, Keeper
from judge.store.snapshot import Source
from judge.workflows.solve.record import OTHER_CASES, source_of
from judge.workflows.teach.intake import Intake
from judge.workflows.teach.jobs import Job, Runner, unjudged


class Graded(NamedTuple):
    reports: list[Report]
    kept: int  # from an interrupted grading


class Rejudged(NamedTuple):
    before: Entry
    report: Report
    other_limits: bool

    @property
    def changed(self) -> bool:
        return (self.before.verdict, self.before.score) != (self.report.verdict, self.report.score)


def require_confinement(engine: Engine) -> None:
    if (tier := engine.confinement.tier) != "full":
        mend = "use Linux 6.2 or later with Landlock, or pass --allow-unconfined"
        raise UsageError(f"others' code is not run while the sandbox is {tier}; {mend}")


def grade(
    engine: Engine,
    problem: Problem,
    paths: list[Path],
    runner: Runner,
    fresh: bool = False,
    progress: Progress = SILENT,
) -> Graded:
    progress.stage("reading the submissions")
    students = Intake(engine.languages, engine.pool.scratch.path).read(paths)
    state = snapshot.state(problem)
    grading = cache.digest(problem.id, state, sorted(map(os.path.abspath, paths)))
    reports: dict[str, Report] = {}
    jobs, kept = [], 0
    with Keeper(problem.workspace) as keeper:
        earlier = {} if fresh else keeper(lambda history: history.unfinished(grading)) or {}
        for name, submission, program, fault in students:
            if not program:
                report = unjudged(problem, Verdict.CE, fault, engine.confinement.tier)
                reports[name] = report._replace(student=name, submission=submission)
            elif earlier and (key := (name, source_of(program).digest)) in earlier:
                reports[name], kept = earlier[key], kept + 1
            else:
                jobs.append(Job(name, submission, None, functools.partial(source_of, program)))
        progress.stage(f"grading, with {kept:,} kept" if kept else "grading", len(jobs))
        for _, source, report in _judged(runner, jobs, progress):
            reports[report.student] = report
            keeper(lambda history: history.add("grade", state, source, report, grading))  # noqa: B023
        keeper(lambda history: history.finish(grading))
    return Graded([reports[student.name] for student in students], kept)


def stored(history: History, problem: Problem) -> list[Entry]:
    """The last result of each source, oldest source first."""
    entries = [entry for entry in history.entries(problem.id)[::-1] if entry.command != OTHER_CASES]
    return list({(e.student, e.submission, e.source, e.language): e for e in entries}.values())


def rejudge(
    problem: Problem,
    history: History,
    entries: list[Entry],
    runner: Runner,
    progress: Progress = SILENT,
) -> list[Rejudged]:
    def job(entry: Entry) -> Job:
        source = history.source(entry.id)
        return Job(entry.student, entry.submission, entry.language or None, lambda: source)

    state, done = snapshot.state(problem), {}
    progress.stage("judging again", len(entries))
    with Keeper(problem.workspace) as keeper:
        for index, source, report in _judged(runner, list(map(job, entries)), progress):
            done[index] = Rejudged(
                entries[index], report, history.report(entries[index].id).limits != report.limits
            )
            keeper(lambda history: history.add("rejudge", state, source, report))  # noqa: B023
    return [done[index] for index in sorted(done)]


def _judged(
    runner: Runner, jobs: list[Job], progress: Progress
) -> Iterator[tuple[int, Source, Report]]:
    for index, source, report in runner(jobs) if jobs else ():
        job = jobs[index]
        progress.advance(f"{job.student or job.submission} {report.verdict}")
        yield (
            index,
            source,
            report._replace(student=job.student, submission=job.submission),
        )
