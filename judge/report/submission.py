"""Shows one submission's report on a terminal."""

import itertools
from collections.abc import Iterator

from judge.model import CaseResult, GroupResult, Problem, Report, Verdict
from judge.names import count_text, score_text, size_text
from judge.report import screen
from judge.report.screen import Cell, Line, Span

_FOLD_FROM = 20  # with more cases, accepted neighbours share a row
_BAR = 16  # columns
_DEBUG_NOTE = "Debug build: times, memory and limits include its checks. It is not recorded."
_WARNING_LINES = 6  # shown from each end, since the judge's own surround the compiler's


def lines(
    report: Report, problem: Problem | None = None, advice: str = "", verbose: bool = False
) -> Iterator[Line]:
    """Yields the whole report. `advice` names a command that would say more about a failure."""
    yield heading(report)
    if report.cases:
        yield []
        yield from screen.table(_rows(report), right=(3, 5))
    if verbose or report.verdict is not Verdict.AC:
        yield from _details(report, problem, verbose)
    if report.score is not None and len(report.groups) > 1:
        yield []
        yield from _scores(report)
    yield []
    yield from warnings(report.warnings)
    if report.debug and report.cases:
        yield [(_DEBUG_NOTE, "dim")]
    if report.close_call:
        yield [close_call(report.close_call)]
    last: Line = [screen.verdict(report.verdict), "  ", summary(report)]
    if not advice:
        yield last
    elif screen.fits(whole := [*last, (f". {advice}", "dim")]):
        yield whole
    else:
        yield from (last, [(advice, "dim")])


def _details(report: Report, problem: Problem | None, verbose: bool) -> Iterator[Line]:
    from judge.report import failure

    for case in report.cases if verbose else ():
        if case is not report.failure:
            yield []
            yield from failure.case_explanation(case, problem, verbose)
    if report.verdict is not Verdict.AC:
        yield []
        yield from failure.explanation(report, problem, verbose)
        yield from failure.hints(report)


def heading(report: Report) -> Line:
    limits = f"{report.limits.time:g} s, {size_text(report.limits.memory)}"
    build = f"{report.language}, debug" if report.debug else report.language
    return [(report.submission, "bold"), f" on {report.problem} ({build}, {limits})"]


def failed_last_time(report: Report) -> Iterator[Line]:
    """Yields the early result that --watch shows for the case that failed before."""
    for case in report.cases:
        message = case.message.partition("\n")[0]
        yield [
            f"Case {case.name} failed last time. Now: ",
            screen.verdict(case.verdict),
            f" {message}",
        ]
        yield []


def summary(report: Report, before_case: str = "on case") -> str:
    """Returns the words after the verdict. `before_case` introduces the case that failed."""
    if report.failure:
        parts = [f"{before_case} {report.failure.name}"]
    elif report.verdict is Verdict.AC:
        judged, total = len(report.cases), report.total_cases
        some = f"{judged:,} of {total:,} cases" if judged < total else count_text(judged, "case")
        parts = [some, f"slowest {screen.seconds(report.cpu_time)}", size_text(report.memory)]
    else:
        parts = ["does not compile" if report.verdict is Verdict.CE else "judging failed"]
    return ", ".join([*parts, f"score {score(report)}"] if score(report) else parts)


def score(report: Report) -> str:
    return "" if report.score is None else _out_of(report.score, report.max_score)


def group_score(group: GroupResult) -> str:
    return _out_of(group.score, group.points)


def close_call(case: CaseResult) -> Span:
    share = case.cpu_time / case.time_limit
    return f"Close: {case.name} takes {share:.0%} of its time limit.", "yellow"


def warnings(text: str) -> Iterator[Line]:
    shown = text.splitlines()
    if len(shown) > 2 * _WARNING_LINES + 1:
        shown[_WARNING_LINES:-_WARNING_LINES] = ["... (submit --json gives them all)"]
    if shown:
        yield [("Warnings", "bold")]
        yield from screen.block("\n".join(shown), "yellow")
        yield []


def _out_of(earned: float, points: float | None) -> str:
    """A score with no maximum is a measure, such as a tour's length, and keeps its digits."""
    return f"{earned:g}" if points is None else f"{score_text(earned)}/{score_text(points)}"


def _rows(report: Report) -> Iterator[list[Cell]]:
    fold = len(report.cases) > _FOLD_FROM
    alike = itertools.groupby(report.cases, lambda c: (c.verdict, c.name.rpartition("/")[0]))
    for (verdict, folder), group in alike:
        cases = list(group)
        if fold and len(cases) > 2 and verdict is Verdict.AC:
            name = (f"{folder}/ " if folder else "") + count_text(len(cases), "case")
            yield _row(name, max(cases, key=lambda c: c.cpu_time), max(c.memory for c in cases))
        else:
            yield from (_row(case.name, case, case.memory) for case in cases)


def _row(name: str, case: CaseResult, memory: int) -> list[Cell]:
    share = case.cpu_time / case.time_limit
    filled = screen.bar(share, _BAR)
    colour = "red" if share > 1 else "yellow" if share >= 0.8 else "cyan"
    meter: list[Span] = [(filled, colour), ("·" * (_BAR - len(filled)), "dim")]
    time = (">" if case.is_cut_off and not case.is_idle else "") + screen.seconds(case.cpu_time)
    limit = (f"of {case.time_limit:g} s", "dim")
    return [name, screen.verdict(case.verdict), meter, time, limit, size_text(memory)]


def _scores(report: Report) -> Iterator[Line]:
    rows = [screen.heads("group", "", "score")]
    for group in report.groups[1:]:
        verdict = screen.verdict(group.verdict) if group.verdict else ("skipped", "dim")
        rows.append([group.name, verdict, group_score(group), (group.message, "dim")])
    return screen.table(rows, right=(2,))
