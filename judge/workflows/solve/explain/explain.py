"""Puts the parts of an explanation together, within a budget of time."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from judge.errors import CompileError, Unsupported
from judge.judging import submission
from judge.judging.events import Building, Progress, Stage, silent
from judge.judging.prepared import PreparedProblem
from judge.judging.submission import Options
from judge.model import CaseResult, Problem, Program, Report, Solution, Verdict
from judge.sandbox.blob import Blob
from judge.search.sources import Inputs
from judge.workflows.solve.explain import families, growth, worst
from judge.workflows.solve.explain.checks import Checked, check
from judge.workflows.solve.explain.growth import Growth
from judge.workflows.solve.explain.ladder import Allowance
from judge.workflows.solve.explain.profile import Profile, profile
from judge.workflows.solve.explain.stopwatch import Budget, Stopwatch
from judge.workflows.solve.explain.trials import Trial
from judge.workflows.solve.explain.worst import Outcome

# Shares of the budget. Growth gets twice its share where there is no search.
_JUDGING, _GROWTH, _PROFILE, _ALTERNATIVES = 0.48, 0.16, 0.06, 0.1
_LEAST_SEARCH, _AFTER_SEARCH = 0.4, 0.25
_LEAST_SAMPLING = 0.5  # seconds; in less, an interpreter may only have started
_WRONG = (Verdict.RE, Verdict.WA)  # These get the debug build, and no timing.


class Explanation(NamedTuple):
    """Everything that `explain` found. A part that did not apply keeps its default."""

    report: Report  # of the problem's own cases, which may be none
    slowest: CaseResult | None = None
    growth: Growth | None = None
    profile: Profile = Profile([], "")
    alternatives: tuple[Report, ...] = ()  # the same file under other languages
    checked: Checked | None = None  # of an RE or a WA
    outcomes: tuple[Outcome, ...] = ()  # of the largest inputs, by group
    longest_case: int = 0  # in bytes

    @property
    def worst(self) -> Trial | None:
        """The worst of the largest inputs, over all groups."""
        trials = (outcome.worst for outcome in self.outcomes if outcome.worst)
        return max(trials, key=lambda trial: trial.badness, default=None)

    @property
    def tried(self) -> int:
        """How many inputs the search ran, at any size."""
        return sum(outcome.tried for outcome in self.outcomes)

    @property
    def verdict(self) -> Verdict:
        """The verdict of the cases and the worst case together, or JE if nothing could be run."""
        if self.report.verdict is not Verdict.AC:
            return self.report.verdict
        if self.worst:
            return self.worst.result.verdict
        return Verdict.AC if self.report.cases else Verdict.JE

    @property
    def projected_worst(self) -> float | None:
        """The time that the growth predicts for the worst case, if its run was stopped earlier."""
        if not (
            self.worst and self.worst.result.is_cut_off and self.growth and self.growth.largest
        ):
            return None
        projected = self.growth.fit.time_at(self.growth.largest)
        return projected if projected and projected > self.worst.result.cpu_time else None


def explain(
    prepared: PreparedProblem,
    program: Program | Solution,
    budget: float,
    progress: Progress = silent,
    size: int | None = None,
    debug: bool = False,
) -> Explanation:
    """Explains a solution in about `budget` seconds.

    The cases are judged first. An RE or a WA is then tried with the debug build, and that is all.
    Otherwise the largest inputs are searched for the worst case. On that, or on the slowest case,
    the growth is measured and the hot lines are sampled. A TLE is finally tried under the file's
    other languages, such as PyPy. `size` is the generator's SIZE for the largest real tests.
    With `debug`, the largest inputs are run with the checks on too.
    """
    problem, solution = prepared.problem, prepared.gather(program)
    end = time.monotonic() + budget
    scopes = families.scopes(prepared, size)
    if scopes and any(group.points and not any(group.cases()) for group in problem.root.groups()):
        prepared = prepared.using(problem.only(problem.cases))
    if scopes and not problem.cases:
        report = _only_built(prepared, solution, progress)
    else:
        report = _judged(prepared, solution, _JUDGING * budget / (2 if scopes else 1), progress)
    if report.verdict in (Verdict.CE, Verdict.JE):
        return Explanation(report)
    if report.failure and report.verdict in _WRONG:
        progress(Stage("trying the debug build"))
        checked = check(prepared, solution, report.failure, _JUDGING * budget)
        return Explanation(report, report.failure, checked=checked)
    slowest = max(report.cases, key=lambda c: (c.verdict is Verdict.TLE, c.cpu_time), default=None)
    if slowest and slowest.is_idle:  # It has no growth and no hot lines, and would only wait again.
        return Explanation(report, slowest)

    watch = Stopwatch(prepared, solution)
    rest = Budget(watch, end - time.monotonic())
    seconds = max(rest.left - _AFTER_SEARCH * budget, _LEAST_SEARCH * budget)
    outcomes = worst.search(
        watch, scopes, seconds, progress, needs_answer=needs_answer(problem), debug=debug
    )
    longest = max((case.input.stat().st_size for case in problem.cases), default=0)
    found = Explanation(report, slowest, outcomes=tuple(outcomes), longest_case=longest)

    case = next((case for case in problem.cases if slowest and case.name == slowest.name), None)
    seconds = _GROWTH * budget * (1 if scopes else 2)
    unspent = rest.left - seconds - (_PROFILE + _ALTERNATIVES) * budget
    allowance = Allowance(seconds, spare=min(max(unspent, 0), 2 * seconds))
    if trial := _to_explain(found, problem):
        if trial.result.verdict not in (Verdict.AC, Verdict.TLE) or trial.result.is_idle:
            return found
        grows = growth.from_worst(watch, trial, case, problem, allowance, progress)
        case, given = trial.case, trial.given.data
    elif case:
        grows = growth.from_cases(problem, report, case)
        inputs = Inputs(prepared)
        if inputs.generated:
            by_size = growth.from_generator(
                inputs.generated, watch, case, problem, allowance, progress
            )
            grows = by_size if by_size.fit.exponent or not grows.fit.exponent else grows
        given = inputs.cases.read(case)
    else:
        return found
    progress(Stage("sampling its lines"))
    sampling = max(_PROFILE * budget, _LEAST_SAMPLING)
    deadline = max(end, time.monotonic() + _ALTERNATIVES * budget)
    with ThreadPoolExecutor(1) as beside:  # Shares of the samples are the same on a busy machine.
        own = Blob.filled(given.chunks())  # Two runs cannot read one file, which has one position.
        hot = beside.submit(profile, prepared, solution, case, own, sampling)
        others = tuple(_alternatives(prepared, program, found, deadline, progress))
    return found._replace(growth=grows, profile=hot.result(), alternatives=others)


def _judged(
    prepared: PreparedProblem, solution: Solution, seconds: float, progress: Progress
) -> Report:
    """Judges the cases for about `seconds`, and lets a slow run go on past its time limit."""
    started = time.monotonic()
    failures: list[Verdict] = []

    def enough(result: CaseResult) -> bool:
        failures.extend({result.verdict} - {Verdict.AC})
        if failures and failures[0] in _WRONG:
            return True
        return time.monotonic() - started > seconds / (4 if result.verdict is Verdict.TLE else 1.2)

    return prepared.judge(solution, Options(every_case=True, cap=seconds, give_up=enough), progress)


def _only_built(prepared: PreparedProblem, solution: Solution, progress: Progress) -> Report:
    """Returns the report for a problem that has no cases: AC if the solution builds, or CE."""
    limits = prepared.limits(prepared.problem.limits, solution.language)
    report = submission.unjudged(prepared.problem, solution, limits)
    progress(Building(solution.name))
    try:
        return report._replace(verdict=Verdict.AC, warnings=prepared.build(solution).warnings)
    except CompileError as error:
        return report._replace(verdict=Verdict.CE, message=str(error))


def needs_answer(problem: Problem) -> bool:
    """Whether an interactor reads the answer files, which a generated input does not have."""
    answers = (case.answer for case in problem.cases if case.answer)
    return bool(problem.interactor) and any(answer.stat().st_size for answer in answers)


def _to_explain(found: Explanation, problem: Problem) -> Trial | None:
    """Returns the worst of the largest inputs, or None if the slowest case would tell more."""
    trial, slowest = found.worst, found.slowest
    if not (trial and slowest):
        return trial
    if slowest.verdict is Verdict.TLE:
        has_ladder = problem.authoring.generator and trial.family.name != families.GENERATOR
        return trial if trial.result.verdict is Verdict.TLE and not has_ladder else None
    is_slower = slowest.cpu_time > 2 * trial.result.cpu_time + 0.1
    return None if is_slower and trial.result.verdict is Verdict.AC else trial


def _alternatives(
    prepared: PreparedProblem,
    program: Program | Solution,
    found: Explanation,
    deadline: float,
    progress: Progress,
) -> Iterator[Report]:
    """Judges a TLE under the file's other languages: on the cases, and then on the worst case."""

    def enough(result: CaseResult) -> bool:
        return result.verdict is not Verdict.AC or time.monotonic() > deadline

    name = program.name if isinstance(program, Solution) else program.path.name
    for language in prepared.languages.for_file(name):
        if found.verdict is not Verdict.TLE or language.name == found.report.language:
            continue
        if language not in prepared.allowed:
            continue
        try:
            other = prepared.gather(program._replace(language=language.name))
            if found.report.cases:
                report = prepared.judge(other, Options(give_up=enough), progress)
            else:
                report = _only_built(prepared, other, progress)
        except Unsupported:
            continue
        is_whole = report.failure or len(report.cases) == report.total_cases
        if is_whole and report.verdict is Verdict.AC and (trial := found.worst):
            result = prepared.run(prepared.build(other), trial.case, trial.given.data).result
            report = report._replace(verdict=result.verdict, cases=(*report.cases, result))
        if is_whole:
            yield report
