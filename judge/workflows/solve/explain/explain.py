"""Puts the parts of an explanation together, within a budget of time."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from judge.errors import Unsupported
from judge.judging.events import Progress, Stage, silent
from judge.judging.prepared import PreparedProblem
from judge.judging.submission import Options
from judge.model import CaseResult, Program, Report, Verdict
from judge.workflows.solve.explain import growth
from judge.workflows.solve.explain.checks import Checked, check
from judge.workflows.solve.explain.growth import Growth
from judge.workflows.solve.explain.profile import Profile, profile

# Shares of the budget.
_JUDGING, _GROWTH, _PROFILE, _ALTERNATIVES = 0.48, 0.24, 0.12, 0.1
_WRONG = (Verdict.RE, Verdict.WA)  # for these, time is not the question


class Explanation(NamedTuple):
    report: Report
    slowest: CaseResult | None = None
    growth: Growth | None = None
    profile: Profile = Profile([], "")
    alternatives: tuple[Report, ...] = ()  # the same file under other languages
    checked: Checked | None = None  # of an RE or a WA


def explain(
    prepared: PreparedProblem, program: Program, budget: float, progress: Progress = silent
) -> Explanation:
    problem, solution = prepared.problem, prepared.gather(program)
    started = time.monotonic()

    failures: list[Verdict] = []

    def enough(result: CaseResult) -> bool:
        failures.extend({result.verdict} - {Verdict.AC})
        if failures and failures[0] in _WRONG:
            return True
        share = _JUDGING / (4 if result.verdict is Verdict.TLE else 1.2)
        return time.monotonic() - started > share * budget

    options = Options(every_case=True, cap=_JUDGING * budget, give_up=enough)
    report = prepared.judge(solution, options, progress)
    if report.verdict in (Verdict.CE, Verdict.JE):
        return Explanation(report)
    slowest = max(report.cases, key=lambda result: (result.verdict is Verdict.TLE, result.cpu_time))
    if report.failure and report.verdict in _WRONG:
        progress(Stage("trying the debug build"))
        checked = check(prepared, solution, report.failure, _JUDGING * budget)
        return Explanation(report, report.failure, checked=checked)
    if slowest.is_idle:  # it has no growth and no hot lines, and each further run would wait again
        return Explanation(report, slowest)
    case = next(case for case in problem.cases if case.name == slowest.name)

    grows = growth.from_cases(problem, report, case)
    if problem.authoring.generator:
        ladder = growth.Ladder(prepared, prepared.build(solution), case, _GROWTH * budget)
        by_size = ladder.measure(progress)
        grows = by_size if by_size.fit.exponent or not grows.fit.exponent else grows
    progress(Stage("sampling its lines"))
    hot = profile(prepared, solution, case, _PROFILE * budget)
    deadline = max(started + budget, time.monotonic() + _ALTERNATIVES * budget)
    others = _alternatives(prepared, program, report, deadline, progress)
    return Explanation(report, slowest, grows, hot, tuple(others))


def _alternatives(
    prepared: PreparedProblem,
    program: Program,
    report: Report,
    deadline: float,
    progress: Progress,
) -> Iterator[Report]:
    def enough(result: CaseResult) -> bool:
        return result.verdict is not Verdict.AC or time.monotonic() > deadline

    for language in prepared.languages.for_file(program.path.name):
        if report.verdict is Verdict.TLE and language.name != report.language:
            other = program._replace(language=language.name)
            try:
                found = prepared.judge(prepared.gather(other), Options(give_up=enough), progress)
            except Unsupported:
                continue
            if found.failure or len(found.cases) == found.total_cases:
                yield found
