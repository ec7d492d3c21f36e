"""Joins the work in a download to the students who are on the roll already."""

import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from judge.errors import UsageError, warn
from judge.model import Note, NoteKind, Sender
from judge.model.gradebook import Gradebook, Row
from judge.model.problem_set import ProblemSet
from judge.names import count_text, natural
from judge.store import history
from judge.text import fold, fold_login, name_letters, name_words, tidy
from judge.workflows.teach.intake.students import Class, Student
from judge.workflows.teach.roll import Member, Roll, Work

_TAG = re.compile(r" (?:\([^()]*\)|#\d+)$")  # what tells two namesakes of one download apart
_LISTED = 5


class Arrival(NamedTuple):
    """A student who has work in this download."""

    student: Student  # with what was sent for each problem, which for a kept one is nothing
    attempts: list[tuple[Sender, list[str]]]  # each with the problems that are judged from it
    kept: dict[str, Work]  # their earlier solutions to the problems that the download lacks


class Arrivals(NamedTuple):
    students: list[Arrival]
    others: dict[str, Sender]  # those on the roll who have no work in this download
    unused: list[str]

    @property
    def as_class(self) -> Class:
        return Class([one.student for one in self.students], self.unused)

    def blank_book(self, problems: ProblemSet) -> Gradebook:
        """Makes a row for each student, with no results in it yet."""
        rows = [Row(one.student.name, one.student.sender, {}, {}) for one in self.students]
        return Gradebook(problems, rows, tuple(self.unused), self.others)


def join(roll: Roll, sent: Class) -> Arrivals:
    """Enters a download in the roll. Raises UsageError if some files may be either of two people's.

    Work with a site id is entered first, so that files with a name alone can join a student of the
    same download, and then replace what the site has.
    """
    earlier = list(roll.members)
    own: dict[Member, list[Student]] = defaultdict(list)
    _enter_with_ids(roll, [one for one in sent.students if one.sender.id], own)
    _enter_with_names(roll, [one for one in sent.students if not one.sender.id], own)
    names = roll.names()
    _warn_of_strangers(earlier, own)
    _warn_of_replaced([names[member] for member in own if _replaces(member, own[member])])
    arrivals = [_arrival(member, names[member], attempts) for member, attempts in own.items()]
    arrivals.sort(key=lambda one: natural(one.student.name))
    displaced = _files(sent.students) - _files([one.student for one in arrivals])
    others = {name: member.sender for member, name in names.items() if member not in own}
    return Arrivals(arrivals, others, sorted([*sent.unused, *displaced], key=natural))


def _enter_with_ids(roll: Roll, students: list[Student], own: dict[Member, list[Student]]) -> None:
    """A new id takes over the earlier files with that name alone, unless it has a namesake."""
    names = [Member(one.name, one.sender).name for one in students]
    counts = Counter(map(tidy, names))
    taken = {tidy(member.name) for member in roll.members if member.id}
    for name, student in zip(names, students, strict=True):
        is_unique = counts[tidy(name)] == 1 and tidy(name) not in taken
        known = roll.find(name, student.sender) if is_unique else roll.with_id(student.sender)
        _add(roll.enter(known, name, student.sender), student, own)


def _enter_with_names(
    roll: Roll, students: list[Student], own: dict[Member, list[Student]]
) -> None:
    """Gives the files to the one student of their name, or else to a new student."""
    directory, claimed = _Directory(roll.members), dict[Member, str]()
    in_download = {tidy(one.name) for one in students}
    for student in students:
        name = _given_name(student)
        if not (fits := directory.named(student.name) or directory.named(name)):
            fits = directory.spelled_otherwise(name)
            fits = [one for one in fits if one.id or tidy(one.name) not in in_download]
        if len(fits) > 1:
            choices = " or ".join(sorted((roll.names()[one] for one in fits), key=natural))
            text = f"the files of {name} may be those of {choices}"
            raise UsageError(f"{text}; give their folder or file one of these names, in full")
        member = fits[0] if fits else roll.enter(None, student.name, student.sender)
        if (other := claimed.setdefault(member, student.name)) != student.name:
            text = f"the files of {other} and of {student.name} would both be {member.name}'s"
            raise UsageError(f"{text}; give one folder with both, or rename one")
        notes = student.sender.notes
        if fits and member not in directory.named(name):
            notes += (Note(NoteKind.OTHER_NAMES, f"also named {name}"),)
        _add(member, student._replace(sender=student.sender._replace(notes=notes)), own)


def _given_name(student: Student) -> str:
    """A lone file that is named after its problem, as in Ann Lee/add.py, goes by its folder."""
    files = _files([student])
    if len(files) == 1 and fold(student.name) in map(fold, student.sent):
        return Path(files.pop()).parent.name or student.name
    return student.name


class _Directory:
    """Looks students up by the name that someone has given to a file or a folder."""

    def __init__(self, members: list[Member]) -> None:
        self._exact: dict[str, list[Member]] = defaultdict(list)
        self._by_letters: dict[str, list[Member]] = defaultdict(list)
        self._by_words: dict[str, list[Member]] = defaultdict(list)
        for member in members:
            self._exact[tidy(member.name)].append(member)
            if member.id:
                self._exact[tidy(f"{member.name} ({member.id})")].append(member)
                self._by_letters[name_letters(member.name)].append(member)
            else:
                self._by_words[_words(_TAG.sub("", member.name))].append(member)

    def named(self, name: str) -> list[Member]:
        return self._exact[tidy(name)]

    def spelled_otherwise(self, name: str) -> list[Member]:
        """A site writes Ann Lée as `Lee, Ann` or leeann. Other names may only differ in case."""
        words = name_words(name)
        turns = {"".join(words[start:] + words[:start]) for start in range(len(words))}
        from_sites = [member for turn in turns for member in self._by_letters[turn]]
        return from_sites + self._by_words[_words(name)]


def _words(name: str) -> str:
    return fold_login(name.replace("_", " "))


def _add(member: Member, student: Student, own: dict[Member, list[Student]]) -> None:
    sender = member.joined(student.sender)
    member.take(sender, _held(student))
    own[member].append(student._replace(sender=sender))


def _arrival(member: Member, name: str, attempts: list[Student]) -> Arrival:
    """Takes each problem from the last attempt that holds it, or else keeps the stored solution."""
    holder = {id: one for one in attempts for id in _held(one)}
    sent = {id: holder.get(id, attempts[0]).sent[id] for id in attempts[0].sent}
    kept = {id: one for id, one in member.work.items() if id not in holder and one.is_sent(id)}
    texts = [f"kept from an earlier grading: {', '.join(sorted(kept))}"] if kept else []
    if len(attempts) > 1 and (named := [id for id in holder if holder[id] is attempts[-1]]):
        texts.append(f"taken from the files with their name alone: {', '.join(named)}")
    notes = (*member.sender.notes, *(Note(NoteKind.OTHER, text) for text in texts))
    judged = [
        (one.sender, [id for id in sent if id not in kept and holder.get(id, attempts[0]) is one])
        for one in attempts
    ]
    return Arrival(Student(name, member.sender._replace(notes=notes), sent), judged, kept)


def _held(student: Student) -> list[str]:
    """Work that cannot be read counts too, lest an earlier solution be marked in its place."""
    sent, sender = student.sent, student.sender
    return [id for id in sent if sent[id].files or sent[id].solution.files or sender.is_unread(id)]


def _files(students: list[Student]) -> set[str]:
    return {file for one in students for work in one.sent.values() for file in work.files}


def _replaces(member: Member, attempts: list[Student]) -> bool:
    earlier = {id: work.last.source for id, work in member.work.items() if work.last.has_source}
    return any(
        id in earlier and history.digest(one.sent[id].solution) != earlier[id]
        for one in attempts
        for id in _held(one)
    )


def _warn_of_replaced(names: list[str]) -> None:
    if names:
        warn(f"note: this replaces earlier work of {_some(names)}")


def _warn_of_strangers(earlier: list[Member], own: dict[Member, list[Student]]) -> None:
    """A new name may be a slip, if the class came from a site or has that name without a tag."""
    known, names = set(earlier), {member.name for member in earlier}
    has_ids = any(member.id for member in earlier)
    new = [member.name for member in own if not (member.id or member in known)]
    if strangers := [name for name in new if has_ids or _TAG.sub("", name) in names]:
        warn(f"note: joined to no student who was graded before: {_some(strangers)}")


def _some(names: list[str]) -> str:
    more = f" and {count_text(len(names) - _LISTED, 'other')}" if len(names) > _LISTED else ""
    return ", ".join(sorted(names, key=natural)[:_LISTED]) + more
