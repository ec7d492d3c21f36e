"""A class's results on a problem set: a row for each student."""

from enum import StrEnum
from typing import NamedTuple

from judge.model import NoteKind, Problem, Report, Sender, Solution
from judge.model.problem_set import ProblemSet, earned
from judge.model.student_record import StudentRecord


class NoMark(StrEnum):
    """Why a student gets no mark, which is never the same as 0."""

    EXCUSED = "excused"
    FAILED = "judging failed"
    UNREAD = "their work could not be read"


class Row(NamedTuple):
    student: str
    sender: Sender
    reports: dict[str, Report]  # by problem
    solutions: dict[str, Solution]
    record: StudentRecord = StudentRecord()

    @property
    def is_unread(self) -> bool:
        """Whether some of the work was sent and could not be read, so that 0 would be unjust."""
        return any(note.kind is NoteKind.UNREADABLE for note in self.sender.notes)

    @property
    def has_error(self) -> bool:
        return any(report.has_error for report in self.reports.values())


class Gradebook(NamedTuple):
    problems: ProblemSet
    rows: list[Row]
    unused: tuple[str, ...] = ()  # files that were given, and are part of no solution

    @property
    def reports(self) -> list[Report]:
        return [report for row in self.rows for report in row.reports.values()]

    def points(self, row: Row, problem: Problem) -> float:
        """A student's score for one problem: the teacher's, or else the judge's."""
        if problem.id in row.record.scores:
            return row.record.scores[problem.id]
        return earned(problem, row.reports[problem.id]) if problem.id in row.reports else 0

    def score(self, row: Row) -> float:
        return round(sum(self.points(row, problem) for problem in self.problems.problems), 9)

    def why_no_mark(self, row: Row) -> NoMark | None:
        """A score from the teacher makes up for a problem that could not be judged or read."""
        left = [one.id for one in self.problems.problems if one.id not in row.record.scores]
        if row.record.excused:
            return NoMark.EXCUSED
        if any(id in row.reports and row.reports[id].has_error for id in left):
            return NoMark.FAILED
        return NoMark.UNREAD if row.is_unread and left else None

    def missing(self, row: Row) -> list[str]:
        """The problems for which a student sent no source."""
        sent = {id for id, solution in row.solutions.items() if solution.files}
        return [problem.id for problem in self.problems.problems if problem.id not in sent]
