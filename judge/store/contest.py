"""Stores a contest in the same file as the history. A write is on disk when it returns."""

import contextlib
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path

from judge.errors import short_path, warn
from judge.model import Problem, Report, Solution, Verdict, codec
from judge.model.contest import Account, Clarification, Judgement, Ledger, Phase, Spell, Submission
from judge.store import database, rejudges, rulings
from judge.store.history import SERVED, History
from judge.text import valid_unicode

_SUBMISSIONS = """
    SELECT s.id, s.time, team, s.problem, s.language, name, queued,
        result, verdict, earned, state, started, results.time, error, group_results
    FROM submissions AS s LEFT JOIN results ON results.id = result"""


class ContestStore:
    """The stored contest of one set, or of the workspace itself. A context manager."""

    def __init__(self, workspace: Path, set_file: Path | None) -> None:
        self.history = History(workspace, durable=True)
        self._path = database.location(workspace)
        # Two sets of one name may lie in two folders, and .yml is .yaml.
        place = os.path.relpath(set_file.with_suffix(""), workspace) if set_file else ""
        self.key = valid_unicode(place)

    def __enter__(self) -> "ContestStore":
        return self

    def __exit__(self, *_: object) -> None:
        self.history.close()

    @contextlib.contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """Opens a transaction: all that is written within it is kept, or nothing is."""
        with self.history.transaction(writing=True) as connection:
            yield connection

    def _write(self, statement: str, *values: object) -> int:
        """Runs a statement in which ?1 is this contest. Returns an inserted row's id."""
        with self.writing() as connection:
            return connection.execute(statement, (self.key, *values)).lastrowid or 0

    def open(self, now: float) -> Ledger:
        """Reads the whole ledger, when the server starts.

        A set with no `start` begins when it is opened. That moment is moved up to `now` at each
        opening, until a team has sent something.
        """
        self._write("INSERT OR IGNORE INTO contests VALUES (?1, ?2, NULL, NULL)", now)
        self._write(
            "UPDATE contests SET opened = ?2 WHERE id = ?1 AND NOT EXISTS ("
            "SELECT * FROM accounts JOIN submissions USING (contest) "
            "WHERE contest = ?1 AND team = accounts.id AND NOT admin)",
            now,
        )
        if not database.is_private(self._path):
            warn(
                f"{short_path(self._path)} cannot be made private, so other users of this machine "
                "may read its sources and password hashes; serve as its owner, from a disk that "
                "keeps permissions"
            )
        rows, id = self.history.rows, self.key
        submissions = map(_submission, rows(f"{_SUBMISSIONS} WHERE contest = ? ORDER BY s.id", id))
        columns = ", ".join(Clarification._fields)
        said = rows(f"SELECT {columns} FROM clarifications WHERE contest = ? ORDER BY id", id)
        ((opened, thaw, froze),) = rows("SELECT opened, thaw, froze FROM contests WHERE id = ?", id)
        messages, log = tuple(map(Clarification._make, said)), rulings.log(self.history, id)
        last = max((one.id for one in rejudges.newest_first(self.history, id)), default=0)
        ledger = Ledger(self.accounts(), {}, messages, opened, thaw, froze, log, last)
        return ledger.with_submissions(submissions)

    def set_thaw(self, time: float) -> None:
        self._write("UPDATE contests SET thaw = ?2 WHERE id = ?1", time)

    def set_froze(self, time: float | None) -> None:
        self._write("UPDATE contests SET froze = ?2 WHERE id = ?1", time)

    def spells(self) -> list[Spell]:
        query = "SELECT phase, since, until, is_sudden FROM spells WHERE contest = ? ORDER BY rowid"
        return [
            Spell(Phase(phase), since, until, bool(is_sudden))
            for phase, since, until, is_sudden in self.history.rows(query, self.key)
        ]

    def set_spells(self, spells: Iterable[Spell]) -> None:
        with self.writing():
            self._write("DELETE FROM spells WHERE contest = ?1")
            for spell in spells:
                self._write("INSERT INTO spells VALUES (?1, ?2, ?3, ?4, ?5)", *spell)

    def accounts(self) -> dict[str, Account]:
        query = "SELECT id, name, admin, hash FROM accounts WHERE contest = ? ORDER BY rowid"
        rows = self.history.rows(query, self.key)
        return {id: Account(id, name, bool(admin), hashed) for id, name, admin, hashed in rows}

    def put_account(self, account: Account) -> None:
        """Adds the account or replaces its password, and ends its sessions."""
        update = "ON CONFLICT (contest, id) DO UPDATE SET hash = ?5"
        self._write(f"INSERT INTO accounts VALUES (?1, ?2, ?3, ?4, ?5) {update}", *account)
        self._write("DELETE FROM sessions WHERE contest = ?1 AND account = ?2", account.id)

    def remove_account(self, account: Account) -> None:
        self._write("DELETE FROM accounts WHERE contest = ?1 AND id = ?2", account.id)
        self._write("DELETE FROM sessions WHERE contest = ?1 AND account = ?2", account.id)

    def has_taken_part(self, account: Account) -> bool:
        query = (
            "SELECT 1 FROM submissions WHERE contest = ?1 AND team = ?2 UNION "
            "SELECT 1 FROM rulings WHERE contest = ?1 AND team = ?2 UNION "
            "SELECT 1 FROM clarifications WHERE contest = ?1 AND ?2 IN (sender, recipient)"
        )
        return bool(self.history.rows(query, self.key, account.id))

    def sessions(self) -> dict[str, str]:
        """Maps the digest of each session's cookie to its account's id."""
        query = "SELECT digest, account FROM sessions WHERE contest = ?"
        return dict(self.history.rows(query, self.key))

    def add_session(self, digest: str, account: Account, most: int) -> None:
        """Adds a session, and ends the account's oldest ones beyond `most`."""
        self._write("INSERT INTO sessions VALUES (?1, ?2, ?3)", digest, account.id)
        self._write(
            "DELETE FROM sessions WHERE rowid IN (SELECT rowid FROM sessions "
            "WHERE contest = ?1 AND account = ?2 ORDER BY rowid DESC LIMIT -1 OFFSET ?3)",
            account.id,
            most,
        )

    def remove_session(self, digest: str) -> None:
        self._write("DELETE FROM sessions WHERE contest = ?1 AND digest = ?2", digest)

    def add_submission(
        self, time: float, team: str, problem: str, solution: Solution, fingerprint: str | None
    ) -> Submission:
        fields = time, team, problem, solution.language, valid_unicode(solution.name)
        with self.writing():
            number = self._write(
                "INSERT INTO submissions (contest, time, team, problem, language, name, source, "
                "solution, fingerprint) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)",
                *fields,
                self.history.add_source(solution),
                json.dumps(codec.encode_solution(solution)),
                fingerprint,
            )
        return Submission(number, *fields)

    def find_submission(self, team: str, problem: str, fingerprint: str) -> int:
        """Returns the number of the submission whose upload had this fingerprint, or else 0."""
        query = (
            "SELECT id FROM submissions "
            "WHERE fingerprint = ? AND contest = ? AND team = ? AND problem = ?"
        )
        found = self.history.rows(query, fingerprint, self.key, team, problem)
        return int(found[0][0]) if found else 0

    def solution(self, submission: Submission) -> Solution:
        query = "SELECT source, solution FROM submissions WHERE id = ?"
        ((source, text),) = self.history.rows(query, submission.id)
        return codec.decode_solution(json.loads(text), self.history.source(source))

    def add_judgement(
        self, number: int, problem: Problem, solution: Solution, report: Report, draft: Judgement
    ) -> Submission:
        """Stores the result and unqueues the submission in one step, so it counts once."""
        command = SERVED if self.key else "submit"
        with self.writing():
            result = self.history.add(
                problem, command, draft.problem_digest, solution, report, ended=draft.ended
            )
            self._write(
                "UPDATE submissions SET queued = false, result = ?3, earned = ?4, started = ?5, "
                "error = ?6, group_results = ?7 WHERE contest = ?1 AND id = ?2",
                *(number, result, draft.score, draft.started, valid_unicode(draft.error)),
                json.dumps(codec.encode_groups(draft.groups)),
            )
            return self._after_judging(number)

    def add_error(self, number: int, error: str) -> Submission:
        """Records that a rejudge failed. The submission keeps its old judgement."""
        with self.writing():
            change = "UPDATE submissions SET queued = false, error = ?3"
            self._write(f"{change} WHERE contest = ?1 AND id = ?2", number, valid_unicode(error))
            return self._after_judging(number)

    def _after_judging(self, number: int) -> Submission:
        """Reads a submission back, and records its judgement in the rejudges that wait for it."""
        submission = self._read(number)
        assert submission.judgement
        rejudges.add_result(self.history, number, submission.judgement)
        return submission

    def _read(self, number: int) -> Submission:
        return _submission(self.history.rows(f"{_SUBMISSIONS} WHERE s.id = ?", number)[0])

    def requeue(self, numbers: Iterable[int]) -> None:
        with self.writing():
            for number in numbers:
                statement = "UPDATE submissions SET queued = true WHERE contest = ?1 AND id = ?2"
                self._write(statement, number)

    def add_clarification(self, draft: Clarification, fingerprint: str | None) -> Clarification:
        columns = ", ".join((*Clarification._fields[1:], "fingerprint"))
        insert = f"INSERT INTO clarifications (contest, {columns}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
        return draft._replace(id=self._write(insert, *draft[1:], fingerprint))

    def find_clarification(self, fingerprint: str) -> int:
        """Returns the id of the clarification whose form had this fingerprint, or else 0."""
        query = "SELECT id FROM clarifications WHERE contest = ? AND fingerprint = ?"
        found = self.history.rows(query, self.key, fingerprint)
        return int(found[0][0]) if found else 0


def _submission(row: sqlite3.Row) -> Submission:
    submission, (result, verdict, *rest, groups) = Submission(*row[:7]), row[7:]
    judgement = Judgement(result, Verdict(verdict), *rest) if verdict else None
    if judgement and groups:
        judgement = judgement._replace(groups=codec.decode_groups(json.loads(groups)))
    return submission._replace(queued=bool(submission.queued), judgement=judgement)
