"""Decides whether a solution fails on an input that has no stored answer."""

import math
from typing import NamedTuple

from judge.authoring.tools import ProblemTools, TooSlow
from judge.errors import JudgingError
from judge.judging.executable import Executable
from judge.judging.prepared import PreparedProblem
from judge.model import Case, CaseResult, Program, Verdict
from judge.sandbox.blob import Blob

_SECONDS_BEFORE_STAND_IN = 1.0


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

    def __init__(
        self, prepared: PreparedProblem, case: Case, stand_in: Program | None = None
    ) -> None:
        """`case` has no files. It gives the limits and the rules to judge under.

        A `stand_in` is a solution that is taken to be right. If no reference is named, it answers
        whatever no brute force answers quickly.
        """
        self._prepared, self._tools, self._case = prepared, ProblemTools(prepared), case
        self.reference = self._tools.reference
        self._stand_in = None
        if stand_in and not prepared.problem.authoring.reference:
            named = prepared.problem.with_authoring(reference=stand_in)
            self._stand_in = ProblemTools(prepared.using(named))
        self._too_slow_from = math.inf if self.reference else 0  # bytes of input

    def answer(self, given: Blob) -> Blob:
        """Raises Refused if the reference fails, or TooSlow if it breaks a limit."""
        if not self._stand_in:
            return self._tools.answer(given, self._case)
        if given.size < self._too_slow_from:
            try:
                return self._tools.answer(given, self._case, _SECONDS_BEFORE_STAND_IN)
            except TooSlow:
                self._too_slow_from = min(self._too_slow_from, given.size)
        return self._stand_in.answer(given, self._case)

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
