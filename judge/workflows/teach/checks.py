"""Runs a class's solutions again with the checks on, to find those that are right only by luck.

This is a pass of its own, after all the judging. So its slow and large runs cannot disturb a timed
one, and nothing that it finds is stored or reaches a score.
"""

from collections.abc import Iterator

from judge.batch.jobs import Job, Where
from judge.batch.runners import runner
from judge.judging.events import Progress, Stage, Step, silent
from judge.judging.prepared import PreparedProblem
from judge.languages.table import Language
from judge.model import CaseResult, Report, Verdict
from judge.model.checked import Checked, Finding
from judge.model.gradebook import Gradebook, Row
from judge.names import count_text

# The verdicts of a run that ended within its limits. Any other would only waste the debug build's
# allowance, which is up to twenty times the time limit.
_ENDED = (Verdict.AC, Verdict.WA, Verdict.RE)


def run(
    book: Gradebook, prepared: list[PreparedProblem], where: Where, progress: Progress = silent
) -> Gradebook:
    """Returns the book with each row's `checks`. A solution on which no case ran gets none."""
    found = [dict(_unchecked(row)) for row in book.rows]
    jobs = [list(_jobs(book, one.problem.id)) for one in prepared]
    progress(Stage("running with the checks on", sum(map(len, jobs))))
    for one, own in zip(prepared, jobs, strict=True):
        if not own:
            continue
        id = one.problem.id
        with runner(one, where) as run_all:
            for job, debug in run_all(own, len(own)):
                language = one.languages.get(job.solution.language)
                found[job.number][id] = _compare(book.rows[job.number].reports[id], debug, language)
                progress(Step(job.student))
    rows = [row._replace(checks=checks) for row, checks in zip(book.rows, found, strict=True)]
    return book._replace(rows=rows, is_checked=True)


def _unchecked(row: Row) -> Iterator[tuple[str, Checked]]:
    """What holds for each solution that ran, unless it gets a job."""
    for problem, report in row.reports.items():
        if report.cases:
            yield problem, Checked((), report.warnings, "no case ended within its limits")


def _jobs(book: Gradebook, problem: str) -> Iterator[Job]:
    for number, row in enumerate(book.rows):
        if (report := row.reports.get(problem)) and (names := _ended(report)):
            job = Job(number, row.student, report.submission, row.solutions[problem], row.sender)
            yield job._replace(debug_cases=names)


def _ended(report: Report) -> frozenset[str]:
    return frozenset(case.name for case in report.cases if case.verdict in _ENDED)


def _compare(ordinary: Report, debug: Report, language: Language | None) -> Checked:
    before = {case.name: case for case in ordinary.cases}
    findings = tuple(
        Finding(case, passed=before[case.name].verdict is Verdict.AC)
        for case in debug.cases
        if _is_news(case, before[case.name])
    )
    # The two builds give much the same warnings, and each may have some of its own.
    shorter, longer = sorted((ordinary.warnings, debug.warnings), key=len)
    warnings = longer if shorter in longer else f"{shorter}\n{longer}"
    return Checked(findings, warnings, _gap(ordinary, debug, language))


def _is_news(case: CaseResult, before: CaseResult) -> bool:
    """Whether the debug build's result tells of a fault that the ordinary one did not."""
    if case.verdict not in (Verdict.RE, Verdict.WA):
        return False
    is_other_fault = case.fault is not None and case.fault != before.fault
    return before.verdict is Verdict.AC or is_other_fault


def _gap(ordinary: Report, debug: Report, language: Language | None) -> str:
    if language and not language.has_checks:
        return f"{language.title} has no checks to turn on"
    if debug.verdict is Verdict.CE:
        return "with LOCAL defined and the checks on, it does not compile"
    if debug.has_error:
        return "the debug build could not be judged: " + debug.message.partition("\n")[0]
    if left := ordinary.total_cases - len(_ended(debug)):
        cases = count_text(ordinary.total_cases, "case")
        return f"{left:,} of {cases} broke a limit or did not run"
    return ""
