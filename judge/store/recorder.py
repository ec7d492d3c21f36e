"""Keeps results while judging goes on. Trouble with the store never costs a verdict."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from judge.errors import UsageError, warn
from judge.model import Problem, Report, Solution
from judge.store.history import History, Origin

if TYPE_CHECKING:
    from judge.model.problem_set import ProblemSet


class Recorder:
    """A context manager. Its first failure is a warning, and from then on it does nothing."""

    def __init__(
        self, problem: Problem, command: str, state: str, assignment: ProblemSet | None = None
    ) -> None:
        """`assignment` is the set, or the lone problem, for which students' work is judged."""
        self._problem, self._command, self._state = problem, command, state
        self._history = History(problem.workspace) if problem.workspace else None
        self._assignment = None
        if self._history and assignment:
            self._assignment = self._history.assignment(assignment)

    def __enter__(self) -> Recorder:
        return self

    def __exit__(self, *_: object) -> None:
        if self._history:
            self._history.close()

    def add(
        self,
        solution: Solution,
        report: Report,
        grading: str | None = None,
        attempt: int | None = None,
    ) -> int | None:
        """Returns the result's number, or None if it is not kept. `Origin` explains the rest."""
        if self._history:
            origin = Origin(self._assignment if report.student else None, grading, attempt)
            with self._forgiving(self._history) as history:
                return history.add(
                    self._problem, self._command, self._state, solution, report, origin
                )
        return None

    def unfinished(self, grading: str) -> dict[str, list[tuple[int, Solution, Report]]]:
        """Returns the results of an interrupted grading with their numbers, by student."""
        if self._history:
            with self._forgiving(self._history) as history:
                return history.unfinished(grading)
        return {}

    @contextlib.contextmanager
    def _forgiving(self, history: History) -> Iterator[History]:
        try:
            yield history
        except UsageError as error:
            warn(f"results are not kept: {error}")
            history.close()
            self._history = None
