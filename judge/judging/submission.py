"""The options for judging a submission, and the making of its report from its cases."""

from collections.abc import Callable
from typing import NamedTuple

from judge.errors import UsageError
from judge.judging import score_checks
from judge.judging.executor import Ticket
from judge.judging.scoring import Walk
from judge.judging.variants import Variant
from judge.model import CaseResult, Group, Limits, Problem, Report, Solution, Verdict


class Options(NamedTuple):
    """How to judge one submission."""

    every_case: bool = False  # go on after a failure
    jobs: int | None = None  # by default as many as the executor has
    cap: float = 0  # let a run go past its limit, up to this much CPU time
    give_up: Callable[[CaseResult], bool] | None = None  # true: judge no case after this one
    variant: Variant = Variant.NORMAL
    ticket: Ticket | None = None  # gives it a priority, and lets it be cancelled
    verbose: bool = False  # keep what each run printed, and more of it
    # For a student's or a team's code: run every sample, and precompile no header of its own.
    for_outsider: bool = False


DEFAULTS = Options()


def check_cases(problem: Problem) -> None:
    """Raises UsageError for a problem that lacks cases or answers, where AC would mean nothing."""
    folder = problem.authoring.case_folder
    add = f"`judge case {'generate' if problem.authoring.recipes else 'add'} {problem.id}`"
    if not (cases := problem.cases):
        advice = (
            f"add one with {add}" if folder else "a case is a file NAME.in with a file NAME.ans"
        )
        raise UsageError(f"no cases; {advice}", folder or problem.path)
    for group in problem.root.groups():
        if group.points and not any(True for _ in group.cases()):
            text = f"group {group.name} has points but no cases; add one with {add}"
            raise UsageError(text, problem.path)
    for case in cases:
        if case.answer is None and not problem.interactor:
            text = f"has no answer; save one as {case.input.stem}.ans beside it, or remove it"
            if folder and problem.workspace and folder == problem.workspace / "cases" / problem.id:
                text += f"; `judge case generate {problem.id}` gets it from the reference"
            raise UsageError(text, case.input)


def unjudged(problem: Problem, solution: Solution, limits: Limits, message: str = "") -> Report:
    """Makes the report of a submission before any case has run. It is JE until concluded."""
    return Report(
        problem=problem.id,
        submission=solution.name,
        language=solution.language,
        verdict=Verdict.JE,
        limits=limits,
        sandbox="none",
        message=message,
        score=0 if problem.scored else None,
        max_score=problem.root.points,
        total_cases=len(problem.cases),
    )


def concluded(report: Report, problem: Problem, walk: Walk) -> Report:
    """Fills in a report from a finished walk. The first case that failed gives the verdict."""
    failure = next((case for case in walk.cases if case.verdict is not Verdict.AC), None)
    scored = problem.scored or any(case.score is not None for case in walk.cases)
    report = report._replace(
        verdict=failure.verdict if failure else Verdict.AC,
        score=walk.groups[""].score if scored else None,
        cases=tuple(walk.cases),
        groups=tuple(walk.groups.values()),
    )
    if fault := score_checks.out_of_range(problem.root, report):
        return report._replace(verdict=Verdict.JE, message=fault)
    warnings = (report.warnings, score_checks.unpaid_failures(problem.root, report))
    return report._replace(warnings="\n".join(filter(None, warnings))).summarised()


def skipped_samples(problem: Problem, report: Report) -> Group:
    """Returns a group of the samples that were not run because judging had stopped."""
    judged = {case.name for case in report.cases}
    return Group("", tuple(c for c in problem.cases if c.sample and c.name not in judged))


def with_samples(report: Report, samples: list[CaseResult]) -> Report:
    """Adds the results of skipped samples. They explain a failure, and never decide anything."""
    not_run = [case.name for case in samples if case.verdict is Verdict.JE]
    notes = (f"the judge could not run the sample {name}" for name in not_run)
    return report._replace(
        cases=(*report.cases, *(case for case in samples if case.verdict is not Verdict.JE)),
        warnings="\n".join(filter(None, (report.warnings, *notes))),
    )
