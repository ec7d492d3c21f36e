"""Shows the result of `explain`."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from judge.model import CaseResult, Report, Verdict
from judge.report import checks, failure, screen, submission, worst_case
from judge.report.screen import Cell, Line
from judge.workflows.solve.explain.explain import Explanation
from judge.workflows.solve.explain.growth import Growth
from judge.workflows.solve.explain.keep import Saved

_GROWTH_NAMES = {1: "linear", 2: "quadratic", 3: "cubic"}
_PLOTTED_POINTS = 6


class Projection(NamedTuple):
    size: float
    time: float
    text: str  # the time, as exactly as it is known
    note: str


def lines(found: Explanation, saved: Saved | None = None) -> Iterator[Line]:
    yield submission.heading(found.report)
    yield []
    yield from before_growth(found)
    if found.growth:
        yield []
        yield from growth_heading(found.growth)
        yield from _bars(found.growth, projection(found))
    yield from after_growth(found)
    yield []
    yield from worst_case.saving(found, saved)
    yield from worst_case.conclusion(found)


def before_growth(found: Explanation) -> Iterator[Line]:
    """Says how it did on the cases, and on the largest inputs."""
    report = found.report
    if not (found.growth or found.outcomes):
        yield from failure.explanation(report)
    elif found.slowest:
        yield from screen.prose([("How far  ", "bold"), _how_far(found.slowest)])
        if len(report.cases) < report.total_cases:
            text = f"Only the first {len(report.cases)} of {report.total_cases} cases were run."
            yield ["  ", (text, "dim")]
        if report.failure and report.verdict is not Verdict.TLE:
            yield []
            yield from failure.explanation(report)
        yield from [[]] if found.outcomes else []
    yield from worst_case.lines(found)


def after_growth(found: Explanation) -> Iterator[Line]:
    """Gives the hot lines, what the debug build found, and how other languages did."""
    report = found.report
    if found.growth:
        yield []
        yield from screen.prose([("Where    ", "bold"), found.profile.method])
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
        if other.verdict is Verdict.AC and found.worst and found.worst.attack:
            text = f"Other keys may collide there; search with --language {other.language}."
            yield ["  ", (text, "dim")]


def as_json(found: Explanation, saved: Saved | None = None) -> dict[str, Any]:
    report, case, growth = found.report, found.slowest, found.growth
    fit = growth.fit if growth else None
    return {
        "problem": report.problem,
        "submission": report.submission,
        "language": report.language,
        "verdict": report.verdict if report.cases or report.verdict is not Verdict.AC else None,
        "message": report.message,
        "case": case and case.name,
        "cpu_time": case and case.cpu_time,
        "more_than": bool(case and case.is_cut_off),
        "time_limit": case and case.time_limit,
        "growth": fit and fit.exponent and round(fit.exponent, 2),
        "points": [{"size": size, "cpu_time": time} for size, time in (fit.points if fit else ())],
        "size": growth and growth.size,
        "projected_time": growth.fit.time_at(growth.size) if growth and growth.size else None,
        "worst_case": worst_case.as_json(found),
        "saved": saved and saved.path,
        "notes": [*worst_case.notes(found), *worst_case.saving_notes(saved)],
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


def growth_heading(growth: Growth) -> Iterator[Line]:
    """Gives the exponent, or says why there is none."""
    fit, title = growth.fit, ("Growth   ", "bold")
    if fit.exponent is None:
        yield from screen.prose([title, f"the fit is too poor to tell: {fit.why_not}"])
    else:
        name = (
            _GROWTH_NAMES.get(round(fit.exponent))
            if abs(fit.exponent - round(fit.exponent)) <= 0.3
            else ""
        )
        startup = f", after {screen.seconds(fit.startup + fit.warm_up)} of start-up"
        yield [
            title,
            f"time ≈ {growth.unit}^{fit.exponent:.1f}",
            (f" ({name})" if name else ""),
            startup,
        ]
    if growth.remark and fit.points:
        yield ["  ", (growth.remark, "dim")]


def projection(found: Explanation) -> Projection | None:
    """Returns the time that the growth predicts for the worst case, or else for the slowest."""
    if not (growth := found.growth):
        return None
    if growth.largest and (time := found.projected_worst):
        note = "a projection, for the worst case"
        return Projection(growth.largest, time, worst_case.roughly(time), note)
    if growth.largest or not (found.slowest and growth.size):
        return None
    time, note = (
        growth.fit.time_at(growth.size),
        f"a projection, for the size of {found.slowest.name}",
    )
    return Projection(growth.size, time, screen.seconds(time), note) if time else None


def _bars(growth: Growth, projected: Projection | None) -> Iterator[Line]:
    """Yields a bar for each of the largest sizes, and any projection."""
    points = growth.fit.points[-_PLOTTED_POINTS:]
    top = max((time for _, time in points), default=1)
    rows: list[list[Cell]] = [
        [f"{size:,.0f}", screen.seconds(time), (screen.bar(time / top, 24), "cyan")]
        for size, time in points
    ]
    if projected:
        rows.append([f"{projected.size:,.0f}", f"~{projected.text}", (projected.note, "yellow")])
    yield from screen.table(rows, right=(0, 1))


def _alternative(other: Report) -> str:
    name = {"pypy": "PyPy", "python": "CPython"}.get(other.language, other.language)
    if other.verdict not in (Verdict.AC, Verdict.TLE):
        return f"under {name} it fails: "
    more = "more than " if other.failure and other.failure.is_cut_off else ""
    return f"under {name} it takes {more}{screen.seconds(other.cpu_time)}: "
