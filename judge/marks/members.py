"""Adds to a class's results what only the sheet knows: groups' members, lateness and drafts."""

from collections import Counter

from judge.formats.roster import Roster
from judge.marks.matching import match
from judge.model import Note, NoteKind, Sender
from judge.model.gradebook import Gradebook, Row
from judge.names import natural


def with_roster(roster: Roster, book: Gradebook) -> Gradebook:
    """Replaces each group's row by one for each member, and notes late work and drafts.

    A member has the sheet's name and id, so that the teacher's record can name them. A second
    call changes nothing.
    """
    rows = {row.student: row for row in book.rows}
    matched = match(roster, {name: row.sender for name, row in rows.items()})
    by_line = {line: rows[name] for name, line in matched.lines.items()}
    namesakes = Counter(map(roster.name, roster.lines))
    for group, lines in matched.groups.items():
        for line in lines:
            name, id = roster.name(line), roster.id(line)
            name = f"{name} ({id or f'line {line + 1}'})" if namesakes[name] > 1 else name
            note = Note(NoteKind.OTHER, f"in the group {group}")
            sender = _noted(rows[group].sender, note)._replace(site=roster.site, id=id)
            member = _sent_by(rows[group], name, sender)
            own = by_line.get(line)
            by_line[line] = _with_own_work(book, member, own) if own else member
    found = [_with_status(roster, line, row) for line, row in by_line.items()]
    found += (rows[name] for name in matched.strangers)
    return book._replace(rows=sorted(found, key=lambda row: natural(row.student)))


def _with_own_work(book: Gradebook, member: Row, own: Row) -> Row:
    """What a member has sent alone, as by mail, counts for them in place of the group's."""
    sent = [id for id in own.reports if id not in book.missing(own)]
    note = Note(NoteKind.OTHER, f"their own work counts for {', '.join(sent) or 'no problem'}")
    deductions = {id: cost for id, cost in member.deductions.items() if id not in sent}
    deductions |= own.deductions
    joined = member._replace(
        deductions=deductions,
        is_disqualified=member.is_disqualified or own.is_disqualified,
        unjudged=member.unjudged.difference(sent) | own.unjudged,
        reports=member.reports | {id: own.reports[id] for id in sent},
        solutions=member.solutions | {id: own.solutions[id] for id in sent},
        checks={id: one for id, one in member.checks.items() if id not in sent} | {**own.checks},
    )
    sender = member.sender
    if member.deductions or own.deductions:  # served work is late problem by problem
        notes = (one for one in sender.notes if not set(one.problems).intersection(sent))
        sender = sender._replace(late=bool(deductions), notes=tuple(notes))
    return _sent_by(joined, member.student, _noted(sender, *own.sender.notes, note))


def _with_status(roster: Roster, line: int, row: Row) -> Row:
    """Moodle's download holds late work and drafts too, and only its sheet says which they are."""
    sender = row.sender._replace(late=row.sender.late or roster.is_late(line))
    if (status := roster.draft_status(line)) and row.reports:
        sender = _noted(sender, Note(NoteKind.OTHER, f'a draft was judged: "{status}"'))
    return row if sender == row.sender else _sent_by(row, row.student, sender)


def _noted(sender: Sender, *notes: Note) -> Sender:
    return sender._replace(notes=tuple(dict.fromkeys((*sender.notes, *notes))))


def _sent_by(row: Row, student: str, sender: Sender) -> Row:
    reports = {id: one._replace(student=student, sender=sender) for id, one in row.reports.items()}
    return row._replace(student=student, sender=sender, reports=reports)
