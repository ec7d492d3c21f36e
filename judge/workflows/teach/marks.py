"""Matches a class with the site's own sheet, and fills in the marks."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from judge.errors import UsageError
from judge.formats.roster import Roster
from judge.model import Sender
from judge.model.gradebook import Gradebook, Row
from judge.model.problem_set import earned, worth


class Absent(NamedTuple):
    name: str
    id: str


class Matched(NamedTuple):
    lines: dict[str, int]  # of the roster, by student
    absent: list[Absent]  # on the roster, and sent nothing
    strangers: list[str]  # sent something, and are not on it


def match(roster: Roster, senders: dict[str, Sender]) -> Matched:
    """By the site's id, or else by a name that only one student and one line have."""
    by_id = {name for name, sender in senders.items() if sender.site == roster.site != ""}
    ids = {roster.id(line): line for line in roster.lines}
    lines = {name: ids[senders[name].id] for name in by_id if senders[name].id in ids}
    free = [line for line in roster.lines if line not in lines.values()]
    for key in (str.casefold, _words, _letters):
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
        raise UsageError("--marks needs a most for the score; give the problem `points`")
    for line in roster.lines:
        roster.maximum(line)


def with_lateness(roster: Roster, matched: Matched, book: Gradebook) -> Gradebook:
    """Moodle says who was late in its sheet, and not in its download."""
    late = {name for name, line in matched.lines.items() if roster.is_late(line)}

    def marked(row: Row) -> Row:
        sender = row.sender._replace(late=True)
        reports = {id: report._replace(sender=sender) for id, report in row.reports.items()}
        return row._replace(sender=sender, reports=reports)

    return book._replace(rows=[marked(row) if row.student in late else row for row in book.rows])


def filled(roster: Roster, matched: Matched, book: Gradebook) -> bytes:
    """The sheet with the marks. A student with a JE gets none."""
    most = book.problems.max_score
    assert most
    for row in book.rows:
        if (line := matched.lines.get(row.student)) is not None and not row.has_error:
            share = book.score(row) / most
            roster.put(line, share * (roster.maximum(line) or most), _comment(book, row))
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
        # Another site's numbers mean nothing here, but Blackboard's id is a login.
        own = key(sender.id if sender.site == "blackboard" else name)
        if own and len(known.get(own, ())) == 1:
            (found[name],) = known[own]
    claims = Counter(found.values())
    return {name: line for name, line in found.items() if claims[line] == 1}


def _plain(name: str) -> list[str]:
    letters = (c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", "".join(letters).casefold())


def _words(name: str) -> str:
    """The same for `Lée, Ann` and ann_lee."""
    return " ".join(sorted(_plain(name)))


def _letters(name: str) -> str:
    return "".join(_plain(name))
