"""Stored results, and what changed when they were judged again."""

import time
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from judge.model import Verdict
from judge.names import count_text
from judge.report import grades, screen
from judge.report.screen import Cell, Line
from judge.store.history import Entry

if TYPE_CHECKING:
    from judge.workflows.teach.rejudging import Rejudged


def listing(entries: list[Entry]) -> Iterator[Line]:
    rows = [screen.heads("#", "when", "problem", "who or what", "", "score", "time")]
    places = Counter(problem for problem, _ in {(e.problem, e.place) for e in entries if e.place})
    for entry in entries:
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(entry.time))
        about: list[Cell] = [
            f"{entry.id}",
            (when, "dim"),
            entry.place if entry.place and places[entry.problem] > 1 else entry.problem,
            entry.student or entry.submission,
        ]
        verdict = screen.verdict(Verdict(entry.verdict))
        rows.append([*about, verdict, _score(entry.score), screen.seconds(entry.cpu_time)])
    return screen.table(rows, right=(0, 5, 6))


def changes(results: "list[Rejudged]") -> Iterator[Line]:
    problems = {result.before.problem for result in results}
    rows: list[list[Cell]] = [
        [
            (f"#{before.id}", "dim"),
            before.student or before.submission,
            *([before.problem] if len(problems) > 1 else []),
            [screen.verdict(Verdict(before.verdict)), f" {_score(before.score)}".rstrip()],
            "→",
            [screen.verdict(report.verdict), f" {_score(report.score)}".rstrip()],
            [
                ("under other limits  " if other_limits else "", "yellow"),
                grades.reason(report)[:70],
            ],
        ]
        for before, report, other_limits, _ in (result for result in results if result.changed)
    ]
    yield from screen.table(rows)
    yield [(f"{count_text(len(results), 'source')} judged again, {len(rows):,} changed", "bold")]


def _score(score: float | None) -> str:
    return "" if score is None else f"{score:g}"
