"""The problems of a homework or a contest."""

from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal, NamedTuple

from judge.model.problem import Problem
from judge.model.report import Report
from judge.model.student_record import StudentRecord
from judge.model.verdict import Verdict

SetScoring = Literal["points", "icpc", "ioi"]
Visibility = Literal["visible", "hidden"]
ICPC_PENALTY = 20  # minutes for each rejected try


class LatePolicy(NamedTuple):
    """How work that comes after a student's deadline is counted."""

    per_day: float  # the share of the score that each day begun costs
    until: timedelta | None  # after the deadline; None: late work is always taken

    def share(self, days: int) -> float:
        """The share of the score that is lost by being late for this many days."""
        return min(round(self.per_day * days, 9), 1)


class ProblemSet(NamedTuple):
    """A set as its file gives it. `formats/sets.py` declares and explains the keys."""

    id: str
    problems: tuple[Problem, ...]
    path: Path | None = None  # None for a lone problem, which stands as a set of one
    title: str = ""
    start: datetime | None = None
    duration: timedelta | None = None
    freeze: timedelta | None = None  # the scoreboard's last stretch
    scoring: SetScoring = "points"
    penalty: int = ICPC_PENALTY  # minutes
    students: tuple[StudentRecord, ...] = ()
    scoreboard: Visibility | None = None  # None: the set does not say, so it is visible
    late: LatePolicy | None = None
    reveal: bool = False  # secret cases are shown once no student's time is left
    stands_for: Path | None = None  # of a lone problem: a set of only it, whose marks it takes over
    languages: tuple[str, ...] = ()  # those allowed in all of its problems, if it says

    @classmethod
    def of(cls, problem: Problem) -> "ProblemSet":
        return cls(problem.id, (problem,), title=problem.title)

    @property
    def labels(self) -> dict[str, str]:
        """Each problem's label by its id: A to Z, then AA."""
        return {problem.id: _label(number) for number, problem in enumerate(self.problems)}

    @property
    def end(self) -> datetime | None:
        return self.start + self.duration if self.start and self.duration else None

    @property
    def longest_extension(self) -> timedelta:
        return max((record.extension for record in self.students), default=timedelta())

    @property
    def max_score(self) -> float | None:
        """The sum of the problems' maximum scores, or None if one of them has no maximum."""
        each = [worth(problem) for problem in self.problems]
        return None if None in each else sum(filter(None, each))


def worth(problem: Problem) -> float | None:
    """The maximum score of a problem in a set. A problem without points is worth 1."""
    return problem.root.points if problem.scored else 1


def earned(problem: Problem, report: Report) -> float:
    """What a report earns in a set. Without points, that is 1 for an AC and otherwise 0."""
    return (report.score or 0) if problem.scored else int(report.verdict is Verdict.AC)


def _label(number: int) -> str:
    return (_label(number // 26 - 1) if number >= 26 else "") + chr(ord("A") + number % 26)
