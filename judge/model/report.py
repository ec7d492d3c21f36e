"""The result of judging a submission."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from judge.model.fault_kind import FaultKind
from judge.model.sender import Sender
from judge.model.verdict import GRACE, Limits, Verdict

# The fields of a CaseResult that anyone may see, even of a secret case.
_PUBLIC = (
    *("name", "verdict", "score", "sample"),
    *("cpu_time", "wall_time", "memory", "time_limit", "stopped", "fault_kind", "hint"),
)


class Difference(NamedTuple):
    """The first place where an output differs from the answer, with the lines around it."""

    line: int
    answer_line: int
    got: str | None  # None: the output has ended
    expected: str | None
    output: Mapping[int, str]
    answer: Mapping[int, str]


class Fault(NamedTuple):
    """What ended a run, and where in the solution's own source."""

    line: int | None  # None: the place is not known
    text: str  # the cause, in words
    file: str = ""
    source: str = ""  # the text of that line


class FailedTest(NamedTuple):
    """The first test that fails, within a case whose input holds many."""

    number: int  # from 1
    input: str  # a whole input that holds only this test; of a very long one, the start
    total: int = 0  # how many tests the case holds
    line: int = 0  # of the case's input, at which the test starts
    verdict: Verdict = Verdict.WA  # not the case's, if a later test then crashes
    answer: str = ""  # the start of this test's part of the answer
    output: str = ""  # and of the output
    passes_alone: bool = False  # it fails only after the tests before it
    is_cut: bool = False  # `input` is only the start
    may_be_a_row: bool = False  # it is one line, and no reference showed that it stands alone


class CaseResult(NamedTuple):
    """The verdict and the figures of one run on one case."""

    name: str
    verdict: Verdict
    cpu_time: float = 0.0
    wall_time: float = 0.0
    memory: int = 0
    message: str = ""
    stderr: str = ""
    time_limit: float = 0.0
    stopped: bool = False  # the judge ended the run, so it needs more than these figures
    score: float | None = None
    input: str | None = None  # of a failed case, if it is short
    difference: Difference | None = None
    dialogue: str = ""  # the end of a failed interaction
    sample: bool = False
    fault: Fault | None = None
    stdout: str | None = None  # the start of the output, of a failure or on request
    stdout_size: int = 0
    fault_kind: FaultKind | None = None
    interactive: bool = False
    refused_prompt: bool = False  # it is WA only because a line was not taken for a prompt
    signal: int | None = None  # of an RE, the number of the signal that the program died of
    test: FailedTest | None = None  # only ever looked for on behalf of the problem's owner
    hint: str | None = None  # the owner's advice for anyone who fails this case

    def with_hint(self, hint_for: Callable[[str], str | None]) -> "CaseResult":
        """Gives a failure its case's hint. A JE is no failure of the solution's, and gets none."""
        if self.verdict in (Verdict.AC, Verdict.JE):
            return self
        return self._replace(hint=hint_for(self.name))

    def without_texts(self) -> "CaseResult":
        """The result without what the run was given or printed, which is most of its size."""
        return self._replace(stdout=None, stderr="", input=None, difference=None, dialogue="")

    def for_outsider(self) -> "CaseResult":
        """What a student or a team may see.

        For a secret case or a JE they get no text that was given or printed, and only the kind of
        a fault. The input of an interactive sample is the interactor's, and stays secret. So
        does the interactor's message, which is written for the jury and often quotes that input.
        """
        if not self.sample or self.verdict is Verdict.JE:
            fault = Fault(None, self.fault_kind.description) if self.fault_kind else None
            return CaseResult(**{key: getattr(self, key) for key in _PUBLIC}, fault=fault)
        # A result that an older judge stored is known to be interactive by its dialogue.
        if not (self.interactive or self.dialogue):
            return self
        replacements = {Verdict.AC: "", Verdict.WA: "the interactor rejected it"}
        return self._replace(input=None, message=replacements.get(self.verdict, self.message))

    @property
    def is_cut_off(self) -> bool:
        """Whether it was stopped for its time, so that it needs more than `cpu_time`."""
        return self.verdict is Verdict.TLE and self.stopped

    @property
    def is_idle(self) -> bool:
        """Whether its TLE is for waiting, not for computing."""
        return self.verdict is Verdict.TLE and self.cpu_time <= self.time_limit

    @property
    def is_near_miss(self) -> bool:
        """Whether it ended by itself, just over its time limit."""
        near = self.time_limit < self.cpu_time <= GRACE * self.time_limit
        return self.verdict is Verdict.TLE and not self.stopped and near


class GroupResult(NamedTuple):
    name: str  # "" is the whole problem
    verdict: Verdict | None  # None: not judged, since a group that it requires failed
    score: float
    points: float | None
    message: str = ""


class Report(NamedTuple):
    """The result of one submission. `cases` holds those that were judged."""

    problem: str
    submission: str
    language: str
    verdict: Verdict
    limits: Limits
    sandbox: str
    message: str = ""
    score: float | None = None
    max_score: float | None = None
    cases: tuple[CaseResult, ...] = ()
    groups: tuple[GroupResult, ...] = ()
    total_cases: int = 0
    student: str = ""  # set by grading
    worker: str = ""  # the cluster worker that judged it
    warnings: str = ""  # the compiler's and the judge's
    debug: bool = False  # of the debug build, so its times and memory are not the solution's
    sender: Sender | None = None  # set by grading

    def named(self, submission: str) -> "Report":
        return self._replace(submission=submission)

    def summarised(self) -> "Report":
        """The report with the message that its cases give."""

        def cause(start: str, case: CaseResult) -> str:
            return f"{start}: {case.message}" if case.message else start

        causes = [cause(f"case {self.failure.name}", self.failure)] if self.failure else []
        if broken := self.later_error:
            start = f"judging failed on case {broken.name}, so the score may be too low"
            causes.append(cause(start, broken))
        return self._replace(message="\n".join(causes))

    def for_outsider(self) -> "Report":
        """What someone who does not own the problem may see, such as a student or a team."""
        report = self._replace(cases=tuple(case.for_outsider() for case in self.cases), worker="")
        return report if self.verdict is Verdict.CE else report.summarised()

    @property
    def later_error(self) -> CaseResult | None:
        """A JE after the case that decided the verdict."""
        errors = (case for case in self.cases if case.verdict is Verdict.JE)
        return None if self.verdict is Verdict.JE else next(errors, None)

    @property
    def has_error(self) -> bool:
        """Whether judging failed somewhere, so that the score may be too low."""
        return self.verdict is Verdict.JE or bool(self.later_error)

    @property
    def failure(self) -> CaseResult | None:
        """The case that decided the verdict."""
        if self.verdict is Verdict.AC:
            return None
        return next((case for case in self.cases if case.verdict is self.verdict), None)

    @property
    def failed_sample(self) -> CaseResult | None:
        """The first sample that the solution fails, which is the case to explain to an outsider."""
        failed = (case for case in self.cases if case.verdict not in (Verdict.AC, Verdict.JE))
        return next((case for case in failed if case.sample), None)

    @property
    def hints(self) -> dict[str, list[str]]:
        """Each hint that the failed cases have, once, with the names of those cases."""
        found: dict[str, list[str]] = {}
        for case in self.cases:
            if case.hint:
                found.setdefault(case.hint, []).append(case.name)
        return found

    @property
    def cpu_time(self) -> float:
        """The CPU time of the slowest case."""
        return max((case.cpu_time for case in self.cases), default=0.0)

    @property
    def memory(self) -> int:
        return max((case.memory for case in self.cases), default=0)

    @property
    def close_call(self) -> CaseResult | None:
        """The slowest case of an AC, if it came within 20% of its time limit."""
        close = [case for case in self.cases if case.cpu_time >= 0.8 * case.time_limit]
        if self.verdict is not Verdict.AC or self.debug or not close:
            return None
        return max(close, key=lambda case: case.cpu_time / case.time_limit)
