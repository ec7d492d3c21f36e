"""Keeps each judged solution with its report, and finds them again."""

import contextlib
import json
import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from judge.errors import UsageError
from judge.files import cache
from judge.model import Problem, Report, Solution, codec
from judge.store import database, trouble
from judge.text import valid_unicode

if TYPE_CHECKING:
    from judge.model.problem_set import ProblemSet

OTHER_CASES = "submit --cases"  # such a result says nothing of the problem's own cases
SERVED = "serve"  # of a contest, which judges it again by itself

_SET, _PROBLEM = "set:", "problem:"  # the starts of an assignment's key


class StoreError(UsageError):
    """The store cannot be read or written."""


class Entry(NamedTuple):
    """A stored result, as a listing shows it: without its report and its files."""

    id: int
    time: float
    command: str
    problem: str
    state: str
    student: str
    submission: str
    language: str
    source: str
    verdict: str
    score: float | None
    cpu_time: float
    place: str | None  # where the problem lay, from the workspace; format 1 did not say

    @property
    def is_of_other_cases(self) -> bool:
        """Whether `--cases` gave its cases, so that its verdict is not the problem's."""
        return self.command == OTHER_CASES

    @property
    def has_source(self) -> bool:
        """Whether it is of any files. A student who sent none for a problem has a result too."""
        return self.source != digest(Solution(""))


class Origin(NamedTuple):
    """Where a student's result belongs. `store/attempts.py` explains attempts."""

    assignment: str | None = None  # the key of the set or the lone problem
    grading: str | None = None  # the key under which it is unfinished, until its grading ends
    attempt: int | None = None  # for a solution that is judged again


class Format1Source(NamedTuple):
    """A source as format 1 stored it, which did not record how its files fit together."""

    main: str  # the name of its file or folder
    files: dict[str, bytes]  # those of a folder start with its name; others lie beside it


_NO_ORIGIN = Origin()
_ENTRIES = f"SELECT {', '.join(Entry._fields)} FROM results"
_LARGEST_INTEGER = (1 << 63) - 1  # SQLite refuses a larger one


def digest(solution: Solution) -> str:
    return cache.digest(*(part for item in sorted(solution.files.items()) for part in item))


def set_place(assignment: str) -> str | None:
    """Returns the path of a set without its suffix, or None for the key of a lone problem."""
    return assignment.removeprefix(_SET) if assignment.startswith(_SET) else None


class History:
    """A workspace's results, and a context manager.

    Any thread may use it. Any trouble with the store is raised as a StoreError.
    """

    def __init__(self, workspace: Path, durable: bool = False) -> None:
        self._durable, self._lock = durable, threading.RLock()
        self._workspace, self._path = workspace, database.location(workspace)
        self._connection: sqlite3.Connection | None = None

    def __enter__(self) -> "History":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    @contextlib.contextmanager
    def transaction(self, writing: bool = False) -> Iterator[sqlite3.Connection]:
        """Opens a transaction. One that is opened within another is part of the outer one."""
        with self._explaining(), self._lock:
            connection = self._connection or database.connect(self._path, writing, self._durable)
            self._connection, is_inner = connection, connection.in_transaction
            with contextlib.nullcontext() if is_inner else connection:
                if writing and not is_inner:
                    connection.execute("BEGIN IMMEDIATE")
                yield connection

    @contextlib.contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, ValueError, database.Unusable) as error:
            text = f"cannot be used: {trouble.describe(error, self._path)}"
            raise StoreError(text, self._path) from None

    def rows(self, query: str, *values: object) -> list[Any]:
        """Runs a query. Where there is no store yet, it finds nothing and creates none."""
        with self._explaining():
            if not database.exists(self._path):
                return []
        with self.transaction() as connection:
            return connection.execute(query, values).fetchall()

    def place(self, problem: Problem) -> str:
        """Returns where the problem lies, which tells two problems of one id apart.

        A place inside the workspace is relative to it, so it stays the same when the workspace
        moves.
        """
        path, home = (problem.archive or problem.path).resolve(), self._workspace.resolve()
        if problem.path.parent == self._workspace / "problems":
            return f"problems/{valid_unicode(problem.path.stem)}"  # whether it is .yaml or .yml
        return valid_unicode(str(path.relative_to(home) if path.is_relative_to(home) else path))

    def assignment(self, problems: "ProblemSet") -> str:
        """Returns the key of a set, or of a lone problem. Attempts and marks belong to one."""
        if not (file := problems.path or problems.stands_for):
            return _PROBLEM + self.place(problems.problems[0])
        path = file.parent.resolve() / file.stem  # whether it is .yaml or .yml
        return _SET + valid_unicode(os.path.relpath(path, self._workspace.resolve()))

    def has_file_at(self, place: str | None) -> bool:
        endings = ("", ".yaml", ".yml")
        return any(os.path.exists(self._workspace / f"{place}{end}") for end in endings)

    def add(
        self,
        problem: Problem,
        command: str,
        state: str,
        solution: Solution,
        report: Report,
        origin: Origin = _NO_ORIGIN,
        ended: float | None = None,
    ) -> int:
        """Stores a result with its source, and returns the result's number.

        `state` is the digest of the problem's files. `ended` is when judging ended, by default now.
        """
        row = {
            "time": time.time() if ended is None else ended,
            "command": command,
            "problem": valid_unicode(report.problem),
            "place": self.place(problem),
            "state": state,
            "student": valid_unicode(report.student),
            "submission": valid_unicode(report.submission),
            "language": valid_unicode(report.language),
            "main": os.fsencode(solution.main),
            "solution": json.dumps(codec.encode_solution(solution)),
            "verdict": report.verdict.value,
            "score": report.score,
            "cpu_time": report.cpu_time,
            "assignment": origin.assignment,
            "unfinished": origin.grading,
            "attempt": origin.attempt,
            "report": json.dumps(codec.encode(report, brief=True)),
        }
        with self.transaction(writing=True) as connection:
            row["source"] = self.add_source(solution)
            insert = f"INSERT INTO results ({', '.join(row)}) VALUES (:{', :'.join(row)})"
            return connection.execute(insert, row).lastrowid or 0

    def add_source(self, solution: Solution) -> str:
        """Stores a solution's files once, and returns the digest by which `source` finds them."""
        source = digest(solution)
        files = [(source, os.fsencode(name), text) for name, text in solution.files.items()]
        with self.transaction(writing=True) as connection:
            connection.executemany("INSERT OR IGNORE INTO sources VALUES (?, ?, ?)", files)
        return source

    def source(self, digest: str) -> dict[str, bytes]:
        rows = self.rows("SELECT name, content FROM sources WHERE digest = ?", digest)
        return {os.fsdecode(name): bytes(content) for name, content in rows}

    def unfinished(self, grading: str) -> dict[str, list[tuple[int, Solution, Report]]]:
        """Returns the results of an interrupted grading with their numbers, by student."""
        query = "SELECT id FROM results WHERE unfinished = ? AND verdict != 'JE' ORDER BY id DESC"
        found: dict[str, list[tuple[int, Solution, Report]]] = {}
        for (number,) in self.rows(query, grading):
            with contextlib.suppress(UsageError):  # what cannot be read is judged again
                solution, report = self.solution(number), self.report(number)
                if isinstance(solution, Solution):
                    found.setdefault(report.student, []).append((number, solution, report))
        return found

    def entries(
        self,
        problem: str | Problem | None,
        verdict: str | None = None,
        name: str = "",
        limit: int = -1,
    ) -> list[Entry]:
        """Lists results, newest first.

        `problem` may be an id, which stands for every problem that has it, or None for all. `name`
        must be part of the student's name or of the file's.
        """
        query = (
            f"{_ENTRIES} WHERE (place = ?2 "  # a set may have given the problem another id
            "OR (problem = coalesce(?1, problem) AND coalesce(place = ?2, true))) "
            "AND verdict = coalesce(?3, verdict) "
            "AND instr(lower(student || ' ' || submission), lower(?4)) ORDER BY id DESC LIMIT ?5"
        )
        wanted = problem and valid_unicode(problem if isinstance(problem, str) else problem.id)
        place = self.place(problem) if isinstance(problem, Problem) else None
        values = wanted, place, verdict, valid_unicode(name), min(limit, _LARGEST_INTEGER)
        return [Entry(*row) for row in self.rows(query, *values)]

    def last_own(self, problem: Problem) -> Entry | None:
        """Returns the user's own newest result on this problem's own cases.

        That leaves out students, runs with `--cases`, and another problem that has the same id.
        """
        query = (
            f"{_ENTRIES} WHERE problem = ? AND coalesce(place = ?, true) AND student = '' "
            "AND command != ? ORDER BY id DESC LIMIT 1"
        )
        rows = self.rows(query, valid_unicode(problem.id), self.place(problem), OTHER_CASES)
        return next(map(Entry._make, rows), None)

    def entry(self, number: int) -> Entry:
        return Entry._make(self._result(", ".join(Entry._fields), number))

    def has_result(self, number: int) -> bool:
        query = "SELECT 1 FROM results WHERE id = ?"
        return bool(self.rows(query, min(number, _LARGEST_INTEGER)))

    def report(self, number: int) -> Report:
        (text,) = self._result("report", number)
        with self.reading(f"result {number}"):
            return codec.decode(json.loads(text))

    def solution(self, number: int) -> Solution | Format1Source:
        source, main, text = self._result("source, main, solution", number)
        with self.reading(f"result {number}"):
            files = self.source(source)
            if text is None:
                return Format1Source(os.fsdecode(main), files)
            return codec.decode_solution(json.loads(text), files)

    @contextlib.contextmanager
    def reading(self, what: str) -> Iterator[None]:
        """Turns a failure to decode something stored into a UsageError that names it."""
        try:
            yield
        except (ValueError, TypeError) as error:
            raise UsageError(f"{what} is damaged: {error}", self._path) from None

    def _result(self, columns: str, number: int) -> Any:
        rows = self.rows(
            f"SELECT {columns} FROM results WHERE id = ?", min(number, _LARGEST_INTEGER)
        )
        if not rows:
            raise UsageError(f"no result has the number {number}; `judge history` lists them")
        return rows[0]
