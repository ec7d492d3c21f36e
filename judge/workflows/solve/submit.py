"""Judges a file, and keeps it with its report."""

from collections.abc import Callable

from judge.judging.events import Progress, Stage, silent
from judge.judging.manifest import Manifest
from judge.judging.prepared import PreparedProblem
from judge.judging.submission import DEFAULTS, Options
from judge.judging.variants import Variant
from judge.model import Case, Program, Report, Solution, Verdict
from judge.store.history import OTHER_CASES
from judge.store.recorder import Recorder


def submit(
    prepared: PreparedProblem,
    program: Program,
    show: Callable[[Report], None],
    options: Options = DEFAULTS,
    progress: Progress = silent,
    own_cases: bool = True,
) -> Report:
    """Judges a program and records the result. A debug build's is not recorded.

    `show` gets the report before the store does, since the store may be busy.
    """
    prepared.executor.prestart()  # a launcher starts while the files are read
    solution = prepared.gather(program)
    state = Manifest(prepared.problem, prepared.settings).digest
    report = prepared.judge(solution, options, progress)
    show(report := _with_failed_test(prepared, solution, report, progress))
    if report.debug:  # its verdict and times are not the solution's own
        return report
    with Recorder(prepared.problem, "submit" if own_cases else OTHER_CASES, state) as recorder:
        recorder.add(solution, report)
    return report


def try_cases(
    prepared: PreparedProblem,
    program: Program,
    cases: list[Case],
    options: Options = DEFAULTS,
    progress: Progress = silent,
) -> Report:
    """Judges only some of the cases. That earns no score, and is not recorded."""
    problem, solution = prepared.problem, prepared.gather(program)
    report = prepared.using(problem.only(cases)).judge(solution, options, progress)
    report = _with_failed_test(prepared, solution, report, progress)
    return report._replace(score=None, total_cases=len(problem.cases))


def with_checks(
    prepared: PreparedProblem, solution: Solution, suspects: list[Case], progress: Progress
) -> Report:
    """Judges the debug build on the `suspects` and, if it passes those, on all the cases."""
    problem, options = prepared.problem, Options(variant=Variant.DEBUG)
    for tried in [problem.only(suspects), problem] if suspects else [problem]:
        report = prepared.using(tried).judge(solution, options, progress)
        if report.verdict is not Verdict.AC:
            break
    return _with_failed_test(prepared, solution, report, progress)._replace(score=None)


def _with_failed_test(
    prepared: PreparedProblem, solution: Solution, report: Report, progress: Progress
) -> Report:
    if not report.failure:
        return report
    from judge.search.failing_test.search import with_failed_test  # an AC must not wait for it

    progress(Stage("looking for the test that fails"))
    return with_failed_test(prepared, solution, report)
