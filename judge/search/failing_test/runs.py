"""Runs the solution and the reference on some of a case's tests."""

from collections.abc import Sequence
from typing import NamedTuple

from judge.judging.compare import first_difference
from judge.judging.executable import Executable
from judge.judging.executor import Ticket
from judge.judging.prepared import PreparedProblem
from judge.model import Case, CaseResult, Verdict
from judge.sandbox.blob import Blob
from judge.search.failing_test.answers import Labels
from judge.search.failing_test.split import Tests


class Uncertain(Exception):
    """A run has contradicted the way in which the input or the answer was cut."""


class ReferenceFailed(Uncertain):
    """The reference is too slow for these tests, or it crashes on them."""


class Run(NamedTuple):
    result: CaseResult
    output: bytes

    @property
    def passes(self) -> bool:
        return self.result.verdict is Verdict.AC


class PartRunner:
    """Makes runs under the case's own rules. Each raises Cancelled once the ticket is cancelled."""

    def __init__(
        self, prepared: PreparedProblem, case: Case, tests: Tests, labels: Labels, ticket: Ticket
    ) -> None:
        self._prepared, self._case, self._ticket = prepared, case, ticket
        self._tests, self._labels = tests, labels

    def judge(self, built: Executable, indexes: Sequence[int], answer: bytes | None = None) -> Run:
        """Judges a solution on these tests. With no answer, any output passes."""
        given = Blob.of(self._tests.only(indexes))
        wanted = None if answer is None else Blob.of(self._labels.renumbered(answer))
        result, output, _ = self._prepared.run(
            built, self._case, given, wanted, ticket=self._ticket
        )
        if result.verdict not in (Verdict.AC, Verdict.WA, Verdict.RE):
            raise Uncertain
        return Run(result, output.content())

    def answer(self, reference: Executable, indexes: Sequence[int], seconds: float) -> bytes:
        case = self._case.with_time_limit(seconds)
        given = Blob.of(self._tests.only(indexes))
        result, output, _ = self._prepared.run(
            reference, case, given, ticket=self._ticket, timed=False
        )
        if result.verdict is not Verdict.AC:
            raise ReferenceFailed
        text = output.content()
        return text if text.endswith(b"\n") or not text else text + b"\n"

    def same(self, one: bytes, other: bytes, *, start_only: bool = False) -> bool:
        """Whether two texts have the same tokens, but for the numbers of their labels.

        With `start_only`, the other text may go on.
        """
        texts = (Blob.of(self._labels.renumbered(text)) for text in (one, other))
        how = self._case.comparison._replace(mode="tokens")
        spots = first_difference(next(texts), next(texts), how)
        return not spots or (start_only and spots[0].token is None)
