"""Records who sent work for which set or lone problem, and which results are of that attempt.

An attempt is what one student sent in one grading. It is recorded when that grading ends, so the
results of an interrupted one belong to no attempt, and do not count.
"""

import json
import os
import time
from collections.abc import Collection, Iterable
from typing import NamedTuple

from judge.model import Sender, codec
from judge.store.history import History


class Attempt(NamedTuple):
    id: int
    time: float
    assignment: str | None  # None if it was stored before format 4, which did not record that
    student: str
    sender: Sender


class NewAttempt(NamedTuple):
    student: str
    sender: Sender
    results: list[int]


class Link(NamedTuple):
    """Ties a result to its attempt."""

    attempt: int
    assignment: str | None  # the attempt's
    is_older: bool  # whether the result was stored before format 4


def listed(history: History, assignments: Collection[str]) -> list[Attempt]:
    """Returns the attempts at these assignments, and those at an unknown one, oldest first."""
    query = (
        "SELECT id, time, assignment, student, sender FROM attempts "
        f"WHERE assignment IS NULL OR assignment IN ({_places(assignments)}) ORDER BY id"
    )
    return [
        Attempt(id, when, assignment, os.fsdecode(student), _sender(history, id, sender))
        for id, when, assignment, student, sender in history.rows(query, *assignments)
    ]


def first_that_counts(history: History, assignments: Collection[str]) -> int:
    """Returns the number of the first attempt since the last fresh start, or 0 with none."""
    query = f"SELECT first_attempt FROM fresh_starts WHERE assignment IN ({_places(assignments)})"
    return max((int(first) for (first,) in history.rows(query, *assignments)), default=0)


def links(history: History) -> dict[int, Link]:
    """Returns the attempt of each result that has one, by the result's number."""
    rows = history.rows(
        "SELECT results.id, attempt, attempts.assignment, results.assignment IS NULL "
        "FROM results JOIN attempts ON attempts.id = attempt"
    )
    return {id: Link(attempt, key, bool(is_older)) for id, attempt, key, is_older in rows}


def interrupted(history: History, assignment: str) -> list[str]:
    """Returns the students whose last grading for this assignment did not end."""
    rows = history.rows(
        "SELECT student, unfinished, max(id) FROM results "  # SQLite gives the row of the maximum
        "WHERE assignment = ? AND command = 'grade' GROUP BY student",
        assignment,
    )
    return [student for student, unfinished, _ in rows if unfinished]


def record(
    history: History, assignment: str, new: Iterable[NewAttempt], gradings: list[str], fresh: bool
) -> None:
    """Ends a grading in one transaction: all of its attempts count from now on, or none does.

    `gradings` holds the keys under which its results were unfinished. With `fresh`, no earlier
    attempt counts for this assignment any more.
    """
    with history.transaction(writing=True) as connection:
        if fresh:
            connection.execute(
                "INSERT OR REPLACE INTO fresh_starts "
                "SELECT ?, coalesce(max(id), 0) + 1 FROM attempts",
                [assignment],
            )
            connection.execute(
                "UPDATE results SET unfinished = NULL WHERE unfinished NOT NULL AND assignment = ?",
                [assignment],
            )
        for student, sender, results in new:
            row = time.time(), assignment, os.fsencode(student)
            attempt = connection.execute(
                "INSERT INTO attempts VALUES (NULL, ?, ?, ?, ?)",
                (*row, json.dumps(codec.encode_sender(sender))),
            ).lastrowid
            connection.executemany(
                "UPDATE results SET attempt = ? WHERE id = ?", [(attempt, id) for id in results]
            )
        connection.executemany(
            "UPDATE results SET unfinished = NULL WHERE unfinished = ?", zip(gradings)
        )


def _sender(history: History, attempt: int, text: str) -> Sender:
    with history.reading(f"attempt {attempt}"):
        return codec.decode_sender(json.loads(text))


def _places(values: Collection[object]) -> str:
    return ", ".join("?" * len(values))
