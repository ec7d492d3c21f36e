"""Puts a student's mark, and their entry in the teacher's record, into words."""

from datetime import timedelta
from typing import Any

from judge.model import Problem, codec
from judge.model.gradebook import Gradebook, NoMark, Row
from judge.model.problem_set import earned, worth
from judge.names import count_text, score_text

HEADING = "Recorded under `students`"
_UNITS = {"day": 86400, "hour": 3600, "minute": 60, "second": 1}


def total(book: Gradebook, row: Row) -> str:
    """The student's score out of the maximum, or a word in its place."""
    if (score := book.shown_score(row)) is None:
        return "excused" if row.record.excused else "no mark"
    return _out_of(score, book.problems.max_score)


def by_hand(row: Row, problem: Problem) -> str:
    """The teacher's score for a problem out of its maximum, or "" if the judge's stands."""
    score = row.record.scores.get(problem.id)
    return "" if score is None else f"{_out_of(score, worth(problem))} by hand"


def standing(book: Gradebook, row: Row, problem: Problem) -> str:
    """The score that stands for one problem, if it is not simply the judge's, or else ""."""
    if problem.id in row.record.scores:
        return by_hand(row, problem)
    if cost := row.deductions.get(problem.id):
        score = _out_of(book.points(row, problem), worth(problem))
        return f"{score}, after {score_text(cost)} off for lateness"
    return ""


def entry(book: Gradebook, row: Row) -> str:
    """One student's entry as a line, or "" if they have none. They may see it too."""
    parts = ["excused"] if row.record.excused else []
    for problem in book.problems.problems:
        if given := by_hand(row, problem):
            report = book.judged(row, problem)
            judged = score_text(earned(problem, report)) if report else ""
            parts.append(f"{problem.id} {given}" + (f", in place of {judged}" if judged else ""))
    if row.record.extension:
        parts.append(f"an extension of {_span(row.record.extension)}")
    return ": ".join(filter(None, ("; ".join(parts), " ".join(row.record.reason.split()))))


def remarks(book: Gradebook) -> dict[str, list[str]]:
    entries = ((row.student, entry(book, row)) for row in (*book.rows, *book.awaited))
    return {HEADING: [f"{student}: {text}" for student, text in entries if text]}


def notes(book: Gradebook, row: Row, for_student: bool = False) -> list[str]:
    """Returns what to say beside a student's score, to the teacher or in their own feedback."""
    late = {"late": "late", "extended": "sent after the class's deadline, with an extension"}
    texts = [note.text for note in row.sender.notes if note.is_for_student or not for_student]
    doubts = {
        NoMark.FAILED: "judging failed, so the score may be too low",
        NoMark.UNREAD: "no mark, since work that was sent could not be read",
        NoMark.WAITING: "some work has not been judged, so the score may be too low",
        None: "",
    }
    return list(filter(None, (late.get(row.lateness), *texts, doubts.get(book.why_no_mark(row)))))


def csv_notes(book: Gradebook, row: Row) -> str:
    """A spreadsheet has a column of its own for lateness, and none for the record."""
    on_time = row._replace(sender=row.sender._replace(late=False))
    return "; ".join(filter(None, (*notes(book, on_time), entry(book, row))))


def as_json(row: Row) -> dict[str, Any]:
    record = row.record
    return {
        "excused": record.excused,
        "scores_by_hand": {id: codec.plain(score) for id, score in record.scores.items()},
        "reason": record.reason or None,
        "extension": codec.plain(record.extension.total_seconds()) or None,
    }


def _out_of(score: float, maximum: float | None) -> str:
    return score_text(score) + ("" if maximum is None else f"/{score_text(maximum)}")


def _span(span: timedelta) -> str:
    seconds, parts = round(span.total_seconds()), []
    for unit, size in _UNITS.items():
        count, seconds = divmod(seconds, size)
        parts += [count_text(count, unit)] if count else []
    return " ".join(parts)
