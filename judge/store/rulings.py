"""Stores the log of the jury's rulings. `contest` is a contest's key."""

from judge.model import Verdict
from judge.model.ruling import Action, Ruling
from judge.store.history import History


def add(history: History, contest: str, draft: Ruling) -> Ruling:
    columns, places = ", ".join(Ruling._fields[1:]), ", ".join("?" * len(draft))
    with history.transaction(writing=True) as connection:
        insert = f"INSERT INTO rulings (contest, {columns}) VALUES ({places})"
        return draft._replace(id=connection.execute(insert, (contest, *draft[1:])).lastrowid or 0)


def log(history: History, contest: str) -> tuple[Ruling, ...]:
    query = f"SELECT {', '.join(Ruling._fields)} FROM rulings WHERE contest = ? ORDER BY id"
    return tuple(
        one._replace(
            action=Action(one.action),
            verdict=one.verdict and Verdict(one.verdict),
            judges_verdict=one.judges_verdict and Verdict(one.judges_verdict),
        )
        for one in map(Ruling._make, history.rows(query, contest))
    )
