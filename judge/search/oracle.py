"""Decides whether a solution fails on an input that has no stored answer."""

import math
from enum import StrEnum
from typing import NamedTuple

from judge.authoring.tools import ProblemTools, Refused, TooSlow
from judge.errors import JudgingError
from judge.judging import casefiles, function_checker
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
    why_no_answer: str = ""  # if there is a reason, `answer` is empty and means nothing


class Checks(StrEnum):
    """What an oracle can find out about a run."""

    ALL = "all"
    CHECKER = "checker"  # the run, and what a checker program can tell with no answer
    RUN = "run"  # only crashes and broken limits


class Oracle:
    """Gets an answer from the reference, and judges a solution as if the two were a case.

    Searching and shrinking both ask it, so they agree on what a failure is.
    """

    checks = Checks.ALL

    def __init__(
        self,
        prepared: PreparedProblem,
        case: Case,
        stand_in: Program | None = None,
        seconds: float = 0,
    ) -> None:
        """`case` has no files. It gives the limits and the rules to judge under.

        A `stand_in` is a solution that is taken to be right. If no reference is named, it answers
        whatever no brute force answers quickly. `seconds` replaces the reference's usual time.
        """
        self._prepared, self._tools, self._case = prepared, ProblemTools(prepared), case
        self.reference = self._tools.reference
        self._seconds, self._stand_in = seconds, None
        if stand_in and not prepared.problem.authoring.reference:
            named = prepared.problem.with_authoring(reference=stand_in)
            self._stand_in = ProblemTools(prepared.using(named))
        self._too_slow_from = math.inf if self.reference else 0  # bytes of input

    def answer(self, given: Blob) -> Blob:
        """Raises Refused if the reference fails, or TooSlow if it breaks a limit."""
        if not self._stand_in:
            return self._tools.answer(given, self._case, self._seconds)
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

    def without_reference(self, why: str) -> "Oracle":
        """Returns an oracle that finds only what needs no answer."""
        return _AnswerlessOracle(self._prepared, self._case, why, self.checks is Checks.CHECKER)

    def answered(self, failure: Failure) -> Failure:
        """Gives a failure that was found without the reference its answer, if there now is one."""
        if not failure.why_no_answer or self.checks is not Checks.ALL:
            return failure
        try:
            return failure._replace(answer=self.answer(failure.given), why_no_answer="")
        except Refused as error:
            return failure._replace(why_no_answer=error.reason)


class _AnswerlessOracle(Oracle):
    """Finds crashes and broken limits and, if it `uses_checker`, the outputs that that rejects."""

    def __init__(self, prepared: PreparedProblem, case: Case, why: str, uses_checker: bool) -> None:
        if any(checker.protocol == "function" for checker in prepared.problem.checkers):
            case = function_checker.without_answer(case)
        super().__init__(prepared, case)
        self._why, self.checks = why, Checks.CHECKER if uses_checker else Checks.RUN

    def failure(self, built: Executable, given: Blob, warm: bool = False) -> Failure | None:
        """A JE of the checker's is a failure too, since a malformed output may have caused it."""
        run, case = self._prepared.run, self._case
        answer = Blob.of() if self.checks is Checks.CHECKER else None
        result, output, _ = run(built, case, given, answer, timed=not warm)
        if result.verdict is Verdict.AC:
            return None
        if result.verdict is Verdict.JE and run(built, case, given).result.verdict is Verdict.JE:
            raise JudgingError(result.message)
        return Failure(given, Blob.of(), output, result, self._why)


def oracle_for(prepared: PreparedProblem, case: Case, seconds: float = 0) -> Oracle:
    """Returns the oracle that can find the most, with the programs that the problem has."""
    oracle = Oracle(prepared, case, seconds=seconds)
    if oracle.reference or prepared.problem.interactor:
        return oracle
    why = "there is no reference to write its answer"
    return _AnswerlessOracle(prepared, case, why, _checker_needs_no_answer(prepared))


def _checker_needs_no_answer(prepared: PreparedProblem) -> bool:
    """Whether a checker program, given an empty answer, accepts the jury's output on every case."""
    problem = prepared.problem

    def accepts(case: Case) -> bool:
        given = casefiles.read_input(case.input, problem.windows_text)
        output = casefiles.read_answer(case.answer, problem.windows_text)
        return prepared.checkers_accept(case, given, output, Blob.of())

    return bool(problem.checkers and problem.cases) and all(map(accepts, problem.cases))
