"""A class's results on a problem set: a row for each student."""

from collections.abc import Mapping
from enum import StrEnum
from types import MappingProxyType
from typing import NamedTuple

from judge.model import Problem, Report, Sender, Solution
from judge.model.checked import Checked
from judge.model.problem_set import ProblemSet, earned
from judge.model.student_record import StudentRecord


class NoMark(StrEnum):
    """Why a student gets no mark, which is never the same as 0."""

    EXCUSED = "excused"
    DISQUALIFIED = "disqualified"
    FAILED = "judging failed"
    UNREAD = "their work could not be read"
    WAITING = "not all of their work has been judged"


class Row(NamedTuple):
    student: str
    sender: Sender
    reports: dict[str, Report]  # by problem
    solutions: dict[str, Solution]
    record: StudentRecord = StudentRecord()
    deductions: Mapping[str, float] = MappingProxyType({})  # by problem: what lateness cost
    unjudged: frozenset[str] = frozenset()  # the problems for which served work awaits a verdict
    checks: Mapping[str, Checked] = MappingProxyType({})  # by problem: what `--debug` found
    is_disqualified: bool = False  # by the jury of a served set
    outdated: frozenset[str] = frozenset()  # the problems that have changed since their reports

    def is_unread(self, problem: str) -> bool:
        """Whether work for this problem was sent, and none of it could be judged."""
        solution = self.solutions.get(problem)
        was_judged = solution and solution.files and not solution.fault
        return self.sender.is_unread(problem) and not was_judged

    @property
    def has_error(self) -> bool:
        return any(report.has_error for report in self.reports.values())

    @property
    def lateness(self) -> str:
        """A site's "late" goes by the class's deadline, and knows of no extension.

        Served work is late by the student's own deadline, and then has an entry in `deductions`.
        """
        if not self.sender.late:
            return ""
        return "extended" if self.record.extension and not self.deductions else "late"


class Gradebook(NamedTuple):
    problems: ProblemSet
    rows: list[Row]
    unused: tuple[str, ...] = ()  # files that were given, and are part of no solution
    others: Mapping[str, Sender] = MappingProxyType({})  # graded earlier, and not in this batch
    older_scores: Mapping[str, float] = MappingProxyType({})  # from before marks were recorded
    awaited: tuple[Row, ...] = ()  # students with an entry in the record, and no work or mark yet
    is_checked: bool = False  # whether the solutions were run with the checks on too

    @property
    def reports(self) -> list[Report]:
        return [report for row in self.rows for report in row.reports.values()]

    def points(self, row: Row, problem: Problem) -> float:
        """A student's score for one problem: the teacher's, or else the judge's less lateness."""
        if problem.id in row.record.scores:
            return row.record.scores[problem.id]
        if problem.id not in row.reports:
            return 0
        return earned(problem, row.reports[problem.id]) - row.deductions.get(problem.id, 0)

    def score(self, row: Row) -> float:
        return round(sum(self.points(row, problem) for problem in self.problems.problems), 9)

    def why_no_mark(self, row: Row) -> NoMark | None:
        """A score from the teacher makes up for a problem that could not be judged or read."""
        left = [one.id for one in self.problems.problems if one.id not in row.record.scores]
        if row.record.excused:
            return NoMark.EXCUSED
        if row.is_disqualified:
            return NoMark.DISQUALIFIED
        if any(map(row.sender.is_unread, left)):
            return NoMark.UNREAD
        if any(id in row.reports and row.reports[id].has_error for id in left):
            return NoMark.FAILED
        return NoMark.WAITING if row.unjudged.intersection(left) else None

    def shown_score(self, row: Row) -> float | None:
        """The score for a table. One that may yet rise, as after a JE, is shown with a note."""
        has_none = self.why_no_mark(row) in (NoMark.EXCUSED, NoMark.DISQUALIFIED, NoMark.UNREAD)
        return None if has_none else self.score(row)

    def shown_points(self, row: Row, problem: Problem) -> float | None:
        """One problem's score for a table. A student who has no score is never shown a 0."""
        points = self.points(row, problem)
        return None if not points and self.shown_score(row) is None else points

    @property
    def marks(self) -> list[float]:
        """The scores of the students who get a mark."""
        return [self.score(row) for row in self.rows if not self.why_no_mark(row)]

    def judged(self, row: Row, problem: Problem) -> Report | None:
        """The report on a student's work, unless it says only that nothing was sent or read."""
        is_empty = problem.id in self.missing(row) or row.is_unread(problem.id)
        return None if is_empty else row.reports.get(problem.id)

    def missing(self, row: Row) -> list[str]:
        """The problems for which a student sent no source."""
        sent = {id for id, solution in row.solutions.items() if solution.files}
        return [problem.id for problem in self.problems.problems if problem.id not in sent]
