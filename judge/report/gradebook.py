"""A class's results on a problem set, and what the teacher should know of how it was read."""

from collections.abc import Iterator
from typing import Any

from judge.model import Verdict, codec
from judge.model.gradebook import Gradebook, Row
from judge.model.problem_set import earned
from judge.names import count_text
from judge.report import grades, screen
from judge.report.screen import Cell, Line
from judge.workflows.teach.copies import Copies
from judge.workflows.teach.intake.students import Class
from judge.workflows.teach.marks import Matched

_LISTED = 10
Remarks = dict[str, list[str]]  # lines under each heading


def figure(score: float | None) -> str:
    return "" if score is None else f"{round(score, 2):g}"


def total(book: Gradebook, row: Row) -> str:
    max_score = book.problems.max_score
    return figure(book.score(row)) + ("" if max_score is None else f"/{figure(max_score)}")


def notes(row: Row, for_student: bool = False) -> list[str]:
    """Returns what to say beside a student's score, to the teacher or in their own feedback."""
    texts = [note.text for note in row.sender.notes if note.is_for_student or not for_student]
    error = ["judging failed, so the score may be too low"] if row.has_error else []
    return [*(["late"] if row.sender.late else []), *texts, *error]


def remarks(book: Gradebook, copies: list[Copies], matched: Matched | None) -> Remarks:
    """Collects what the teacher should look into, under a heading for each kind."""
    where = "{}: " if book.problems.path else ""
    found = {
        "Notes": [f"{row.student}: {'; '.join(notes(row))}" for row in book.rows if notes(row)],
        "Wrong only for a line that is not taken for a prompt": list(_refused_prompts(book)),
        "Equal but for white space and comments": [
            where.format(one.problem) + ", ".join(one.students) for one in copies
        ],
        **_of_roster(matched),
    }
    return {heading: lines for heading, lines in found.items() if lines}


def _refused_prompts(book: Gradebook) -> Iterator[str]:
    """The rule for prompts is a guess at what a student meant, so the teacher gets to see it."""
    for report in book.reports:
        if cases := [case for case in report.cases if case.refused_prompt]:
            who = f"{report.student}, {report.problem}" if book.problems.path else report.student
            more = f" and {count_text(len(cases) - 1, 'other')}" if len(cases) > 1 else ""
            said = cases[0].message.partition("\n")[0]
            yield f"{who}: case {cases[0].name}{more}: {said}"


def lines(book: Gradebook, remarks: Remarks) -> Iterator[Line]:
    if book.problems.path:
        *table, last = _set_table(book)
    else:
        *table, last = grades.lines(book.problems.problems[0], book.reports)
    yield from table
    yield from sections(remarks)
    if book.unused:
        more = len(book.unused) - _LISTED
        rest = [f"… and {more:,} more, which --list shows"] if more > 0 else []
        yield from sections({"Part of no solution": [*book.unused[:_LISTED], *rest]})
    yield last


def sections(remarks: Remarks) -> Iterator[Line]:
    for heading, texts in remarks.items():
        if texts:
            yield [(heading, "bold")]
            for text in texts:
                yield from screen.prose([text], indent="  ")
            yield []


def listing(sent: Class, matched: Matched | None) -> Iterator[Line]:
    """Shows who was matched with which files, for `--list`."""
    for student in sent.students:
        sender = student.sender
        said = [sender.id, "late" if sender.late else "", *sender.note_texts]
        yield [(student.name, "bold"), "  ", ("; ".join(filter(None, said)), "yellow")]
        rows: list[list[Cell]] = []
        for problem, work in student.sent.items():
            fault: list[Cell] = [(work.solution.fault, "red")] if work.solution.fault else []
            rows += [["" if n else problem, cell] for n, cell in enumerate([*work.files, *fault])]
        yield from screen.table(row if len(student.sent) > 1 else row[1:] for row in rows)
    yield []
    yield from sections({**_of_roster(matched), "Part of no solution": sent.unused})
    yield [(f"{count_text(len(sent.students), 'student')}; nothing was judged", "bold")]


def listing_json(sent: Class, matched: Matched | None) -> dict[str, Any]:
    students = [
        {
            "student": one.name,
            **_sender_json(one.sender.id, one.sender.late, one.sender.note_texts),
            "files": {problem: work.files for problem, work in one.sent.items()},
            "missing": [problem for problem, work in one.sent.items() if not work.files],
        }
        for one in sent.students
    ]
    return {"students": students, "unused": sent.unused, **_roster_json(matched)}


def as_json(book: Gradebook, copies: list[Copies], matched: Matched | None) -> dict[str, Any]:
    max_score = codec.plain(book.problems.max_score)
    students = [
        {
            "student": row.student,
            "score": codec.plain(book.score(row)),
            "max_score": max_score,
            "missing": book.missing(row),
            **_sender_json(row.sender.id, row.sender.late, row.sender.note_texts),
        }
        for row in book.rows
    ]
    everything = [problem.id for problem in book.problems.problems]
    students += (
        {"student": name, "score": 0, "max_score": max_score, "missing": everything}
        | _sender_json(id, False, ["sent nothing"])
        for name, id in (matched.absent if matched else [])
    )
    alike = [one._asdict() for one in copies]
    return {"students": students, "unused": book.unused, "copies": alike, **_roster_json(matched)}


def as_csv(book: Gradebook) -> str:
    if not book.problems.path:
        return grades.as_csv(book.problems.problems[0], book.reports)
    problems = book.problems.problems
    heads = ["student", "id", "late", "score", "max_score", "missing", "notes"]
    heads += [f"{what} {problem.id}" for problem in problems for what in ("score", "verdict")]
    rows: list[list[object]] = [[*heads]]
    for row in book.rows:
        cells: list[object] = [row.student, row.sender.id, "late" if row.sender.late else ""]
        cells += [book.score(row), book.problems.max_score, " ".join(book.missing(row))]
        cells.append("; ".join(row.sender.note_texts))
        for problem in problems:
            report = row.reports.get(problem.id)
            is_sent = report and problem.id not in book.missing(row)
            cells += [earned(problem, report), report.verdict] if report and is_sent else [0, ""]
        rows.append(cells)
    return grades.csv_text(rows)


def _set_table(book: Gradebook) -> Iterator[Line]:
    problems = book.problems.problems
    rows = [screen.heads("student", *(problem.id for problem in problems), "total")]
    for row in book.rows:
        cells: list[Cell] = []
        for problem in problems:
            if problem.id in book.missing(row):
                cells.append(("-", "dim"))
                continue
            report = row.reports[problem.id]
            partial = report.score and report.verdict is not Verdict.AC
            cells.append(
                [screen.verdict(report.verdict), f" {figure(report.score)}" * bool(partial)]
            )
        rows.append([row.student, *cells, total(book, row)])
    yield from screen.table(rows, right=(len(problems) + 1,))
    yield []
    mean = sum(map(book.score, book.rows)) / max(len(book.rows), 1)
    yield [(f"{count_text(len(book.rows), 'student')}, mean score {figure(mean)}", "bold")]


def _of_roster(matched: Matched | None) -> Remarks:
    if not matched:
        return {}
    return {
        "On the roster, and sent nothing": [one.name for one in matched.absent],
        "Not on the roster, so the sheet has no mark for them": matched.strangers,
    }


def _sender_json(id: str, late: bool, notes: list[str]) -> dict[str, Any]:
    return {"id": id or None, "late": late, "notes": notes}


def _roster_json(matched: Matched | None) -> dict[str, Any]:
    if not matched:
        return {}
    return {"absent": [one.name for one in matched.absent], "not_on_roster": matched.strangers}
