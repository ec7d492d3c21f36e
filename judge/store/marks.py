"""Remembers the marks that the judge wrote into a sheet, to tell them from those given by hand."""

from collections.abc import Mapping

from judge.model.problem_set import ProblemSet
from judge.store.history import History
from judge.text import valid_unicode


def last_written(history: History, problems: ProblemSet) -> dict[str, float]:
    """Returns the mark that was last written into each cell, for this set or lone problem.

    A fresh start leaves these as they are, since it does not empty the course site's sheet.
    """
    query = "SELECT cell, mark FROM marks WHERE assignment = ?"
    return dict(history.rows(query, history.assignment(problems)))


def record(history: History, problems: ProblemSet, written: Mapping[str, float]) -> None:
    """Stores the marks that were just written, by their cell. Other cells keep their last."""
    assignment = history.assignment(problems)
    rows = [(assignment, valid_unicode(cell), mark) for cell, mark in written.items()]
    with history.transaction(writing=True) as connection:
        connection.executemany("INSERT OR REPLACE INTO marks VALUES (?, ?, ?)", rows)
