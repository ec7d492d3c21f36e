"""Tries the debug build on the case that a solution failed."""

from typing import NamedTuple

from judge.errors import Unsupported
from judge.judging.prepared import PreparedProblem
from judge.judging.submission import Options
from judge.judging.variants import Variant
from judge.model import GRACE, CaseResult, Fault, Solution, Verdict


class Checked(NamedTuple):
    """What the debug build made of a case."""

    case: str
    verdict: Verdict | None  # None if the language or this machine has no debug build
    fault: Fault | None = None
    message: str = ""
    warnings: str = ""


def check(
    prepared: PreparedProblem, solution: Solution, failed: CaseResult, seconds: float
) -> Checked:
    """Judges the debug build on the failed case, under a time limit that fits into `seconds`."""
    case = next(case for case in prepared.problem.cases if case.name == failed.name)
    allowed = prepared.limits(case.limits, solution.language, debug=True).time
    share = min(1, seconds / (GRACE * allowed))
    case = case._replace(limits=case.limits._replace(time=case.limits.time * share))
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
