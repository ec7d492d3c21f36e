"""A class's results: for a terminal, a spreadsheet and a CI system."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator
from xml.etree import ElementTree

from judge.model import Problem, Report, Sender, Verdict
from judge.names import clipped, count_text, safe
from judge.report import screen, submission
from judge.report.screen import Cell, Line
from judge.text import BYTE_ORDER_MARK

_LISTED_CASES = 40


def passed(report: Report) -> int:
    return sum(case.verdict is Verdict.AC for case in report.cases)


def reason(report: Report) -> str:
    """Returns one line on the first failure. For a CE, it is the compiler's first error."""
    said = report.message.split("\n")
    errors = (line for line in said if report.verdict is Verdict.CE and "error" in line.lower())
    return next(errors, said[0]).strip()


def passes_by_case(problem: Problem, reports: list[Report]) -> dict[str, int]:
    cases = (case for report in reports if report.problem == problem.id for case in report.cases)
    counts = Counter(case.name for case in cases if case.verdict is Verdict.AC)
    return {case.name: counts[case.name] for case in problem.cases}


def total(reports: list[Report]) -> str:
    counts = Counter(report.verdict for report in reports)
    verdicts = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in Verdict if counts[verdict])
    return f"{count_text(len(reports), 'student')}: {verdicts}"


def lines(problem: Problem, reports: list[Report]) -> Iterator[Line]:
    scored = any(report.score is not None for report in reports)
    rows = [screen.heads("student", "", *(["score"] if scored else []), "cases", "first failure")]
    for report in reports:
        why = reason(report)
        figures = [
            *([submission.score(report)] if scored else []),
            f"{passed(report)}/{report.total_cases}",
        ]
        rows.append(
            [
                report.student,
                screen.verdict(report.verdict),
                *figures,
                clipped(why, 70),
            ]
        )
    yield from screen.table(rows, right=(2, 3) if scored else (2,))
    yield []
    passes = list(passes_by_case(problem, reports).items())
    title = "case"
    if len(passes) > _LISTED_CASES:
        title, passes = "hardest cases", sorted(passes, key=lambda item: item[1])[:_LISTED_CASES]
    bars: list[list[Cell]] = [
        [name, f"{count:,}", (screen.bar(count / len(reports), 20) if count else "", "cyan")]
        for name, count in passes
    ]
    yield from screen.table([screen.heads(title, "passed"), *bars], right=(1,))
    yield []
    yield [(total(reports), "bold")]


def as_csv(problem: Problem, reports: list[Report]) -> str:
    groups = [group.name for group in problem.root.groups() if group.points is not None]
    heads = ["student", "submission", "language", "verdict", "score", "passed", "cases"]
    heads += ["cpu_time", "memory", "message", *(f"score {name}" for name in groups)]
    rows: list[list[object]] = [[*heads, "id", "max_score", "late", "notes"]]
    for r in reports:
        scores = {group.name: group.score for group in r.groups}
        who = (r.student, r.submission, r.language)
        figures = (r.score, passed(r), r.total_cases, round(r.cpu_time, 3), r.memory)
        rows.append([*who, r.verdict, *figures, reason(r), *(scores.get(g, 0) for g in groups)])
        sender = r.sender or Sender()
        rows[-1] += [
            sender.id,
            r.max_score,
            "late" if sender.late else "",
            "; ".join(sender.note_texts),
        ]
    return csv_text(rows)


def csv_text(rows: list[list[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in rows)
    return BYTE_ORDER_MARK.decode() + text.getvalue()  # without it, Excel guesses the encoding


def _cell(value: object) -> object:
    """Puts a quote before any text that a spreadsheet would run as a formula."""
    if isinstance(value, float):
        return f"{value:.10g}"
    if not isinstance(value, str):
        return value
    text = screen.one_line(value)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def as_junit(problems: Iterable[Problem], reports: list[Report]) -> str:
    root = ElementTree.Element("testsuites")
    for problem in problems:
        _add_suite(root, problem, [report for report in reports if report.problem == problem.id])
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"


def _add_suite(root: ElementTree.Element, problem: Problem, reports: list[Report]) -> None:
    def add(parent: ElementTree.Element, tag: str, **values: object) -> ElementTree.Element:
        return ElementTree.SubElement(parent, tag, {k: safe(str(v)) for k, v in values.items()})

    counts = Counter(report.verdict for report in reports)
    errors = counts[Verdict.JE]
    failures = len(reports) - counts[Verdict.AC] - errors
    suite = add(
        root, "testsuite", name=problem.id, tests=len(reports), failures=failures, errors=errors
    )
    for report in reports:
        time = f"{sum(case.cpu_time for case in report.cases):.3f}"
        test = add(suite, "testcase", classname=problem.id, name=report.student, time=time)
        if report.verdict is not Verdict.AC:
            tag = "error" if report.verdict is Verdict.JE else "failure"
            detail = add(
                test, tag, type=report.verdict, message=f"{report.verdict}: {reason(report)}"
            )
            detail.text = screen.plain(submission.lines(report))
