"""Stores what each rejudge in a contest has changed. `contest` is a contest's key."""

import json
import sqlite3
from collections.abc import Iterable

from judge.model import codec
from judge.model.contest import Judgement
from judge.model.rejudge import Move, Place, Rejudge, Rejudged
from judge.store.history import History

_REJUDGES = """
    SELECT id, time, admin, subject,
        (SELECT count(*) FROM rejudged WHERE rejudge = id),
        (SELECT count(*) FROM rejudged WHERE rejudge = id AND new IS NULL), moves
    FROM rejudges WHERE contest = ?"""


def add(history: History, contest: str, draft: Rejudge, entries: Iterable[Rejudged]) -> int:
    """Returns the new rejudge's id."""
    with history.transaction(writing=True) as connection:
        insert = "INSERT INTO rejudges (contest, time, admin, subject) VALUES (?, ?, ?, ?)"
        values = contest, draft.time, draft.admin, draft.subject
        id = connection.execute(insert, values).lastrowid or 0
        rows = ((id, one.submission, _encode(one.old)) for one in entries)
        connection.executemany("INSERT INTO rejudged VALUES (?, ?, ?, NULL)", rows)
    return id


def add_result(history: History, submission: int, new: Judgement) -> None:
    """Gives a new judgement to every rejudge that waits for it."""
    with history.transaction(writing=True) as connection:
        change = "UPDATE rejudged SET new = ? WHERE submission = ? AND new IS NULL"
        connection.execute(change, (_encode(new), submission))


def set_moves(history: History, id: int, moves: Iterable[Move]) -> None:
    with history.transaction(writing=True) as connection:
        change = "UPDATE rejudges SET moves = ? WHERE id = ?"
        connection.execute(change, (json.dumps(list(moves)), id))


def newest_first(history: History, contest: str) -> list[Rejudge]:
    return list(map(_rejudge, history.rows(f"{_REJUDGES} ORDER BY id DESC", contest)))


def without_moves(history: History, contest: str) -> list[Rejudge]:
    return list(map(_rejudge, history.rows(f"{_REJUDGES} AND moves IS NULL", contest)))


def find(history: History, contest: str, id: int) -> Rejudge | None:
    return next(map(_rejudge, history.rows(f"{_REJUDGES} AND id = ?", contest, id)), None)


def entries(history: History, id: int) -> list[Rejudged]:
    query = "SELECT submission, old, new FROM rejudged WHERE rejudge = ? ORDER BY submission"
    rows = history.rows(query, id)
    return [Rejudged(number, _decode(old), new and _decode(new)) for number, old, new in rows]


def _rejudge(row: sqlite3.Row) -> Rejudge:
    rejudge = Rejudge(*row[:-1])
    if row[-1] is None:
        return rejudge
    moves = (Move(team, Place(*old), Place(*new)) for team, old, new in json.loads(row[-1]))
    return rejudge._replace(moves=tuple(moves))


def _encode(judgement: Judgement) -> str:
    return json.dumps(judgement._asdict() | {"groups": codec.encode_groups(judgement.groups)})


def _decode(text: str) -> Judgement:
    judgement: Judgement = codec.decode_record(Judgement, json.loads(text))
    return judgement
