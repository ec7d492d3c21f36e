"""Shows the result of `compare`."""

import math
from collections.abc import Iterator
from typing import Any

from judge.authoring.solutions import Skipped
from judge.model import codec
from judge.names import size_text
from judge.report import screen
from judge.report.screen import Cell, Line, Span
from judge.workflows.author.compare import Entry, Standings

_WIDTH = 20


def scale(standings: Standings) -> float:
    """Returns the chart's width, as a multiple of the time limit."""
    return max([1.0, *(entry.share for entry in standings.entries)])


def time(entry: Entry) -> str:
    if not entry.case:
        return ""
    if entry.case.is_idle:
        return "idle"
    if entry.cut_off:  # rounded down, since it is a lower bound
        seconds = math.floor(entry.time) or math.floor(entry.time * 10) / 10
        return f"more than {seconds:g} s"
    return screen.seconds(entry.time)


def spread(entry: Entry) -> str:
    if len(entry.times) < 2 or not entry.time:
        return ""
    return f"±{(max(entry.times) - min(entry.times)) / 2 / entry.time:.0%}"


def ratio(entry: Entry) -> str:
    if entry.ratio is None:
        return ""
    return (">" if entry.cut_off else "") + (
        f"{entry.ratio:.1f}×" if entry.ratio < 10 else f"{entry.ratio:,.0f}×"
    )


def doubt(entry: Entry) -> str:
    """Warns if the runs fall on both sides of the limit, since the verdict is the first run's."""
    straddles = entry.case and min(entry.times) <= entry.case.time_limit < max(entry.times)
    return " (runs fall on both sides)" if straddles else ""


def caption(standings: Standings) -> str:
    limits = {entry.case.time_limit for entry in standings.entries if entry.case}
    limit = f"the limit of {limits.pop():g} s" if len(limits) == 1 else "that case's limit"
    return f"CPU time of the hardest case. The line is {limit}; the cap is {standings.cap:g} s."


def lines(standings: Standings) -> Iterator[Line]:
    yield [(standings.problem.id, "bold"), "  ", (caption(standings), "dim")]
    yield []
    most = scale(standings)
    inside = max(1, round(_WIDTH / most))
    rows = [screen.heads("solution", "", "", "time", "", "ratio", "memory", "")]
    for entry in standings.entries:
        report = entry.report
        within = screen.bar(entry.share, inside) if entry.case else ""
        chart: list[Span] = [(within.ljust(inside), "cyan"), "│"]
        if entry.share > 1:
            chart.append(
                (screen.bar((entry.share - 1) / (most - 1), max(_WIDTH - inside, 1)), "red")
            )
        figures: list[Cell] = [
            time(entry),
            (spread(entry), "dim"),
            ratio(entry),
            size_text(report.memory),
        ]
        rows.append(
            [
                report.submission,
                report.language,
                chart,
                *figures,
                [screen.verdict(report.verdict), (doubt(entry), "yellow")],
            ]
        )
    yield from screen.table(rows, right=(3, 5, 6))
    yield from skips(standings.skipped)


def skips(skipped: list[Skipped]) -> Iterator[Line]:
    for one in skipped:
        under = f" under {one.language}" if one.language else ""
        yield [("  skipped ", "yellow"), f"{one.submission}{under}: ", (one.reason, "dim")]


def as_json(standings: Standings) -> dict[str, Any]:
    results = [
        codec.encode(entry.report)
        | {"case": entry.case and entry.case.name, "time": entry.time, "times": entry.times}
        | {"more_than": entry.cut_off, "ratio": entry.ratio}
        for entry in standings.entries
    ]
    skipped = [one._asdict() for one in standings.skipped]
    return {
        "problem": standings.problem.id,
        "cap": standings.cap,
        "results": results,
        "skipped": skipped,
    }
