"""Grades a class: reads who sent what, judges it, and stores each result as it comes."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from judge.batch.jobs import Job, Runner, Where
from judge.batch.runners import runner
from judge.errors import UsageError
from judge.files import cache
from judge.judging.events import Progress, Stage, Step, silent
from judge.judging.manifest import Manifest
from judge.judging.prepared import PreparedProblem
from judge.judging.submission import check_cases
from judge.model import Report
from judge.model.gradebook import Gradebook, Row
from judge.model.problem_set import ProblemSet
from judge.store import history
from judge.store.recorder import Recorder
from judge.workflows.teach.intake.students import Class, Intake


class Graded(NamedTuple):
    book: Gradebook
    kept: int  # how many results were taken over from an interrupted grading


class Grading:
    def __init__(
        self, problems: ProblemSet, prepared: list[PreparedProblem], progress: Progress = silent
    ) -> None:
        self._problems = problems._replace(problems=tuple(one.problem for one in prepared))
        self._prepared, self._progress = prepared, progress
        self._manifests = [Manifest(one.problem, one.settings) for one in prepared]

    def read(self, paths: list[Path], layout: str | None) -> Class:
        """Finds the students in these paths. `layout` is the word given to `--layout`."""
        self._progress(Stage("reading the submissions"))
        with self._prepared[0].executor.temporary_folder() as scratch:
            return Intake(self._problems, self._prepared, scratch).read(paths, layout)

    def run(self, sent: Class, paths: list[Path], where: Where, fresh: bool = False) -> Graded:
        """Judges the class, one problem after another.

        Results are stored under a key made of the problem's files and the paths that were given,
        and count as unfinished until every problem is done. So the same command, given again
        after an interruption, takes over each result whose solution has not changed. `fresh`
        takes over none.
        """
        for prepared in self._prepared:
            check_cases(prepared.problem)
        rows = [
            Row(one.name, one.sender, {}, {id: work.solution for id, work in one.sent.items()})
            for one in sent.students
        ]
        recorders, kept = [], 0
        self._progress(Stage("grading", len(rows) * len(self._prepared)))
        for prepared, manifest in zip(self._prepared, self._manifests, strict=True):
            problem = prepared.problem
            key = cache.digest(problem.id, manifest.digest, sorted(map(os.path.abspath, paths)))
            recorders.append(recorder := Recorder(problem, "grade", manifest.digest, key))
            with runner(prepared, where) as run, recorder:
                earlier, jobs = {} if fresh else recorder.unfinished(), []
                for number, student in enumerate(sent.students):
                    submission, solution, _ = student.sent[problem.id]
                    if report := earlier.get((student.name, history.digest(solution))):
                        rows[number].reports[problem.id] = report
                        kept += 1
                        self._progress(Step())
                    else:
                        jobs.append(Job(number, student.name, submission, solution, student.sender))
                judged = judge_all(run, jobs, len(jobs), manifest, recorder, self._progress)
            for number, report in judged.items():
                rows[number].reports[problem.id] = report
        for recorder in recorders:
            with recorder:
                recorder.finish()
        return Graded(Gradebook(self._problems, rows, tuple(sent.unused)), kept)


def judge_all(
    run: Runner,
    jobs: Iterable[Job],
    count: int,
    manifest: Manifest,
    recorder: Recorder,
    progress: Progress,
) -> dict[int, Report]:
    """Judges and stores the jobs of one problem, and returns their reports by job number.

    Raises UsageError if the problem's files change meanwhile, since the whole class must be
    marked by the same rules.
    """
    reports = {}
    for job, report in run(jobs, count):
        if path := manifest.changed():
            text = "changed while the class was judged, so some would be marked by other rules"
            raise UsageError(f"{text}; give the same command again", path)
        reports[job.number] = report
        recorder.add(job.solution, report)
        progress(Step(f"{job.student or job.submission} {report.verdict}"))
    return reports
