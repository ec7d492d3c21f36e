"""Tries the debug build: on the case that a solution failed, and on the largest inputs."""

from typing import NamedTuple

from judge.errors import CompileError, Unsupported
from judge.judging.events import Progress, Stage, Step
from judge.judging.prepared import PreparedProblem
from judge.judging.submission import Options
from judge.judging.variants import Variant
from judge.model import GRACE, CaseResult, Fault, Solution, Verdict
from judge.workflows.solve.explain.stopwatch import Budget
from judge.workflows.solve.explain.trials import Trial, Trials

# An index is most often out of bounds at the ends of the ranges, so these come first.
_EXTREMES = ("highest", "lowest")


class Checked(NamedTuple):
    """What the debug build made of a case."""

    case: str
    verdict: Verdict | None  # None if the language or this machine has no debug build
    fault: Fault | None = None
    message: str = ""
    warnings: str = ""


class Sweep(NamedTuple):
    """How many of the largest inputs the debug build ran."""

    finished: int = 0
    unfinished: int = 0  # stopped for time or memory, or never begun
    why_not: str = ""  # if it ran none


def check(
    prepared: PreparedProblem, solution: Solution, failed: CaseResult, seconds: float
) -> Checked:
    """Judges the debug build on the failed case, under a time limit that fits into `seconds`."""
    case = next(case for case in prepared.problem.cases if case.name == failed.name)
    allowed = prepared.limits(case.limits, solution.language, debug=True).time
    share = min(1, seconds / (GRACE * allowed))
    case = case.with_time_limit(case.limits.time * share)
    try:
        report = prepared.using(prepared.problem.only([case])).judge(
            solution, Options(variant=Variant.DEBUG)
        )
    except Unsupported as error:
        return Checked(case.name, None, message=str(error))
    result = report.failure
    if not result:
        return Checked(case.name, report.verdict, message=report.message, warnings=report.warnings)
    return Checked(case.name, result.verdict, result.fault, result.message, report.warnings)


def sweep(trials: Trials, budget: Budget, progress: Progress) -> Sweep:
    """Runs the debug build on the largest input of each named family, until it finds a fault."""
    watch, scope = trials.watch, trials.scope
    language = watch.prepared.languages.named(watch.solution.language)
    if not (language.debug_build or language.debug_run):
        return Sweep(why_not=f"{language.title} has no checks to turn on")
    progress(Stage("running the largest inputs with the checks on", len(scope.named)))
    try:
        watch.prepared.build(watch.solution, Variant.DEBUG)
    except CompileError:
        return Sweep(why_not="with LOCAL defined and the checks on, it does not compile")
    except Unsupported as error:
        return Sweep(why_not=str(error))
    finished = unfinished = 0
    checked: set[str] = set()  # the digests; these runs are not timed, so they are not `tried`
    for family in sorted(scope.named, key=lambda family: family.name not in _EXTREMES):
        if trials.has_failure:
            break
        if budget.left < 0 and finished + unfinished:
            unfinished += 1
        elif (given := trials.given(family, 1)) and (digest := given.data.digest()) not in checked:
            checked.add(digest)
            progress(Step(given.text))
            result = watch.checked(scope.case, given.data, max(budget.seconds / 3, 1))
            if result.verdict is Verdict.RE:
                trial = Trial(scope.group, scope.case, family, 1, given, result, has_checks=True)
                trials.record(trial)
            finished, unfinished = finished + (not result.stopped), unfinished + result.stopped
    return Sweep(finished, 0 if trials.has_failure else unfinished)


def check_worst(trials: Trials, seconds: float) -> None:
    """Runs the debug build on the worst input too. It may give a crash its line."""
    if (worst := trials.worst) and worst.result.verdict in (Verdict.AC, Verdict.RE):
        result = trials.watch.checked(worst.case, worst.given.data, max(seconds, 1))
        if result.verdict is Verdict.RE and (result.fault or not worst.has_failed):
            trials.worst = worst._replace(result=result, has_checks=not worst.has_failed)
