"""The students of a set or a lone problem, each with the solutions that count.

Nothing stores who the students are. The roll is made by playing the stored attempts again, oldest
first. Each attempt goes to the student with its site id, or else with its name, and replaces their
solutions to the problems that it has results for.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from judge.errors import warn
from judge.model import NoteKind, Problem, Sender, Verdict
from judge.model.problem_set import ProblemSet
from judge.names import count_text
from judge.store import attempts
from judge.store.attempts import Attempt
from judge.store.history import Entry, History, set_place
from judge.text import tidy
from judge.workflows.teach import stored


class Work(NamedTuple):
    """A student's stored solution to one problem."""

    attempt: Attempt
    results: list[Entry]  # the grading's, and then each rejudge's

    @property
    def last(self) -> Entry:
        return self.results[-1]

    def is_sent(self, problem: str) -> bool:
        """Whether the attempt held this problem, if only as work that could not be read."""
        return self.last.has_source or self.attempt.sender.is_unread(problem)


class Member:
    """One student on the roll."""

    def __init__(self, listed_as: str, sender: Sender) -> None:
        self.listed_as, self.last_sender = listed_as, sender  # as their last attempt has them
        self.work: dict[str, Work] = {}  # by problem
        self._senders: dict[str, Sender] = {}  # of the attempt that holds each problem

    @property
    def id(self) -> str:
        return self.last_sender.id

    @property
    def name(self) -> str:
        """Their name, without the id that tells them from a namesake."""
        return self.listed_as.removesuffix(f" ({self.id})") if self.id else self.listed_as

    @property
    def sender(self) -> Sender:
        """What their last attempt says, and what still holds of the earlier ones.

        A kept solution stays late, and a guess at its problem is still noted. Work that could not
        be read stays unread, for each of its problems, until that problem is sent again.
        """
        notes = [note for note in self.last_sender.notes if note.kind is not NoteKind.UNREADABLE]
        unread = defaultdict(list)
        for id, sender in self._senders.items():
            for note in sender.notes:
                if note.kind is NoteKind.GUESSED_PROBLEM and note.is_about(id):
                    notes.append(note)
                elif note.kind is NoteKind.UNREADABLE and note.is_about(id):
                    unread[note].append(id)
        notes += (note._replace(problems=tuple(ids)) for note, ids in unread.items())
        late = any(sender.late for sender in (self.last_sender, *self._senders.values()))
        return self.last_sender._replace(late=late, notes=tuple(dict.fromkeys(notes)))

    def joined(self, sender: Sender) -> Sender:
        """Gives files that came with a name alone all that the course site said of this student."""
        return sender if sender.id else self.last_sender._replace(notes=sender.notes)

    def take(self, sender: Sender, held: Iterable[str]) -> None:
        """Notes an attempt that holds work for these problems."""
        self.last_sender = sender
        self._senders |= dict.fromkeys(held, sender)


class Roll:
    def __init__(self) -> None:
        self.members: list[Member] = []
        self._by_id: dict[tuple[str, str], Member] = {}
        self._by_name: dict[str, list[Member]] = defaultdict(list)

    def with_id(self, sender: Sender) -> Member | None:
        return self._by_id.get((sender.site, sender.id))

    def find(self, listed_as: str, sender: Sender) -> Member | None:
        """Returns the student whose stored attempt this is. One name with two ids is two people."""
        if known := self.with_id(sender):
            return known
        named = self._by_name[listed_as]
        if without_id := [member for member in named if not member.id]:
            return without_id[0]
        return named[0] if len(named) == 1 and not sender.id else None

    def enter(self, member: Member | None, listed_as: str, sender: Sender) -> Member:
        """Lists a student, or with None a new one, under this name and this sender's id."""
        if member:
            self._by_name[member.listed_as].remove(member)
        else:
            self.members.append(member := Member(listed_as, sender))
        member.listed_as, member.last_sender = listed_as, member.joined(sender)
        self._by_name[listed_as].append(member)
        if sender.id:
            self._by_id[sender.site, sender.id] = member
        return member

    def play(self, attempt: Attempt, results: Mapping[str, list[Entry]]) -> None:
        """Applies a stored attempt, which has these results for each problem."""
        known = self.find(attempt.student, attempt.sender)
        member = self.enter(known, attempt.student, attempt.sender)
        work = {id: Work(attempt, own) for id, own in results.items() if own}
        member.work |= work
        member.take(member.last_sender, [id for id, one in work.items() if one.is_sent(id)])

    def names(self) -> dict[Member, str]:
        """Gives each student a name that no other has. Namesakes get their ids in brackets."""
        counts = Counter(tidy(member.name) for member in self.members)
        names, seen = {}, Counter[str]()
        for member in sorted(self.members, key=lambda member: bool(member.id)):
            is_namesake = member.id and counts[tidy(member.name)] > 1
            name = f"{member.name} ({member.id})" if is_namesake else member.name
            seen[name] += 1
            names[member] = f"{name} #{seen[name]}" if seen[name] > 1 else name
        return names


class Rolls(NamedTuple):
    current: Roll
    older: Roll  # as the releases that recorded no marks left it

    def older_scores(self, problems: ProblemSet, senders: Mapping[str, Sender]) -> dict[str, float]:
        """Returns the total that such a release last gave each of these students, if it did."""
        scores = {}
        for name, sender in senders.items():
            if member := self.older.find(name, sender):
                last = [
                    (p, member.work[p.id].last) for p in problems.problems if p.id in member.work
                ]
                if all(entry.verdict != Verdict.JE for _, entry in last):
                    scores[name] = round(sum(_earned(*pair) for pair in last), 9)
        return scores


class _Stored(NamedTuple):
    attempt: Attempt
    results: dict[str, list[Entry]]  # by problem
    older_results: dict[str, list[Entry]]  # those of them that were stored before format 4
    counts: bool  # False after a fresh start


def read(assignment: ProblemSet, problems: list[Problem], states: Mapping[str, str]) -> Rolls:
    """Reads the roll of a set or a lone problem, with the solutions to these of its problems.

    `states` has each problem's digest. A problem's results lie in its own workspace, and a set may
    draw on several.
    """
    stores = []
    for workspace, own in by_workspace(problems).items():
        with History(workspace) as history:
            found = {one.id: stored.results(history, one, states[one.id]) for one in own}
            stores.append(_read_store(history, assignment, found))
    rolls = Rolls(Roll(), Roll())
    for one in heapq.merge(*stores, key=lambda one: one.attempt.time):
        if one.counts:
            rolls.current.play(one.attempt, one.results)
        if one.attempt.assignment is None:
            rolls.older.play(one.attempt, one.older_results)
    return rolls


def by_workspace(problems: Iterable[Problem]) -> dict[Path, list[Problem]]:
    """Groups problems by the workspace that keeps their results. Those with none are left out."""
    groups = defaultdict(list)
    for problem in problems:
        if problem.workspace:
            groups[problem.workspace].append(problem)
    return groups


def assignments_with_attempts(history: History, problem: Problem) -> list[str]:
    """Returns the keys of the sets, and of the problem itself, for which it has been graded."""
    links, last = attempts.links(history), dict[str, int]()
    for entry in stored.results(history, problem):
        if (link := links.get(entry.id)) and link.assignment:
            last[link.assignment] = max(link.attempt, last.get(link.assignment, 0))
    return sorted(
        key for key, id in last.items() if id >= attempts.first_that_counts(history, [key])
    )


def warn_of_unknown_sets(work: Iterable[Work]) -> None:
    if count := sum(one.attempt.assignment is None for one in work):
        warn(
            f"note: an older judge did not record the set of {count_text(count, 'solution')}, so "
            "each counts wherever its problem is used, until the whole class is graded with --fresh"
        )


def _read_store(
    history: History, assignment: ProblemSet, found: dict[str, list[Entry]]
) -> list[_Stored]:
    """Returns one store's attempts at the assignment. `found` has the results of its problems.

    An attempt of an older store is one result of a grading, and counts for each assignment that
    has its problem. It says nothing of the other problems.
    """
    keys = {history.assignment(assignment)}
    links = attempts.links(history)
    by_attempt: dict[int, dict[str, list[Entry]]] = defaultdict(lambda: defaultdict(list))
    for id, entries in found.items():
        for entry in entries:
            if link := links.get(entry.id):
                by_attempt[link.attempt][id].append(entry)
                if link.assignment and not (assignment.path or set_place(link.assignment)):
                    keys.add(link.assignment)  # a lone problem's key changes when it moves
    first, listed = attempts.first_that_counts(history, keys), []
    for attempt in attempts.listed(history, keys):
        results = by_attempt[attempt.id]
        older = {id: [e for e in own if links[e.id].is_older] for id, own in results.items()}
        if results or attempt.assignment:
            listed.append(_Stored(attempt, results, older, attempt.id >= first))
    return listed


def _earned(problem: Problem, entry: Entry) -> float:
    return (entry.score or 0) if problem.scored else int(entry.verdict == Verdict.AC)
