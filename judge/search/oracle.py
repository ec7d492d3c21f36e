"""Decides whether a solution fails on an input that has no stored answer."""

from typing import NamedTuple

from judge.authoring.tools import ProblemTools
from judge.errors import JudgingError
from judge.judging.executable import Executable
from judge.judging.prepared import PreparedProblem
from judge.model import Case, CaseResult, Verdict
from judge.sandbox.blob import Blob


class Failure(NamedTuple):
    """An input that a solution failed on, with the reference's answer and the solution's output."""

    given: Blob
    answer: Blob
    output: Blob
    result: CaseResult


class Oracle:
    """Gets an answer from the reference, and judges a solution as if the two were a case.

    Searching and shrinking both ask it, so they agree on what a failure is.
    """

    def __init__(self, prepared: PreparedProblem, case: Case) -> None:
        """`case` has no files. It gives the limits and the rules to judge under."""
        self._prepared, self._tools, self._case = prepared, ProblemTools(prepared), case

    def answer(self, given: Blob) -> Blob:
        """Raises Refused if the reference fails, or TooSlow if it breaks a limit."""
        return self._tools.answer(given, self._case)

    def failure(self, built: Executable, given: Blob, warm: bool = False) -> Failure | None:
        """Returns None for an AC. Raises what `answer` does, and JudgingError for a JE.

        With `warm`, an AC that is far within the limits may come from a warm interpreter. A failure
        always comes from a new process.
        """
        answer = self.answer(given)
        result, output, _ = self._prepared.run(built, self._case, given, answer, timed=not warm)
        if result.verdict is Verdict.JE:
            raise JudgingError(result.message)
        return None if result.verdict is Verdict.AC else Failure(given, answer, output, result)
