"""A class's results on a problem set: a row for each student."""

from typing import NamedTuple

from judge.model import Report, Sender, Solution
from judge.model.problem_set import ProblemSet, earned


class Row(NamedTuple):
    student: str
    sender: Sender
    reports: dict[str, Report]  # by problem
    solutions: dict[str, Solution]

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

    def score(self, row: Row) -> float:
        judged = (problem for problem in self.problems.problems if problem.id in row.reports)
        return round(sum(earned(problem, row.reports[problem.id]) for problem in judged), 9)

    def missing(self, row: Row) -> list[str]:
        """The problems for which a student sent no source."""
        sent = {id for id, solution in row.solutions.items() if solution.files}
        return [problem.id for problem in self.problems.problems if problem.id not in sent]
