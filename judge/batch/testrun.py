"""A test run: a solution tried on the samples, or on an input of its author's own.

It has no secret to give away, because none takes part. The problem is cut down to its samples
before anything runs. An own input gets no answer, so no checker, interactor, validator or reference
is started and no case is looked at: an input that equals a secret case is treated like any other.
"""

from typing import NamedTuple

from judge.errors import CompileError, JudgingError, UsageError
from judge.judging import casefiles, machine, submission
from judge.judging.events import Building, Progress, Stage
from judge.judging.prepared import PreparedProblem
from judge.judging.submission import Options
from judge.judging.variants import Variant
from judge.languages.compiler import Precompile
from judge.model import CaseResult, Report, Solution, Verdict

_EXPLAINED = 5  # samples that keep their texts, since a problem may have hundreds


class TestRun(NamedTuple):
    """What to run a solution on. It is plain data, so it can be sent to a worker."""

    input: bytes | None = None  # None for the samples
    group: str = ""  # whose limits hold for that input; "" for the problem's own
    debug: bool = False


def judge(
    prepared: PreparedProblem,
    solution: Solution,
    run: TestRun,
    options: Options,
    progress: Progress,
) -> Report:
    """On an own input, the report has one case, whose AC only means that the run ended well."""
    options = options._replace(variant=Variant.DEBUG if run.debug else Variant.NORMAL)
    if run.input is None:
        return _on_samples(prepared, solution, options, progress)
    report = submission.unjudged(prepared.problem, solution, prepared.problem.limits)
    try:
        progress(Building(solution.name))
        precompile = Precompile.STANDARD if options.for_outsider else Precompile.ANYTHING
        built = prepared.build(solution, options.variant, options.ticket, precompile=precompile)
        progress(Stage("running"))
        problem = prepared.problem._replace(interactor=None)  # the input stands for its replies
        case = problem.new_case("", problem.path)._replace(sample=True)  # its author may see it
        case = next((one.own(case) for one in problem.root.groups() if one.name == run.group), case)
        given = casefiles.typed(run.input)
        ran = prepared.using(problem).run(built, case, given, ticket=options.ticket, verbose=True)
    except CompileError as error:
        return report._replace(verdict=Verdict.CE, message=str(error))
    except (JudgingError, OSError, MemoryError) as error:
        return report._replace(message=machine.describe(error))
    return report._replace(verdict=ran.result.verdict, cases=(ran.result,), warnings=built.warnings)


def _on_samples(
    prepared: PreparedProblem, solution: Solution, options: Options, progress: Progress
) -> Report:
    """Judges every sample. The failures are the first to keep their texts.

    The dialogue of an accepted interaction is not kept for an outsider, as it is not in a
    submission: it would spell out the interactor's input.
    """
    problem = prepared.problem
    if not (samples := [case for case in problem.cases if case.sample]):
        raise UsageError("this problem has no sample to run")
    verbose = not (problem.interactor and options.for_outsider)
    options = options._replace(every_case=True, verbose=verbose)
    report = prepared.using(problem.only(samples)).judge(solution, options, progress)
    failures_first = sorted(report.cases, key=lambda case: case.verdict is Verdict.AC)
    explained = {case.name for case in failures_first[:_EXPLAINED]}

    def kept(case: CaseResult) -> CaseResult:
        if case.name not in explained:
            return case.without_texts()._replace(message="")
        return case._replace(message="") if case.verdict is Verdict.AC else case

    return report._replace(cases=tuple(map(kept, report.cases)), score=None)
