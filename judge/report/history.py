"""Stored results, and what changed when they were judged again."""

import time
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from judge.model import Report, Verdict
from judge.model.gradebook import Gradebook
from judge.names import count_text, score_text
from judge.report import grades, record, screen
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
        figures = score_text(entry.score), screen.seconds(entry.cpu_time)
        rows.append([*about, verdict, *figures, ("with --cases" * entry.is_of_other_cases, "dim")])
    return screen.table(rows, right=(0, 5, 6))


def changes(results: "list[Rejudged]", book: Gradebook) -> Iterator[Line]:
    """Shows the results that changed, and where the record in `book` keeps the mark as it was."""
    settled = _settled(book)
    problems = {result.before.problem for result in results}
    rows: list[list[Cell]] = [
        [
            (f"#{before.id}", "dim"),
            before.student or before.submission,
            *([before.problem] if len(problems) > 1 else []),
            [screen.verdict(Verdict(before.verdict)), f" {score_text(before.score)}".rstrip()],
            "→",
            [screen.verdict(report.verdict), f" {score_text(report.score)}".rstrip()],
            [
                (settled.get(_whose(report), ""), "cyan"),
                ("under other limits  " if other_limits else "", "yellow"),
                grades.reason(report)[:70],
            ],
        ]
        for before, report, other_limits, _ in (result for result in results if result.changed)
    ]
    yield from screen.table(rows)
    yield [(f"{count_text(len(results), 'source')} judged again, {len(rows):,} changed", "bold")]


def _settled(book: Gradebook) -> dict[tuple[str, str], str]:
    """Says of each result that the teacher's record overrules what stands in its place."""
    found: dict[tuple[str, str], str] = {}
    for row in book.rows:
        for problem in book.problems.problems:
            stands = "excused" if row.record.excused else record.by_hand(row, problem)
            report = row.reports.get(problem.id)
            if stands and report:
                who = "" if report.student == row.student else f"{row.student}: "  # of a group
                key = _whose(report)
                found[key] = f"{found.get(key, '')}{who}still {stands}  "
    return found


def _whose(report: Report) -> tuple[str, str]:
    return report.problem, report.sender and report.sender.id or report.student
