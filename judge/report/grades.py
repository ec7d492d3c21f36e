"""A class's results: for a terminal, a spreadsheet and a CI system."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree import ElementTree

from judge.model import Problem, Report, Verdict
from judge.model.gradebook import Gradebook, Row
from judge.names import clipped, count_text, safe, score_text
from judge.report import findings, record, screen, submission
from judge.report.screen import Cell, Line
from judge.text import BYTE_ORDER_MARK

UNREAD = "not read"  # in place of a verdict
_LISTED_CASES = 40


class Score(NamedTuple):
    """A cell of a spreadsheet that is rounded as a mark is. It stays a number, if negative too."""

    value: float | None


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


def total(book: Gradebook) -> str:
    """Counts the verdicts on a lone problem."""
    id = book.problems.problems[0].id

    def outcome(row: Row) -> str:
        if row.is_unread(id):
            return UNREAD
        return row.reports[id].verdict if id in row.reports else "sent nothing"

    counts = Counter(map(outcome, book.rows))
    parts = [f"{counts[one]:,} {one}" for one in (*Verdict, UNREAD, "sent nothing") if counts[one]]
    return f"{count_text(len(book.rows), 'student')}: {', '.join(parts)}"


def score(book: Gradebook, row: Row, problem: Problem) -> str:
    """What stands as a student's score for a problem, or "" if there is none to show."""
    if given := record.standing(book, row, problem):
        return given
    if book.shown_score(row) is None:
        return "" if book.problems.path else record.total(book, row)
    return submission.score(row.reports[problem.id]) if problem.id in row.reports else ""


def has_scores(book: Gradebook) -> bool:
    """Whether the table of a lone problem needs a column for scores."""
    return any(score(book, row, book.problems.problems[0]) for row in book.rows)


def lines(book: Gradebook) -> Iterator[Line]:
    """Yields the table of a lone problem."""
    (problem,), reports, scored = book.problems.problems, book.reports, has_scores(book)
    rows = [screen.heads("student", "", *(["score"] if scored else []), "cases", "first failure")]
    for row in book.rows:
        scores = [score(book, row, problem)] if scored else []
        if report := row.reports.get(problem.id):
            cases, why = f"{passed(report)}/{report.total_cases}", clipped(reason(report), 70)
            verdict = UNREAD if row.is_unread(problem.id) else screen.verdict(report.verdict)
            rows.append([row.student, verdict, *scores, cases, why])
        else:
            rows.append([row.student, ("-", "dim"), *scores, "", ""])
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
    yield [(total(book), "bold")]


def as_csv(book: Gradebook) -> str:
    """Makes the spreadsheet of a lone problem."""
    (problem,) = book.problems.problems
    groups = [group.name for group in problem.root.groups() if group.points is not None]
    heads = ["student", "submission", "language", "verdict", "score", "passed", "cases"]
    heads += ["cpu_time", "memory", "message", *(f"score {name}" for name in groups)]
    heads += ["id", "max_score", "late", "notes", *["faults"] * book.is_checked]
    rows = [_csv_cells(book, row, problem, groups) for row in book.rows]
    return csv_text([[*heads], *([cells.get(head) for head in heads] for cells in rows)])


def _csv_cells(book: Gradebook, row: Row, problem: Problem, groups: list[str]) -> dict[str, object]:
    cells: dict[str, object] = {
        "student": row.student,
        "id": row.sender.id,
        "max_score": Score(problem.root.points),
        "late": row.lateness,
        "notes": record.csv_notes(book, row),
        "faults": findings.as_cell(row),
    }
    if report := row.reports.get(problem.id):
        cells |= {
            "submission": report.submission,
            "language": report.language,
            "verdict": UNREAD if row.is_unread(problem.id) else report.verdict,
            "passed": passed(report),
            "cases": report.total_cases,
            "cpu_time": round(report.cpu_time, 3),
            "memory": report.memory,
            "message": reason(report),
        }
        if book.shown_score(row) is not None:
            scores = {group.name: group.score for group in report.groups}
            cells |= {f"score {name}": Score(scores.get(name, 0)) for name in groups}
            cells["score"] = Score(report.score)
    if record.standing(book, row, problem):
        cells["score"] = Score(book.points(row, problem))
    return cells


def csv_text(rows: list[list[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in rows)
    return BYTE_ORDER_MARK.decode() + text.getvalue()  # without it, Excel guesses the encoding


def _cell(value: object) -> object:
    """Puts a quote before any text that a spreadsheet would run as a formula."""
    if isinstance(value, Score):
        return score_text(value.value)
    if isinstance(value, float):
        return f"{value:.10g}"
    if not isinstance(value, str):
        return value
    text = screen.one_line(value)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def as_junit(book: Gradebook) -> str:
    root = ElementTree.Element("testsuites")
    for problem in book.problems.problems:
        _add_suite(root, book, problem)
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"


def _add_suite(root: ElementTree.Element, book: Gradebook, problem: Problem) -> None:
    """Adds a test for each student. A score by hand is noted, and changes no verdict."""
    suite = _add(root, "testsuite", name=problem.id)
    for row in book.rows:
        report = row.reports.get(problem.id)
        time = f"{sum(case.cpu_time for case in report.cases) if report else 0:.3f}"
        test = _add(suite, "testcase", classname=problem.id, name=row.student, time=time)
        if book.shown_score(row) is None or not report:
            _add(test, "skipped", message=book.why_no_mark(row) or "nothing was sent")
        elif report.verdict is not Verdict.AC:
            tag = "error" if report.verdict is Verdict.JE else "failure"
            message = f"{report.verdict}: {reason(report)}"
            detail = _add(test, tag, type=report.verdict, message=message)
            detail.text = screen.plain(submission.lines(report))
        said = (record.entry(book, row), *findings.for_teacher(row, problem.id))
        if any(said):
            _add(test, "system-out").text = safe("\n".join(filter(None, said)))
    suite.set("tests", str(len(suite)))
    for count, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(count, str(len(suite.findall(f"testcase/{tag}"))))


def _add(parent: ElementTree.Element, tag: str, **values: object) -> ElementTree.Element:
    return ElementTree.SubElement(parent, tag, {k: safe(str(v)) for k, v in values.items()})
