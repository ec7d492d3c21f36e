"""A set's `students`: reads the teacher's record, and finds the person whom each entry means."""

from collections.abc import Hashable, Mapping, Sequence
from datetime import timedelta
from typing import Generic, NamedTuple, TypeVar

from judge.errors import UsageError
from judge.formats.keys import Key, Section
from judge.formats.kinds import POINTS, SPAN, Flag, MappingOf, Text
from judge.model import Problem
from judge.model.problem_set import ProblemSet, worth
from judge.model.student_record import StudentRecord
from judge.names import hint
from judge.text import fold_login

Who = TypeVar("Who", bound=Hashable)


class StudentKeys(Section):
    not_a_mapping = "say what holds for this student, as in `{extension: 2d}` or `{excused: true}`"

    extension = Key(SPAN, "How much later this student's deadline is, in `serve`.")
    scores = Key(
        MappingOf(POINTS),
        "By problem, a score in place of the judge's. Lateness does not reduce it.",
    )
    reason = Key(Text(), "Why. It is shown with the scores, to this student too.", default="")
    excused = Key(Flag(), "The student gets no mark, and is not called absent.", default=False)


def read(entries: Mapping[str, StudentKeys], problems: Sequence[Problem]) -> list[StudentRecord]:
    maximums = {problem.id: worth(problem) for problem in problems}
    records = []
    for key, entry in entries.items():
        scores = entry.scores or {}
        for id, value in entry.source(StudentKeys.scores).mapping().items():
            if id not in maximums:
                raise value.error(f"the set has no problem {id}; {hint(id, list(maximums))}")
            if (most := maximums[id]) is not None and scores[id] > most:
                raise value.error(f"{id} is worth {most:g}; give a score of that or less")
        if scores and entry.excused:
            text = "an excused student gets no mark; take out `scores` or `excused`"
            raise entry.error(StudentKeys.scores, text)
        extension = entry.extension or timedelta()
        record = StudentRecord(
            key, entry.whole.line, extension, scores, entry.reason, entry.excused
        )
        records.append(record._replace(file=entry.whole.path))
    return records


def lent(owner: ProblemSet, id: str, lone: ProblemSet) -> ProblemSet:
    """Gives a lone problem the record of the set whose attempts it takes, where it is `id`."""

    def narrowed(record: StudentRecord) -> StudentRecord:
        scores = {lone.id: record.scores[id]} if id in record.scores else {}
        is_for_others = record.scores and not scores
        return record._replace(scores=scores, reason="" if is_for_others else record.reason)

    return lone._replace(students=tuple(map(narrowed, owner.students)))


class Person(NamedTuple):
    name: str
    id: str = ""  # on the course site, or of the account
    aliases: tuple[str, ...] = ()  # such as their name on the roster


class Assigned(NamedTuple, Generic[Who]):
    records: dict[Who, StudentRecord]
    unmatched: list[StudentRecord]  # They fit nobody, so the caller warns of them.


def assign(problems: ProblemSet, people: Mapping[Who, Person]) -> Assigned[Who]:
    """Gives each entry to the person who has its key as their name or id, in any letter case.

    Raises UsageError if an entry fits two people, or if two entries fit one.
    """
    known: dict[str, list[Who]] = {}
    for who, person in people.items():
        for key in {fold_login(part) for part in (person.name, person.id, *person.aliases) if part}:
            known.setdefault(key, []).append(who)
    found: Assigned[Who] = Assigned({}, [])
    for record in problems.students:
        fitting = known.get(fold_login(record.key), [])
        if len(fitting) > 1:
            both = " and ".join(_label(people[who]) for who in fitting)
            text = f"{record.key} fits {both}; write the id of the one that you mean"
            raise UsageError(text, record.file, record.line)
        if not fitting:
            found.unmatched.append(record)
        elif earlier := found.records.get(fitting[0]):
            text = f"{record.key} and {earlier.key} are one student; join the two entries"
            raise UsageError(text, record.file, record.line)
        else:
            found.records[fitting[0]] = record
    return found


def _label(person: Person) -> str:
    return f"{person.name} (id {person.id})" if person.id else person.name
