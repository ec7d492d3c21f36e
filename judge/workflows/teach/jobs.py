"""One student's solution as a job that can be judged on any machine."""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from judge.errors import Unsupported
from judge.judging.engine import Engine
from judge.judging.submission import Options, judge_submission
from judge.model import Problem, Report, Verdict
from judge.store.snapshot import Source


class Job(NamedTuple):
    student: str
    submission: str
    language: str | None
    source: Callable[[], Source]  # read when its turn comes, so that a class is never all in memory


# Judges the jobs, and yields each one's index, source and report as it ends.
Runner = Callable[[list[Job]], Iterator[tuple[int, Source, Report]]]


def unjudged(problem: Problem, verdict: Verdict, message: str, sandbox: str) -> Report:
    report = Report(problem.id, "", "", verdict, problem.limits, sandbox, message)
    score = 0 if problem.scored else None
    return report._replace(
        score=score, max_score=problem.root.points, total_cases=len(problem.cases)
    )


def judge_source(
    engine: Engine, problem: Problem, source: Source, language: str | None, jobs: int = 1
) -> Report:
    """Every case is judged. Only the first failure keeps its details: a class has too many."""
    with tempfile.TemporaryDirectory(dir=engine.pool.scratch.path) as folder:
        program = source.restore(Path(folder), language)
        try:
            report = judge_submission(engine, problem, program, Options(every_case=True, jobs=jobs))
        except Unsupported as error:  # a compiler that this machine lacks is no fault of a student
            return unjudged(problem, Verdict.JE, error.text, engine.confinement.tier)
    first = report.failure
    cases = (
        case
        if case is first
        else case._replace(
            message=case.message[:200], stderr="", input=None, difference=None, dialogue=""
        )
        for case in report.cases
    )
    return report._replace(cases=tuple(cases))


def local(engine: Engine, problem: Problem) -> Runner:
    def run(jobs: list[Job]) -> Iterator[tuple[int, Source, Report]]:
        each = max(1, engine.pool.jobs // max(len(jobs), 1))

        def work(index: int) -> tuple[int, Source, Report]:
            source = jobs[index].source()
            return index, source, judge_source(engine, problem, source, jobs[index].language, each)

        return engine.map(work, range(len(jobs)), ordered=False)

    return run
