"""Fills a course site's sheet with the served marks, by the rules of `grade --marks`."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from judge.errors import UsageError
from judge.formats import sets
from judge.formats.roster import Columns, Roster
from judge.marks import filling, records
from judge.marks.filling import Filled
from judge.model.gradebook import Gradebook
from judge.store import marks as stored_marks
from judge.workflows.contest import marks, rulings
from judge.workflows.contest.contest import Contest
from judge.workflows.contest.view import View


class FilledSheet(NamedTuple):
    """A sheet that the admin is told about first, and may then take."""

    name: str  # of the file to download
    book: Gradebook
    filled: Filled
    cautions: dict[str, list[str]]  # what only a running server needs to say, under headings

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.filled.content).hexdigest()


def fill(
    contest: Contest, name: str, content: bytes, told: Columns, overwrite: bool
) -> FilledSheet:
    """Fills an uploaded sheet, and stores nothing. Raises UsageError where `grade` would stop."""
    view = marks.settled_view(contest)
    problems = view.set
    titles = [problems.id, problems.title]
    roster = Roster(Path(name), told, titles, content, sets.other_work(problems))
    book = records.apply(_class_of(view, contest), roster).book
    earlier = stored_marks.last_written(contest.store.history, problems)
    filled = filling.fill(roster, book, earlier, overwrite)
    deadlines = (team.name for team in view.teams if view.now < view.cutoff_of(team.id))
    doubtful = rulings.doubtful(view, view.submissions)
    cautions = {
        "About the set": [*contest.warnings, *contest.phases.notices],
        "Their time is not over, so their marks may yet change": list(deadlines),
        "Overrides to look at again": [
            f"{view.name(one.team)}: submission {one.id}: {why}" for one, why in doubtful
        ],
    }
    said = {heading: lines for heading, lines in cautions.items() if lines}
    return FilledSheet(f"{problems.id}-sheet.csv", book, filled, said)


def take(contest: Contest, sheet: FilledSheet) -> bytes:
    """Returns the file, and stores its marks as the last that the judge wrote."""
    stored_marks.record(contest.store.history, sheet.book.problems, sheet.filled.written)
    return sheet.filled.content


def _class_of(view: View, contest: Contest) -> Gradebook:
    """Makes the gradebook that `grade` would have of this class.

    A team that has sent nothing has no row, so it is absent and its cell is left alone, unless the
    record gives it a score or an excuse. An entry that fits a team is given that team's name as its
    key, since a sheet does not know the accounts' ids. Any other entry may yet fit a line of the
    sheet, such as that of an excused student who never got a login.
    """
    book = marks.gradebook(view, contest)
    senders = [one.team for one in view.readable if one.problem in view.problems]
    present = set(map(view.name, (*senders, *view.disqualified)))
    rows = [r for r in book.rows if r.student in present or r.record.scores or r.record.excused]
    if not rows:
        raise UsageError("no team has sent anything, so there are no marks")
    names = {entry.key: view.name(team) for team, entry in view.records.items()}
    students = tuple(one._replace(key=names.get(one.key, one.key)) for one in view.set.students)
    return Gradebook(view.set._replace(students=students), rows)
