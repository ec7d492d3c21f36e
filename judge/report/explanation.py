"""The result of `explain`."""

from collections.abc import Iterator
from typing import Any

from judge.model import CaseResult, Report, Verdict
from judge.report import checks, failure, screen, submission
from judge.report.screen import Cell, Line
from judge.workflows.solve.explain.explain import Explanation
from judge.workflows.solve.explain.growth import Growth

_NAMES = {1: "linear", 2: "quadratic", 3: "cubic"}
_PLOTTED = 6


def lines(found: Explanation) -> Iterator[Line]:
    report = found.report
    yield submission.heading(report)
    yield []
    if not (found.slowest and found.growth):
        yield from failure.explanation(report)
    else:
        yield [("How far  ", "bold"), _how_far(found.slowest)]
        if len(report.cases) < report.total_cases:
            yield [
                (
                    f"  Only the first {len(report.cases)} of {report.total_cases} cases were run.",
                    "dim",
                )
            ]
        yield []
        yield from _growth(found.growth, found.slowest)
        yield []
        yield [("Where    ", "bold"), found.profile.method]
        rows: list[list[Cell]] = [
            [f"{hot.share:.0%}", (f"line {hot.line}", "dim"), hot.text[:80]]
            for hot in found.profile.lines
        ]
        yield from screen.table(rows, right=(0,))
    if found.checked and report.failure:
        yield []
        yield from checks.lines(found.checked, report.failure, report.warnings)
    for other in found.alternatives:
        yield []
        yield [("Instead  ", "bold"), _alternative(other), screen.verdict(other.verdict)]
    yield []
    yield [screen.verdict(report.verdict)]


def as_json(found: Explanation) -> dict[str, Any]:
    report, case, growth = found.report, found.slowest, found.growth
    fit = growth.fit if growth else None
    return {
        "problem": report.problem,
        "submission": report.submission,
        "language": report.language,
        "verdict": report.verdict,
        "message": report.message,
        "case": case and case.name,
        "cpu_time": case and case.cpu_time,
        "more_than": bool(case and case.is_cut_off),
        "time_limit": case and case.time_limit,
        "growth": fit and fit.exponent and round(fit.exponent, 2),
        "points": [{"size": size, "cpu_time": time} for size, time in (fit.points if fit else ())],
        "size": growth and growth.size,
        "projected_time": growth.fit.time_at(growth.size) if growth and growth.size else None,
        "debug": found.checked and checks.as_json(found.checked),
        "hot_lines": [hot._asdict() for hot in found.profile.lines],
        "profiler": found.profile.method,
        "alternatives": [
            {"language": other.language, "verdict": other.verdict, "cpu_time": other.cpu_time}
            for other in found.alternatives
        ],
    }


def _how_far(case: CaseResult) -> str:
    share, more = case.cpu_time / case.time_limit, "more than " if case.is_cut_off else ""
    against = f"{more}{share:.1f} times" if share > 1 else f"{share:.0%} of"
    return f"on {case.name} it needs {more}{screen.seconds(case.cpu_time)}, {against} the limit"


def _growth(growth: Growth, case: CaseResult) -> Iterator[Line]:
    fit, title = growth.fit, ("Growth   ", "bold")
    if fit.exponent is None:
        yield [title, f"the fit is too poor to tell: {fit.why_not}"]
    else:
        name = (
            _NAMES.get(round(fit.exponent))
            if abs(fit.exponent - round(fit.exponent)) <= 0.3
            else ""
        )
        startup = f", after {screen.seconds(fit.startup)} of start-up"
        yield [
            title,
            f"time ≈ {growth.unit}^{fit.exponent:.1f}",
            (f" ({name})" if name else ""),
            startup,
        ]
    points = fit.points[-_PLOTTED:]
    top = max((time for _, time in points), default=1)
    rows: list[list[Cell]] = [
        [f"{size:,.0f}", screen.seconds(time), (screen.bar(time / top, 24), "cyan")]
        for size, time in points
    ]
    if growth.size and (projected := fit.time_at(growth.size)):
        note = (f"a projection, for the size of {case.name}", "yellow")
        rows.append([f"{growth.size:,.0f}", f"~{screen.seconds(projected)}", note])
    yield from screen.table(rows, right=(0, 1))


def _alternative(other: Report) -> str:
    name = {"pypy": "PyPy", "python": "CPython"}.get(other.language, other.language)
    if other.verdict not in (Verdict.AC, Verdict.TLE):
        return f"under {name} it fails: "
    more = "more than " if other.failure and other.failure.is_cut_off else ""
    return f"under {name} it takes {more}{screen.seconds(other.cpu_time)}: "
