"""Finds the stored results that are of one problem, and the solutions that they were given for."""

from judge.judging.prepared import PreparedProblem
from judge.model import Problem, Solution
from judge.solutions.gather import from_format_1
from judge.store.history import OTHER_CASES, SERVED, Entry, Format1Source, History


def results(history: History, problem: Problem, state: str = "") -> list[Entry]:
    """Returns the results that say something of this problem, oldest first.

    Results are looked up by the problem's id and also by its place in the workspace, because a set
    renames a problem that has a namesake there. A result from another place belongs to another
    problem, unless that place is now empty and the result's digest is `state`: then the problem
    has only moved. Results of a contest, and of other cases than the problem's, are left out.
    """
    named = [e for e in _named(history, problem) if e.command not in (OTHER_CASES, SERVED)]
    alike = {entry.place for entry in named if entry.state == state}
    moved = {place for place in alike if not history.has_file_at(place)}
    places = {history.place(problem), None, *moved}
    return [entry for entry in named if entry.place in places]


def other_places(history: History, problem: Problem) -> list[str]:
    """Returns the places of the other problems with this id for which results are stored."""
    named = (e for e in _named(history, problem) if e.command not in (OTHER_CASES, SERVED))
    return sorted({entry.place for entry in named if entry.place} - {history.place(problem)})


def was_served(history: History, problem: Problem) -> bool:
    return any(entry.command == SERVED for entry in _named(history, problem))


def solution(history: History, entry: Entry, prepared: PreparedProblem) -> Solution:
    found = history.solution(entry.id)
    if isinstance(found, Format1Source):
        return from_format_1(*found, entry.language, prepared.problem, prepared.settings)
    return found


def _named(history: History, problem: Problem) -> list[Entry]:
    return sorted({*history.entries(problem.id), *history.entries(problem)}, key=lambda e: e.id)
