"""Keeps results while judging goes on. Trouble with the store never costs a verdict."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from judge.errors import UsageError, warn
from judge.model import Problem, Report, Solution
from judge.store.history import History


class Recorder:
    """A context manager. Its first failure is a warning, and from then on it does nothing."""

    def __init__(self, problem: Problem, command: str, state: str, grading: str | None = None):
        """The results of a `grading` count as unfinished work until `finish`."""
        self._problem, self._command, self._state, self._grading = problem, command, state, grading
        self._history = History(problem.workspace) if problem.workspace else None

    def __enter__(self) -> Recorder:
        return self

    def __exit__(self, *_: object) -> None:
        if self._history:
            self._history.close()

    def add(self, solution: Solution, report: Report) -> None:
        if self._history:
            with self._forgiving(self._history) as history:
                history.add(
                    self._problem, self._command, self._state, solution, report, self._grading
                )

    def unfinished(self) -> dict[tuple[str, str], Report]:
        """Returns the reports of an interrupted grading, by student and source digest."""
        if self._history and self._grading:
            with self._forgiving(self._history) as history:
                return history.unfinished(self._grading)
        return {}

    def finish(self) -> None:
        if self._history and self._grading:
            with self._forgiving(self._history) as history:
                history.finish(self._grading)

    @contextlib.contextmanager
    def _forgiving(self, history: History) -> Iterator[History]:
        try:
            yield history
        except UsageError as error:
            warn(f"results are not kept: {error}")
            history.close()
            self._history = None
