"""Problems and results, as frozen values. Times are seconds and sizes are bytes.

They are named tuples because dataclasses would add a tenth to the wait for a small run.
"""

from collections.abc import Callable, Iterator, Mapping
from enum import StrEnum
from pathlib import Path
from typing import Literal, NamedTuple

MIB = 1 << 20
GRACE = 1.1  # a run goes on this far past its time limit, to tell a near miss from a wide one


class Verdict(StrEnum):
    AC = "AC"
    WA = "WA"
    TLE = "TLE"
    MLE = "MLE"
    OLE = "OLE"
    RE = "RE"
    CE = "CE"
    JE = "JE"


class Limits(NamedTuple):
    """What one run may use."""

    time: float = 2.0
    memory: int = 256 * MIB
    output: int = 64 * MIB


TOOL_LIMITS = Limits(10, 2048 * MIB, 256 * MIB)  # of checkers, validators and generators


class Program(NamedTuple):
    """A source file, or a folder of them."""

    path: Path
    language: str | None = None  # None: tell it from the extension
    entry: str | None = None  # the main file or class of a folder
    headers: tuple[Path, ...] = ()  # files that the build finds beside the source
    include: Path | None = None  # a folder of files to lay over the source, by language
    constants: tuple[tuple[str, str], ...] = ()  # text to replace in the source


class Comparison(NamedTuple):
    """How a built-in checker compares an output with the answer."""

    mode: Literal["tokens", "lines", "spaces", "exact"] = "tokens"
    absolute: float | None = None
    relative: float | None = None
    ignore_case: bool = False
    exact_integers: bool = True  # two integers get no tolerance


class Tool(NamedTuple):
    """A checker, an interactor or a validator, and the protocol that it speaks."""

    program: Program
    protocol: Literal["testlib", "kattis", "native"]


class Case(NamedTuple):
    name: str
    input: Path
    answer: Path | None
    limits: Limits
    comparison: Comparison = Comparison()
    points: float | None = None  # for an AC; None where the case has no worth of its own
    reject_points: float = 0.0
    capped: bool = True  # a checker cannot give more than `points`
    args: tuple[str, ...] = ()  # for the submission
    files: Path | None = None  # a folder to copy into the submission's own
    checker_args: tuple[str, ...] = ()
    validator_args: tuple[tuple[str, tuple[str, ...]], ...] = ()  # by validator; "" is for all


class Scoring(NamedTuple):
    """How a group's result follows from those of its members."""

    score: Literal["all", "sum", "min", "max", "avg"] = "sum"  # all: `points` or nothing
    verdict: Literal["first", "worst", "accept"] = "first"
    any_accepted: bool = False  # one accepted member is enough
    stop: bool = True  # judging of the group ends at its first failure
    ignore: tuple[str, ...] = ()  # members that are judged but do not count
    grader: Program | None = None  # a Kattis grader that replaces the rules above
    grader_args: tuple[str, ...] = ()


class Group(NamedTuple):
    name: str
    members: "tuple[Case | Group, ...]"
    points: float | None = None  # the most that it can earn
    requires: tuple[str, ...] = ()  # earlier groups that must be accepted
    scoring: Scoring = Scoring()
    limits: Limits | None = None  # of a case added to it; None for the problem's

    def map(self, change: Callable[[Case], Case]) -> "Group":
        members = (m.map(change) if isinstance(m, Group) else change(m) for m in self.members)
        return self._replace(members=tuple(members))

    def cases(self) -> Iterator[Case]:
        for member in self.members:
            if isinstance(member, Group):
                yield from member.cases()
            else:
                yield member

    def groups(self) -> Iterator["Group"]:
        """Every group below this one, in order."""
        for member in self.members:
            if isinstance(member, Group):
                yield member
                yield from member.groups()


class Rule(NamedTuple):
    """What a jury expects of a solution on some cases."""

    scope: tuple[str, ...] = ()  # patterns for cases or groups; none means all cases
    permitted: frozenset[Verdict] = frozenset(Verdict)  # of every case
    required: frozenset[Verdict] = frozenset()  # of at least one case
    score: tuple[float, float] | None = None
    message: str = ""  # part of what the checker says on some case
    bounds_time: bool = True  # counts when the time limit is derived

    @property
    def needs_every_case(self) -> bool:
        """Whether a case after the first failure could still decide it."""
        strict = self.permitted == {Verdict.AC} and not self.scope
        lenient = self.permitted >= set(Verdict) - {Verdict.CE, Verdict.JE}
        return not strict and bool(self.required or self.message or not lenient)


class Expectation(NamedTuple):
    """One solution of a problem, and what `verify` expects of it."""

    name: str
    program: Program
    verdicts: tuple[Verdict, ...] = (Verdict.AC,)
    rules: tuple[Rule, ...] = ()
    graded: bool = False  # `verdicts` speaks of the groups' result, not of the first failing case
    needs: tuple[str, ...] = ()  # Python modules
    skip: str = ""  # why it cannot be judged
    fault: str = ""  # what is wrong with its entry in the spec
    otherwise: "tuple[Expectation, ...]" = ()  # other ways to satisfy the jury, tried in turn


class Recipe(NamedTuple):
    """How to make a case's input."""

    name: str
    generator: Program
    args: tuple[str, ...]
    file: str | None = None  # the file that the generator writes; None for standard output


class Timing(NamedTuple):
    """How a package without a time limit derives one from its solutions."""

    multiplier: float
    resolution: float


class Problem(NamedTuple):
    """A problem, whatever format it came in."""

    id: str
    path: Path  # its spec, package or folder of cases
    root: Group  # every case, in the order of judging
    title: str = ""
    statement: Path | None = None
    limits: Limits = Limits()
    time_factors: Mapping[str, float] = {}
    comparison: Comparison = Comparison()
    checkers: tuple[Tool, ...] = ()  # all must accept; with none, each case's comparison decides
    checker_args: tuple[str, ...] = ()  # for a case that is not the problem's own
    interactor: Tool | None = None
    tool_limits: Limits = TOOL_LIMITS
    scored: bool = False
    reference: Program | None = None
    validators: tuple[Tool, ...] = ()
    generator: Program | None = None
    recipes: tuple[Recipe, ...] = ()
    expectations: tuple[Expectation, ...] = ()
    workspace: Path | None = None
    case_folder: Path | None = None  # where new cases go; None for a package
    windows_text: bool = True  # a byte-order mark and CRLF in a case are dropped
    incomplete: bool = False  # some of its case files are still to be made
    timing: Timing | None = None  # set while the time limit is still to be derived
    include: Path | None = None  # as in Program, for every submission
    file_io: tuple[str, str] = ("", "")  # files that stand for standard input and output
    notes: tuple[str, ...] = ()  # what a user should know of how it was read

    @property
    def cases(self) -> list[Case]:
        return list(self.root.cases())

    @property
    def referees(self) -> tuple[Tool, ...]:
        """The programs that have a say in a verdict."""
        return (*self.checkers, self.interactor) if self.interactor else self.checkers

    def new_case(self, name: str, input: Path, answer: Path | None = None) -> Case:
        """A case under the problem's rules, and under the limits of the group that it names."""
        groups = (group for group in self.root.groups() if name.startswith(f"{group.name}/"))
        limits = next((group.limits for group in groups if group.limits), self.limits)
        return Case(name, input, answer, limits, self.comparison, checker_args=self.checker_args)

    def only(self, cases: list[Case]) -> "Problem":
        """The problem with just these cases, and no groups."""
        return self._replace(root=Group("", tuple(cases)), scored=False)

    def with_limits(self, time: float | None = None, memory: int | None = None) -> "Problem":
        """The problem with these limits on every case, whatever its group or the language."""
        if not (time or memory):
            return self

        def changed(limits: Limits) -> Limits:
            return Limits(time or limits.time, memory or limits.memory, limits.output)

        return self._replace(
            root=self.root.map(lambda case: case._replace(limits=changed(case.limits))),
            limits=changed(self.limits),
            time_factors={} if time else self.time_factors,
            timing=None if time else self.timing,
        )


class Difference(NamedTuple):
    """The first place where an output and the answer part, with the lines round it."""

    line: int
    answer_line: int
    got: str | None  # None: the output has ended
    expected: str | None
    output: Mapping[int, str]
    answer: Mapping[int, str]


class CaseResult(NamedTuple):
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

    def named(self, submission: str) -> "Report":
        return self._replace(submission=submission)

    @property
    def failure(self) -> CaseResult | None:
        """The case that decided the verdict."""
        if self.verdict is Verdict.AC:
            return None
        return next((case for case in self.cases if case.verdict is self.verdict), None)

    @property
    def cpu_time(self) -> float:
        """Of the slowest case."""
        return max((case.cpu_time for case in self.cases), default=0.0)

    @property
    def memory(self) -> int:
        return max((case.memory for case in self.cases), default=0)

    @property
    def close_call(self) -> CaseResult | None:
        """The slowest case of an AC, if it came within 20% of its time limit."""
        close = [case for case in self.cases if case.cpu_time >= 0.8 * case.time_limit]
        if self.verdict is not Verdict.AC or not close:
            return None
        return max(close, key=lambda case: case.cpu_time / case.time_limit)
