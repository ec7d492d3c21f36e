"""Keeps the teacher's record matched with the accounts, as either of them changes."""

import dataclasses
import threading
from collections.abc import Iterator, Mapping

from judge.errors import UsageError
from judge.formats import student_records
from judge.formats.student_records import Person
from judge.model.contest import Account
from judge.model.deadlines import NO_RECORDS, Records
from judge.model.problem_set import ProblemSet


def match(problems: ProblemSet, accounts: Mapping[str, Account]) -> Records:
    """Raises UsageError if an entry fits two teams, or two entries fit one."""
    if not problems.students:
        return NO_RECORDS
    teams = {id: Person(one.name, id) for id, one in accounts.items() if not one.admin}
    found = student_records.assign(problems, teams)
    return Records(found.records, tuple(found.unmatched))


class RecordKeeper:
    """Holds the last match, since every request needs it. Any thread may use it."""

    def __init__(self, problems: ProblemSet, accounts: Mapping[str, Account]) -> None:
        self._lock = threading.Lock()
        self._students, self._accounts = problems.students, accounts
        self._records = match(problems, accounts)

    def current(self, problems: ProblemSet, accounts: Mapping[str, Account]) -> Records:
        """Returns the match for this set and these accounts.

        A set is checked before it is taken up, but a new account can make an entry ambiguous at
        any time. A running contest cannot stop for that. It keeps the last match, with the fault.
        """
        with self._lock:
            if problems.students is not self._students or accounts is not self._accounts:
                self._students, self._accounts = problems.students, accounts
                try:
                    self._records = match(problems, accounts)
                except UsageError as error:
                    fault = f"the teacher's record stays as it was: {error}"
                    self._records = dataclasses.replace(self._records, fault=fault)
            return self._records


def without_effect(problems: ProblemSet, records: Records) -> Iterator[str]:
    """Yields a warning for each thing that the set says, and that changes nothing."""
    for entry in records.unmatched:
        text = f"{entry.key} fits no team; `judge accounts {problems.id}` lists them"
        yield str(UsageError(text, problems.path, entry.line))
    if not problems.duration and (problems.late or problems.longest_extension):
        text = "with no `duration` there is no deadline, so `late` and `extension` change nothing"
        yield str(UsageError(text, problems.path))
