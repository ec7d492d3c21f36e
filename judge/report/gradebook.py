"""A class's results on a problem set, and what the teacher should know of how it was read."""

from collections.abc import Iterator
from typing import Any

from judge.marks.matching import Matched
from judge.model import Problem, Sender, Verdict, codec
from judge.model.gradebook import Gradebook, Row
from judge.names import count_text, score_text
from judge.report import findings, grades, record, screen
from judge.report.screen import Cell, Line
from judge.workflows.teach.copies import Copies
from judge.workflows.teach.intake.students import Class, Student

_LISTED = 10
Remarks = dict[str, list[str]]  # lines under each heading


def remarks(book: Gradebook, copies: list[Copies], matched: Matched | None) -> Remarks:
    """Collects what the teacher should look into, under a heading for each kind."""
    where = "{}: " if book.problems.path else ""
    notes = ((row.student, record.notes(book, row)) for row in book.rows)
    found = {
        **record.remarks(book),
        "Notes": [f"{student}: {'; '.join(texts)}" for student, texts in notes if texts],
        "Wrong only for a line that is not taken for a prompt": list(_refused_prompts(book)),
        **findings.remarks(book),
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
        *table, last = grades.lines(book)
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


def listing(sent: Class, matched: Matched | None, book: Gradebook) -> Iterator[Line]:
    """Shows who was matched with which files, for `--list`. `book` has the teacher's record."""
    for student in sent.students:
        sender = student.sender
        said = [sender.id, _row_of(student, book).lateness, *sender.note_texts]
        yield [(student.name, "bold"), "  ", ("; ".join(filter(None, said)), "yellow")]
        rows: list[list[Cell]] = []
        for problem, work in student.sent.items():
            fault: list[Cell] = [(work.solution.fault, "red")] if work.solution.fault else []
            rows += [["" if n else problem, cell] for n, cell in enumerate([*work.files, *fault])]
        yield from screen.table(row if len(student.sent) > 1 else row[1:] for row in rows)
    yield []
    yield from sections(record.remarks(book))
    yield from sections({**_of_roster(matched), "Part of no solution": sent.unused})
    yield [(f"{count_text(len(sent.students), 'student')}; nothing was judged", "bold")]


def listing_json(sent: Class, matched: Matched | None, book: Gradebook) -> dict[str, Any]:
    students = [
        {
            "student": one.name,
            **_student_json(_row_of(one, book)),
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
            "score": codec.plain(book.shown_score(row)),
            "no_mark": (why := book.why_no_mark(row)) and why.name.lower(),
            "max_score": max_score,
            "missing": book.missing(row),
            **_student_json(row),
        }
        for row in book.rows
    ]
    everything = [problem.id for problem in book.problems.problems]
    awaited = {row.sender.id or row.student: row for row in book.awaited}
    for name, id in matched.absent if matched else []:
        row = awaited.get(id or name, Row(name, Sender(id=id), {}, {}))
        figures = {"score": 0, "no_mark": "absent", "max_score": max_score, "missing": everything}
        students.append(
            {"student": name, **figures, **_student_json(row), "notes": ["sent nothing"]}
        )
    alike = [one._asdict() for one in copies]
    return {"students": students, "unused": book.unused, "copies": alike, **_roster_json(matched)}


def as_csv(book: Gradebook) -> str:
    if not book.problems.path:
        return grades.as_csv(book)
    problems = book.problems.problems
    heads = ["student", "id", "late", "score", "max_score", "missing", "notes"]
    heads += [f"{what} {problem.id}" for problem in problems for what in ("score", "verdict")]
    rows: list[list[object]] = [[*heads, *["faults"] * book.is_checked]]
    for row in book.rows:
        missing = book.missing(row)
        cells: list[object] = [row.student, row.sender.id, row.lateness]
        cells += [grades.Score(book.shown_score(row)), grades.Score(book.problems.max_score)]
        cells += [" ".join(missing), record.csv_notes(book, row)]
        for problem in problems:
            report = book.judged(row, problem)
            verdict = grades.UNREAD if row.is_unread(problem.id) else report and report.verdict
            cells += [grades.Score(book.shown_points(row, problem)), verdict]
        rows.append([*cells, *[findings.as_cell(row)] * book.is_checked])
    return grades.csv_text(rows)


def _set_table(book: Gradebook) -> Iterator[Line]:
    problems = book.problems.problems
    rows = [screen.heads("student", *(problem.id for problem in problems), "total")]
    for row in book.rows:
        cells = [_cell(book, row, problem) for problem in problems]
        rows.append([row.student, *cells, record.total(book, row)])
    yield from screen.table(rows, right=(len(problems) + 1,))
    yield []
    yield [(summary(book), "bold")]


def _cell(book: Gradebook, row: Row, problem: Problem) -> Cell:
    report = book.judged(row, problem)
    nothing = grades.UNREAD if row.is_unread(problem.id) else ("-", "dim")
    verdict = screen.verdict(report.verdict) if report else nothing
    if problem.id in row.record.scores:
        return [verdict, f" {score_text(row.record.scores[problem.id])} by hand"]
    if report and report.score and report.verdict is not Verdict.AC:
        return [verdict, f" {score_text(report.score)}"]
    return verdict


def summary(book: Gradebook) -> str:
    """Counts the class, and gives the mean of those who get a mark."""
    students, marks = count_text(len(book.rows), "student"), book.marks
    if not marks:
        return f"{students}, none with a mark"
    whose = f" of the {len(marks):,} with a mark" if len(marks) < len(book.rows) else ""
    return f"{students}, mean score {score_text(sum(marks) / len(marks))}{whose}"


def _row_of(student: Student, book: Gradebook) -> Row:
    rows = (row for row in book.rows if row.student == student.name)
    return next(rows, Row(student.name, student.sender, {}, {}))


def _of_roster(matched: Matched | None) -> Remarks:
    if not matched:
        return {}
    return {
        "On the roster, and sent nothing": [one.name for one in matched.absent],
        "Not on the roster, so the sheet has no mark for them": matched.strangers,
    }


def _student_json(row: Row) -> dict[str, Any]:
    sender = row.sender
    said = {"id": sender.id or None, "late": sender.late, "notes": sender.note_texts}
    return said | record.as_json(row) | findings.as_json(row)


def _roster_json(matched: Matched | None) -> dict[str, Any]:
    if not matched:
        return {}
    return {"absent": [one.name for one in matched.absent], "not_on_roster": matched.strangers}
