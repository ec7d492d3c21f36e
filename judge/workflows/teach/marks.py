"""Matches a class with the site's own sheet, and fills in the marks."""

import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from judge.errors import UsageError
from judge.formats.roster import Roster
from judge.model import Sender
from judge.model.gradebook import Gradebook, Row
from judge.model.problem_set import earned, worth
from judge.text import fold, without_accents
from judge.workflows.teach.intake.layouts.table import SITES


class Absent(NamedTuple):
    name: str
    id: str


class Matched(NamedTuple):
    lines: dict[str, int]  # of the roster, by student
    absent: list[Absent]  # on the roster, and sent nothing
    strangers: list[str]  # sent something, and are not on it


def match(roster: Roster, senders: dict[str, Sender]) -> Matched:
    """Finds each student's line of the sheet.

    If the download and the sheet come from one site, only its id counts. Other students are
    matched by name in three passes, each looser than the last: the name as it is, its words in any
    order, and its letters alone. A match must be the only one, for the student and for the line.
    """
    by_id = {name for name, sender in senders.items() if sender.site == roster.site != ""}
    ids = {roster.id(line): line for line in roster.lines}
    lines = {name: ids[senders[name].id] for name in by_id if senders[name].id in ids}
    free = [line for line in roster.lines if line not in lines.values()]
    for key in (str.casefold, _sorted_words, _letters):
        rest = {name: senders[name] for name in senders.keys() - by_id - lines.keys()}
        lines |= _by_name(roster, free, rest, key)
        free = [line for line in free if line not in lines.values()]
    if not lines:
        example = next(iter(senders), "anyone")
        advice = "give the sheet of this assignment, or name a column with --id-column"
        raise UsageError(f"has none of the students, such as {example}; {advice}", roster.path)
    absent = [Absent(roster.name(line), roster.id(line)) for line in free]
    return Matched(lines, absent, [name for name in senders if name not in lines])


def check(roster: Roster, max_score: float | None) -> None:
    """Raises UsageError now, and not after the work, if the marks cannot be written."""
    if not max_score:
        raise UsageError("--marks needs a maximum score; give the problem `points`")
    for line in roster.lines:
        roster.maximum(line)


def with_lateness(roster: Roster, matched: Matched, book: Gradebook) -> Gradebook:
    """Marks as late those whom the sheet calls late, since Moodle's download does not say."""
    late = {name for name, line in matched.lines.items() if roster.is_late(line)}

    def marked(row: Row) -> Row:
        sender = row.sender._replace(late=True)
        reports = {id: report._replace(sender=sender) for id, report in row.reports.items()}
        return row._replace(sender=sender, reports=reports)

    return book._replace(rows=[marked(row) if row.student in late else row for row in book.rows])


def filled(roster: Roster, matched: Matched, book: Gradebook) -> bytes:
    """Returns the sheet with the marks in it. A student with a JE gets none."""
    max_score = book.problems.max_score
    assert max_score
    for row in book.rows:
        if (line := matched.lines.get(row.student)) is not None and not row.has_error:
            share = book.score(row) / max_score
            roster.put(line, share * (roster.maximum(line) or max_score), _comment(book, row))
    return roster.content()


def _comment(book: Gradebook, row: Row) -> str:
    missing = book.missing(row)
    return ", ".join(
        f"{problem.id} not sent"
        if problem.id in missing
        else f"{problem.id} {row.reports[problem.id].verdict} "
        f"{round(earned(problem, row.reports[problem.id]), 2):g}/{worth(problem):g}"
        for problem in book.problems.problems
    )


def _by_name(
    roster: Roster, free: list[int], senders: dict[str, Sender], key: Callable[[str], str]
) -> dict[str, int]:
    known: dict[str, set[int]] = {}
    for line in free:
        for cell in roster.identities(line):
            known.setdefault(key(cell), set()).add(line)
    found = {}
    for name, sender in senders.items():
        # Another site's numbers mean nothing in this sheet, but a login may be in it.
        site = SITES.get(sender.site)
        own = key(sender.id if site and site.ids_are_logins else name)
        if own and len(known.get(own, ())) == 1:
            (found[name],) = known[own]
    claims = Counter(found.values())
    return {name: line for name, line in found.items() if claims[line] == 1}


def _sorted_words(name: str) -> str:
    """Gives the same for `Lée, Ann` and ann_lee."""
    return " ".join(sorted(re.findall(r"[^\W_]+", without_accents(name).casefold())))


def _letters(name: str) -> str:
    """Gives the same for `Lée, Ann` and leeann."""
    return fold(without_accents(name))
