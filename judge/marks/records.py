"""Applies the teacher's record, which is a set's `students`, to a class."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from judge.errors import short_path, warn
from judge.formats import student_records
from judge.formats.roster import Roster
from judge.formats.student_records import Person
from judge.marks.matching import match
from judge.marks.members import with_roster
from judge.model import Sender
from judge.model.gradebook import Gradebook, Row
from judge.model.student_record import StudentRecord
from judge.names import natural


class Applied(NamedTuple):
    book: Gradebook
    as_sent: Gradebook  # with a row for each group, which shows no member's own entry
    unmatched: list[StudentRecord]  # the entries that fit nobody

    def warn(self) -> None:
        for record in self.unmatched:
            place = f"{short_path(record.file)}:{record.line}: " if record.file else ""
            advice = (
                "write a name or an id that --list shows, or give --roster if they sent nothing"
            )
            warn(f"{place}{record.key} fits no student, so that entry is not applied; {advice}")


class _Member(NamedTuple):
    """A student of the class, whom an entry may mean."""

    person: Person
    row: Row | None  # None if their work is in another batch
    line: int | None = None  # of the roster
    is_in_doubt: bool = False  # work came under their id, but with another name


def apply(judged: Gradebook, roster: Roster | None = None) -> Applied:
    """Adds what the roster knows, and gives each row its entry.

    An entry may mean a student in the book, one of its `others`, or one who is only on the roster.
    The last kind gets a row if the entry gives them a score or an excuse. An entry for a group
    holds for each member. Raises UsageError if an entry fits two students. The rows need no
    reports, so that this can stop a command before it judges.
    """
    book = with_roster(roster, judged) if roster else judged
    if not book.problems.students:
        return Applied(book, judged, [])
    members = list(_members(book, roster))
    groups = match(roster, everyone(judged)).groups if roster else {}
    people: dict[int | str, Person] = {group: Person(group) for group in groups}
    people |= {number: member.person for number, member in enumerate(members)}
    records, unmatched = student_records.assign(book.problems, people)
    shared = {line: records[group] for group in groups.keys() & records for line in groups[group]}

    rows, awaited = [], []
    for number, member in enumerate(members):
        if member.row is None:
            continue
        record = records.get(number, StudentRecord())
        if member.line in shared:
            record = _joined(record, shared[member.line])
        least = len(book.problems.problems) if member.is_in_doubt else 1
        if number < len(book.rows) or record.excused or len(record.scores) >= least:
            rows.append(member.row._replace(record=record))
        elif record.key:
            awaited.append(member.row._replace(record=record))
    rows.sort(key=lambda row: natural(row.student))
    book = book._replace(rows=rows, awaited=tuple(awaited))
    entries = {row.student: row.record for row in rows}
    entries |= {group: records.get(group, StudentRecord()) for group in groups}
    sent = [row._replace(record=entries.get(row.student, row.record)) for row in judged.rows]
    return Applied(book, judged._replace(rows=sent), unmatched)


def _joined(own: StudentRecord, group: StudentRecord) -> StudentRecord:
    """Adds a group's entry to a member's. Where they differ, the member's own holds."""
    return group._replace(
        extension=own.extension or group.extension,
        scores={} if own.excused else {**group.scores, **own.scores},
        reason="; ".join(filter(None, (own.reason, group.reason))),
        excused=own.excused or (group.excused and not own.scores),
    )


def everyone(book: Gradebook) -> dict[str, Sender]:
    """Everyone who has sent work for the set: first this batch, and then the earlier ones."""
    senders = {row.student: row.sender for row in book.rows}
    return senders | {name: one for name, one in book.others.items() if name not in senders}


def _members(book: Gradebook, roster: Roster | None) -> Iterator[_Member]:
    """Yields each person once: first the book's rows, and last those who are only on the roster."""
    rows, senders = {row.student: row for row in book.rows}, everyone(book)
    if not roster:
        yield from (_Member(_person(name, one.id), rows.get(name)) for name, one in senders.items())
        return
    matched = match(roster, senders)
    for name, sender in senders.items():
        if (line := matched.lines.get(name)) is not None:
            person = _person(name, sender.id, roster.name(line), roster.id(line))
        else:  # a group's number may be some student's too
            person = _person(name, "" if name in matched.doubtful else sender.id)
        if name in rows or name not in matched.groups:
            yield _Member(person, rows.get(name), line)
    in_groups = {line for lines in matched.groups.values() for line in lines}
    free = sorted({*roster.lines} - {*matched.lines.values()})
    for line, name in zip(free, _names(roster, free), strict=True):
        id = roster.id(line)
        row = None if line in in_groups else Row(name, Sender(roster.site, id), {}, {})
        is_in_doubt = line in matched.doubtful.values()
        yield _Member(_person(name, id, roster.name(line)), row, line, is_in_doubt)


def _person(name: str, id: str, *aliases: str) -> Person:
    """Namesakes are listed as `Ann Lee (11)`. The name alone must fit both, and not neither."""
    bare = name.rpartition(" (")[0] if name.endswith(")") else ""
    return Person(name, id, (bare, *aliases))


def _names(roster: Roster, lines: list[int]) -> Iterator[str]:
    """Names the student on each of these lines, so that the name matches that line and no other."""
    counts = Counter(cell for line in roster.lines for cell in set(roster.identities(line)))
    for line in lines:
        name = roster.name(line)
        if roster.site:
            yield f"{name} ({roster.id(line)})" if counts[name] > 1 else name
        else:
            own = [cell for cell in roster.identities(line) if counts[cell] == 1]
            yield name if name in own or not own else own[0]
