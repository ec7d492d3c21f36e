"""Grades a class."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from judge.errors import UsageError
from judge.files import cache
from judge.judging.events import Progress, Stage, Step, silent
from judge.judging.manifest import Manifest
from judge.judging.prepared import PreparedProblem
from judge.model import Report, Solution
from judge.store import history
from judge.store.recorder import Recorder
from judge.workflows.teach.intake import Intake, Student
from judge.workflows.teach.jobs import Job, Runner, Where, runner


class Graded(NamedTuple):
    reports: list[Report]
    kept: int  # from an interrupted grading


def grade(
    prepared: PreparedProblem,
    paths: list[Path],
    where: Where,
    fresh: bool = False,
    progress: Progress = silent,
) -> Graded:
    problem, manifest = prepared.problem, Manifest(prepared.problem, prepared.settings)
    grading = cache.digest(problem.id, manifest.digest, sorted(map(os.path.abspath, paths)))
    with (
        runner(prepared, where) as run,
        prepared.executor.temporary_folder() as scratch,
        Recorder(problem, "grade", manifest.digest, grading) as recorder,
    ):
        progress(Stage("reading the submissions"))
        students = Intake(prepared.languages, scratch).read(paths)
        earlier = {} if fresh else recorder.unfinished()
        reports: dict[int, Report] = {}

        def jobs() -> Iterator[Job]:
            for number, student in enumerate(students):
                solution = _solution(prepared, student)
                if report := earlier.get((student.name, history.digest(solution))):
                    reports[number] = report
                    progress(Step())
                else:
                    yield Job(number, student.name, student.submission, solution)

        progress(Stage("grading", len(students)))
        judged = judge_all(run, jobs(), len(students), manifest, recorder, progress)
        kept = len(reports)
        recorder.finish()
    reports |= judged
    return Graded([reports[number] for number in range(len(students))], kept)


def judge_all(
    run: Runner,
    jobs: Iterable[Job],
    count: int,
    manifest: Manifest,
    recorder: Recorder,
    progress: Progress,
) -> dict[int, Report]:
    """The reports by job. All are of one and the same problem, or there are none."""
    reports = {}
    for job, report in run(jobs, count):
        if path := manifest.changed():
            text = "changed while the class was judged, so some would be marked by other rules"
            raise UsageError(f"{text}; give the same command again", path)
        reports[job.number] = report
        recorder.add(job.solution, report)
        progress(Step(f"{job.student or job.submission} {report.verdict}"))
    return reports


def _solution(prepared: PreparedProblem, student: Student) -> Solution:
    if not student.program:
        return Solution(student.submission, fault=student.fault)
    try:
        return prepared.gather(student.program)
    except (UsageError, OSError) as error:
        return Solution(student.submission, fault=f"cannot be read: {error}")
