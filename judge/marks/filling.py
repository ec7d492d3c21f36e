"""Decides which cells of a sheet get a mark and which are kept, and says what it did."""

from collections import defaultdict
from typing import NamedTuple

from judge.errors import UsageError
from judge.formats.roster import Roster
from judge.marks.matching import Matched, match
from judge.marks.members import with_roster
from judge.model import Problem
from judge.model.gradebook import Gradebook, Row
from judge.model.problem_set import worth
from judge.names import score_text

_ABOUT = "About the sheet"
_NO_MARK = "No mark"
_KEPT = "Kept as the sheet has it"
_CHANGED = "Changed in the sheet"


Earlier = dict[str, float]  # the marks that the judge last wrote, by `Roster.cell_key`


class Filled(NamedTuple):
    content: bytes  # the sheet, with the marks in it
    remarks: dict[str, list[str]]  # for the teacher: lines under each heading
    written: Earlier  # to be stored for the next time
    kept: list[str]  # the students whose cell was left alone
    matched: Matched


def check(roster: Roster, max_score: float | None) -> None:
    """Raises UsageError now, and not after the work, if the marks cannot be written."""
    if not max_score:
        raise UsageError("--marks needs a maximum score; give the problem `points`")
    for line in roster.lines:
        roster.maximum(line)


def fill(roster: Roster, book: Gradebook, earlier: Earlier, overwrite: bool = False) -> Filled:
    """Puts the marks into the sheet, and lists each cell that is kept or changed.

    A cell is filled if it is empty, or holds the mark that the judge last wrote there. Any other
    number is someone's decision, which only `overwrite` or a score in the teacher's record
    replaces. Text, such as Canvas's EX, and a locked row are never replaced. A student who gets no
    mark keeps whatever their cell holds, even the judge's old mark.
    """
    max_score = book.problems.max_score
    check(roster, max_score)
    assert max_score
    book = with_roster(roster, book)
    matched = match(roster, {row.student: row.sender for row in book.rows})
    remarks = defaultdict(list, {_ABOUT: roster.caveats()})
    other_batches = match(roster, dict(book.others), is_required=False)
    written, kept = {}, []
    for row in book.rows:
        if (line := matched.lines.get(row.student)) is None:
            continue
        key, cell = roster.cell_key(line, row.student), roster.mark_text(line)
        maximum = roster.maximum(line) or max_score
        mark, last = round(book.score(row) / max_score * maximum, 2), earlier.get(key)
        if last is None and row.student in book.older_scores:
            last = round(book.older_scores[row.student] / max_score * maximum, 2)
        may_replace = overwrite or bool(row.record.scores)

        if why := book.why_no_mark(row) or _why_incomplete(roster, line, book, row, other_batches):
            remarks[_NO_MARK].append(f"{row.student}: {why}")
            if cell:
                kept.append(row.student)
                whose = (
                    "the judge's old mark "
                    if last is not None and roster.mark(line) == last
                    else ""
                )
                remarks[_KEPT].append(f"{row.student}: {whose}{cell}, though they now get no mark")
        elif why := _why_kept(roster, line, last, may_replace):
            kept.append(row.student)
            remarks[_KEPT].append(f"{row.student}: {why}; the judge would give {mark:.2f}")
        else:
            if cell and roster.mark(line) != mark:
                remarks[_CHANGED].append(f"{row.student}: from {cell} to {mark:.2f}")
            roster.put(line, mark, _comment(book, row))
            written[key] = mark
    said = {heading: lines for heading, lines in remarks.items() if lines}
    return Filled(roster.content(), doubts(roster, matched) | said, written, kept, matched)


def doubts(roster: Roster, matched: Matched) -> dict[str, list[str]]:
    """Lists the senders whose name is not the one that the sheet has for their id."""
    renamed = [f"{name}: {roster.name(matched.lines[name])}" for name in matched.renamed]
    doubtful = [
        f"{name}: the sheet's {roster.id(line)} is {roster.name(line)}"
        for name, line in matched.doubtful.items()
    ]
    advice = (
        "For groups, add a column Group to the sheet. "
        f"If these are single students, give --id-column {roster.id_title}"
    )
    found = {
        "Matched by id, though the sheet has another name": renamed,
        "No mark: perhaps a group, whose members the sheet does not name": (
            doubtful and [*doubtful, advice]
        ),
    }
    return {heading: lines for heading, lines in found.items() if lines}


def _why_kept(roster: Roster, line: int, last: float | None, may_replace: bool) -> str | None:
    cell, number = roster.mark_text(line), roster.mark(line)
    if roster.is_locked(line):
        return f"{cell or 'empty'}, in a row that Moodle has locked"
    if not cell:
        return None
    if number is None:
        return f"{cell}, which is no number"
    if number == last or may_replace:
        return None
    return f"{cell}, which is not the judge's last mark, and needs --overwrite"


def _why_incomplete(
    roster: Roster, line: int, book: Gradebook, row: Row, other_batches: Matched
) -> str | None:
    """A member's own files and their group's make one mark, so neither batch alone gives it."""
    has_gaps = set(book.missing(row)) - row.record.scores.keys()
    if has_gaps and any(line in members for members in other_batches.groups.values()):
        return "their group's work was graded apart; `rejudge` joins the two"
    if roster.group(line) and line in other_batches.lines.values() and row.sender.site:
        return "their own files were graded apart; `rejudge` joins the two"
    return None


def _comment(book: Gradebook, row: Row) -> str:
    return ", ".join(_on_problem(book, row, problem) for problem in book.problems.problems)


def _on_problem(book: Gradebook, row: Row, problem: Problem) -> str:
    points = f"{score_text(book.points(row, problem))}/{score_text(worth(problem))}"
    if problem.id in row.record.scores:
        return f"{problem.id} {points} ({row.record.reason or 'set by the teacher'})"
    if problem.id in book.missing(row):
        return f"{problem.id} not sent"
    if cost := row.deductions.get(problem.id):
        points += f" ({score_text(cost)} off for lateness)"
    return f"{problem.id} {row.reports[problem.id].verdict} {points}"
