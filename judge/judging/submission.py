"""Judges a submission. Every command, the pytest plugin and a cluster worker come through here."""

import functools
import math
from collections.abc import Callable
from typing import NamedTuple

from judge.errors import CompileError, JudgingError, UsageError
from judge.judging import engine as engines
from judge.judging.case import Examiner
from judge.judging.engine import Engine
from judge.judging.events import SILENT, Progress
from judge.judging.schedule import Schedule
from judge.judging.scoring import Mark, Walk
from judge.model import CaseResult, Group, Problem, Program, Report, Verdict
from judge.names import hint
from judge.sandbox.blob import Blob


class Options(NamedTuple):
    every_case: bool = False  # go on after a failure
    jobs: int | None = None  # by default as many as the engine has
    cap: float = 0  # let a run go past its limit, up to this much CPU time
    give_up: Callable[[CaseResult], bool] | None = None  # whether to judge no case after this one


DEFAULTS = Options()


def judge_submission(
    engine: Engine,
    problem: Problem,
    program: Program,
    options: Options = DEFAULTS,
    progress: Progress = SILENT,
) -> Report:
    """Raises UsageError for what the user must mend; everything else is a verdict."""
    check_cases(problem)
    if not program.path.exists():
        raise UsageError("no such file; check the path", program.path)
    problem = _with_known_factors(problem, engine)
    cases = problem.cases
    language = engine.languages.of(program)
    factor = problem.time_factors.get(language.name, 1)
    report = Report(
        problem.id,
        program.path.name,
        language.name,
        Verdict.JE,
        problem.limits._replace(time=problem.limits.time * factor),
        sandbox="none",
        score=0 if problem.scored else None,
        max_score=problem.root.points,
        total_cases=len(cases),
    )
    grader = functools.partial(_grade, engine, problem)
    walk = Walk(problem.root, options.every_case, grader, options.give_up)
    jobs = options.jobs or engine.pool.jobs
    try:
        progress.stage(f"building {program.path.name}")
        engine.pool.warm(min(jobs, len(cases)))
        report = report._replace(sandbox=engine.confinement.tier)
        built = engine.build(program._replace(include=problem.include))
        examiner = Examiner(problem, engine)
        progress.stage(f"judging {program.path.name}", len(cases))
        Schedule(
            engine.pool,
            cases,
            walk,
            lambda slot, case: examiner.judge(slot, built, case, options.cap),
            progress,
        ).run(jobs)
    except CompileError as error:
        return report._replace(verdict=Verdict.CE, message=str(error))
    except (JudgingError, OSError) as error:
        return report._replace(message=str(error), cases=tuple(walk.cases))

    failure = next((case for case in walk.cases if case.verdict is not Verdict.AC), None)
    broken = next((case for case in walk.cases if case.verdict is Verdict.JE), None)
    causes = [f"case {failure.name}: {failure.message}"] if failure else []
    if broken and broken is not failure:
        causes.append(
            f"judging failed on case {broken.name}, so the score may be too low: {broken.message}"
        )
    scored = problem.scored or any(case.score is not None for case in walk.cases)
    return report._replace(
        verdict=failure.verdict if failure else Verdict.AC,
        message="\n".join(causes),
        score=walk.groups[""].score if scored else None,
        cases=tuple(walk.cases),
        groups=tuple(walk.groups.values()),
    )


def check_cases(problem: Problem) -> None:
    """Refuse a problem on which an AC would mean nothing."""
    add = f"`judge case {'generate' if problem.authoring.recipes else 'add'} {problem.id}`"
    if not problem.cases:
        mend = (
            f"add one with {add}"
            if problem.authoring.case_folder
            else "it takes NAME.in with NAME.ans"
        )
        raise UsageError(f"no cases; {mend}", problem.authoring.case_folder or problem.path)
    for group in problem.root.groups():
        if group.points and not any(True for _ in group.cases()):
            text = f"group {group.name} has points but no cases; add one with {add}"
            raise UsageError(text, problem.path)
    for case in problem.cases:
        if case.answer is None and not problem.interactor:
            text = f"has no answer; save one as {case.input.stem}.ans beside it, or remove it"
            raise UsageError(text, case.input)


def _with_known_factors(problem: Problem, engine: Engine) -> Problem:
    factors = {}
    for name, factor in problem.time_factors.items():
        try:
            factors[engine.languages.named(name).name] = factor
        except UsageError:
            text = f"time_factors names an unknown language, {name}; {hint(name, engine.languages)}"
            raise UsageError(text, problem.path) from None
    return problem._replace(time_factors=factors)


def _grade(engine: Engine, problem: Problem, group: Group, marks: list[Mark]) -> Mark:
    """Ask a Kattis grader for a group's result."""
    assert group.scoring.grader
    if any(verdict is Verdict.JE for verdict, _ in marks):
        return Verdict.JE, 0
    codes = {Verdict.RE: "RTE", Verdict.MLE: "RTE", Verdict.OLE: "WA"}
    lines = "".join(f"{codes.get(verdict, verdict)} {score}\n" for verdict, score in marks)
    grader = engine.tool(group.scoring.grader, "grader")
    spec = grader.spec(problem.tool_limits, group.scoring.grader_args)
    with engine.pool.slot() as slot:
        run, output = engines.run(slot.helper, spec, Blob.of(lines.encode()))
    try:
        word, figure = output.read(0, 200).decode().split()
        verdict, score = Verdict(word.replace("RTE", "RE")), float(figure)
        if run.status or not math.isfinite(score):
            raise ValueError
    except ValueError:
        text = f"the grader {grader.name} failed on {group.name}:\n{grader.tidy(run.stderr)}"
        raise JudgingError(text) from None
    return verdict, score if verdict is Verdict.AC else 0
