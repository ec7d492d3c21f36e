"""Keeps each judged source with its report, and finds them again."""

from __future__ import annotations

import contextlib
import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from judge.errors import UsageError, warn
from judge.model import Report, codec
from judge.store import database
from judge.store.snapshot import Source

T = TypeVar("T")


class Entry(NamedTuple):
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


_ENTRIES = f"SELECT {', '.join(Entry._fields)} FROM results"


class History:
    """A context manager. Whatever is wrong with the store is raised as a UsageError."""

    def __init__(self, workspace: Path) -> None:
        self._path = database.location(workspace)
        self._connection: sqlite3.Connection | None = None

    def __enter__(self) -> History:
        return self

    def __exit__(self, *_: object) -> None:
        if self._connection:
            self._connection.close()

    @contextlib.contextmanager
    def _using(self, writing: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            self._connection = self._connection or database.connect(self._path, writing)
            with self._connection:
                if writing:
                    self._connection.execute("BEGIN IMMEDIATE")
                yield self._connection
        except (sqlite3.Error, OSError, ValueError, database.Unusable) as error:
            text = f"cannot be used ({error}); it is left as it is, so mend it or move it away"
            raise UsageError(text, self._path) from None

    def _rows(self, query: str, *values: object) -> list[Any]:
        if not os.path.exists(self._path):
            return []
        with self._using() as connection:
            return connection.execute(query, values).fetchall()

    def add(
        self, command: str, state: str, source: Source, report: Report, grading: str | None = None
    ) -> None:
        """A result of a `grading` counts as unfinished work until `finish`."""
        digest = source.digest
        files = [(digest, os.fsencode(name), content) for name, content in source.files.items()]
        names = map(
            _text, (report.problem, state, report.student, report.submission, report.language)
        )
        row: tuple[object, ...] = (
            time.time(),
            command,
            *names,
            digest,
            os.fsencode(source.main),
            report.verdict.value,
        )
        row += (report.score, report.cpu_time, grading, json.dumps(codec.encode(report)))
        with self._using(writing=True) as connection:
            connection.executemany("INSERT OR IGNORE INTO sources VALUES (?, ?, ?)", files)
            connection.execute(f"INSERT INTO results VALUES (NULL{', ?' * len(row)})", row)

    def unfinished(self, grading: str) -> dict[tuple[str, str], Report]:
        """What an interrupted grading has done, by student and source."""
        query = "SELECT id, source FROM results WHERE unfinished = ? AND verdict != 'JE'"
        found = ((self.report(number), source) for number, source in self._rows(query, grading))
        return {(report.student, source): report for report, source in found}

    def finish(self, grading: str) -> None:
        self._rows("UPDATE results SET unfinished = NULL WHERE unfinished = ?", grading)

    def entries(
        self, problem: str | None, verdict: str | None = None, name: str = "", limit: int = -1
    ) -> list[Entry]:
        """The newest first. `name` is part of a student's or a file's."""
        query = (
            f"{_ENTRIES} WHERE problem = coalesce(?, problem) AND verdict = coalesce(?, verdict) "
            "AND instr(lower(student || ' ' || submission), lower(?)) ORDER BY id DESC LIMIT ?"
        )
        values = problem and _text(problem), verdict, _text(name), min(limit, 1 << 62)
        return [Entry(*row) for row in self._rows(query, *values)]

    def report(self, number: int) -> Report:
        (text,) = self._result("report", number)
        with self._using():
            return codec.decode(json.loads(text))

    def source(self, number: int) -> Source:
        digest, main = self._result("source, main", number)
        files = self._rows("SELECT name, content FROM sources WHERE digest = ?", digest)
        return Source(os.fsdecode(main), {os.fsdecode(name): content for name, content in files})

    def _result(self, columns: str, number: int) -> Any:
        rows = self._rows(f"SELECT {columns} FROM results WHERE id = ?", min(number, 1 << 62))
        if not rows:
            raise UsageError(f"no result has the number {number}; `judge history` lists them")
        return rows[0]


class Keeper(contextlib.ExitStack):
    """A History for use while judging: its first failure is a warning, and it then does nothing."""

    def __init__(self, workspace: Path | None) -> None:
        super().__init__()
        self._history = self.enter_context(History(workspace)) if workspace else None

    def __call__(self, action: Callable[[History], T]) -> T | None:
        try:
            return action(self._history) if self._history else None
        except UsageError as error:
            warn(f"results are not kept: {error}")
            self._history = None
            return None


def _text(name: str) -> str:
    """A file's name need not be valid Unicode, and SQLite's text must."""
    return name.encode(errors="replace").decode()
