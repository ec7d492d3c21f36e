"""Each student's own deadline, and what work that comes after it is worth."""

import dataclasses
import math
from collections.abc import Mapping
from typing import NamedTuple

from judge.model.contest import Submission, Timetable
from judge.model.problem_set import LatePolicy
from judge.model.student_record import StudentRecord

_DAY = 86400
_NO_ENTRY = StudentRecord()


@dataclasses.dataclass(frozen=True, eq=False)
class Records:
    """The teacher's record, matched with the accounts. Like a ledger, it is hashed by identity."""

    by_team: Mapping[str, StudentRecord]
    unmatched: tuple[StudentRecord, ...] = ()  # the entries that fit no account
    fault: str = ""  # why they could not be matched anew, so that these are out of date

    def of(self, team: str) -> StudentRecord:
        return self.by_team.get(team, _NO_ENTRY)


NO_RECORDS = Records({})


def points_lost(score: float, share: float) -> float:
    """What losing this share takes off a score. A negative score loses nothing."""
    return round(max(score, 0) * share, 9)


class Deadlines(NamedTuple):
    """Says which submissions count, and for how much. A time that never comes is infinity.

    Every stretch of time includes its start and not its end. So work that is sent exactly at the
    deadline is one day late, and work that is sent exactly at the cutoff does not count.
    """

    timetable: Timetable
    late: LatePolicy | None
    records: Records

    def deadline(self, team: str) -> float:
        return self.timetable.end + self.records.of(team).extension.total_seconds()

    def cutoff(self, team: str) -> float:
        """When this team's work stops counting, even as late work."""
        return self.deadline(team) + self._late_seconds

    @property
    def last_cutoff(self) -> float:
        """When no student's time is left. An entry that fits nobody may be a student's too."""
        entries = (_NO_ENTRY, *self.records.by_team.values(), *self.records.unmatched)
        longest = max(entry.extension for entry in entries)
        return self.timetable.end + longest.total_seconds() + self._late_seconds

    def counts(self, submission: Submission) -> bool:
        return self.timetable.start <= submission.time < self.cutoff(submission.team)

    def days_late(self, team: str, time: float) -> int:
        """The days begun since the team's deadline. It is 0 unless the work counts as late work."""
        if not self.late or not (deadline := self.deadline(team)) <= time < self.cutoff(team):
            return 0
        return int((time - deadline) // _DAY) + 1

    def share_lost(self, team: str, time: float) -> float:
        """The share of its score that work loses by being sent at this time."""
        return self.late.share(self.days_late(team, time)) if self.late else 0

    def deduction(self, submission: Submission) -> float:
        """The points that a submission loses by being late."""
        if not (self.late and submission.judgement):
            return 0
        share = self.share_lost(submission.team, submission.time)
        return points_lost(submission.judgement.score, share)

    def score(self, submission: Submission) -> float:
        """What a submission earns after its deduction. It is 0 until it has been judged."""
        score = submission.judgement.score if submission.judgement else 0
        return round(score - lost, 9) if (lost := self.deduction(submission)) else score

    @property
    def _late_seconds(self) -> float:
        if not self.late:
            return 0
        return math.inf if self.late.until is None else self.late.until.total_seconds()
