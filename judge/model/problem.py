"""A problem, whatever format it came in."""

from collections.abc import Callable, Iterator, Mapping
from enum import StrEnum
from pathlib import Path
from typing import Any, Literal, NamedTuple

from judge.model import case_names
from judge.model.authoring import Authoring
from judge.model.given_file import GivenFile
from judge.model.program import Driver, Program, Tool
from judge.model.verdict import TOOL_LIMITS, Limits

ComparisonMode = Literal[
    "tokens", "lines", "spaces", "exact", "unordered-lines", "unordered-tokens", "regex"
]
# The modes that take any order, and what each may reorder.
UNORDERED = {"unordered-lines": "line", "unordered-tokens": "token"}


class Comparison(NamedTuple):
    """How a built-in checker compares an output with the answer."""

    mode: ComparisonMode = "tokens"
    absolute: float | None = None
    relative: float | None = None
    ignore_case: bool = False
    exact_integers: bool = True  # two integers get no tolerance


class CheckerPoints(StrEnum):
    """What the points that a checker gives for a case mean."""

    CAPPED = "capped"  # its score, up to the case's own points
    PERCENT = "percent"  # a percentage of the case's points
    FREE = "free"  # its score, with no upper limit
    CHECKED = "checked"  # its score; JE if over the case's points, or if neither gives any
    FORBIDDEN = "forbidden"  # JE: the group is all or nothing
    IGNORED = "ignored"


class Case(NamedTuple):
    """One test case, with all the rules by which a run on it is judged."""

    name: str
    input: Path
    answer: Path | None
    limits: Limits
    comparison: Comparison = Comparison()
    points: float | None = None  # for an AC; None where the case has no points of its own
    reject_points: float = 0.0
    checker_points: CheckerPoints = CheckerPoints.CAPPED
    args: tuple[str, ...] = ()  # for the submission
    files: Path | None = None  # a folder to copy into the submission's own
    checker_args: tuple[str, ...] = ()
    validator_args: tuple[tuple[str, tuple[str, ...]], ...] = ()  # by validator; "" is for all
    sample: bool = False  # anyone may see it; all others are secret
    group: str = ""  # the name that a testlib checker gets with --group
    position: int = 0  # see `Group.as_listed`

    def with_time_limit(self, seconds: float) -> "Case":
        return self._replace(limits=self.limits._replace(time=seconds))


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
    """A node of the tree of cases: a subtask, or the whole problem if its name is empty."""

    name: str
    members: tuple["Case | Group", ...]
    points: float | None = None  # its maximum score
    requires: tuple[str, ...] = ()  # earlier groups that must be accepted
    scoring: Scoring = Scoring()
    limits: Limits | None = None  # of a case added to it; None for the problem's
    score_range: tuple[float, float] | None = None  # a score outside it is the package's fault
    validator_args: tuple[str, ...] = ()  # for a case added to it
    position: int = 0  # see `as_listed`

    def own(self, case: Case) -> Case:
        """Returns the case with this group's name, limits and validator arguments."""
        args = (("", self.validator_args),) if self.validator_args else ()
        return case._replace(
            limits=self.limits or case.limits, validator_args=args, group=self.name
        )

    def map(self, change: Callable[[Case], Case]) -> "Group":
        """Returns the group with `change` applied to every case below it."""
        members = (m.map(change) if isinstance(m, Group) else change(m) for m in self.members)
        return self._replace(members=tuple(members))

    def as_listed(self) -> "Group":
        """The group in the order of the spec and of the names, before samples were put first."""
        members = (m.as_listed() if isinstance(m, Group) else m for m in self.members)
        return self._replace(members=tuple(sorted(members, key=lambda member: member.position)))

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


class Timing(NamedTuple):
    """How a package without a time limit derives one from its solutions."""

    multiplier: float
    resolution: float


class Hint(NamedTuple):
    """Advice for anyone who fails one of some cases, even a secret one."""

    pattern: str  # as `case_names.covers` reads it
    text: str


class Problem(NamedTuple):
    """What it takes to judge a submission; the rest is under `authoring`."""

    id: str
    path: Path  # its spec, package or folder of cases
    root: Group  # every case, in the order of judging
    title: str = ""
    limits: Limits = Limits()
    time_factors: Mapping[str, float] = {}
    comparison: Comparison = Comparison()
    checkers: tuple[Tool, ...] = ()  # all must accept; with none, each case's comparison decides
    checker_args: tuple[str, ...] = ()  # for a case that is not the problem's own
    interactor: Tool | None = None
    tool_limits: Limits = TOOL_LIMITS
    scored: bool = False
    workspace: Path | None = None
    windows_text: bool = True  # a byte-order mark and CRLF in a case are dropped
    incomplete: bool = False  # some of its case files are still to be made
    timing: Timing | None = None  # set while the time limit is still to be derived
    include: Path | None = None  # as in Program, for every submission
    file_io: tuple[str, str] = ("", "")  # files that stand for standard input and output
    stdin_too: bool = False  # an input that is in a file is on standard input as well
    notes: tuple[str, ...] = ()  # what a user should know of how it was read
    archive: Path | None = None  # the zip that `path` was unpacked from
    authoring: Authoring = Authoring()
    ignore_prompts: bool = False
    passes: int = 1  # how often the checker may have a case run
    own_id: str = ""  # if a set renamed it, to tell it from a namesake: `a` for `day1-a`
    data: tuple[GivenFile, ...] = ()  # each run of a solution finds them in its folder
    hints: tuple[Hint, ...] = ()
    drivers: tuple[Driver, ...] = ()
    languages: tuple[str, ...] = ()  # those allowed; with none, those of `drivers`, or else all
    set_languages: tuple[str, ...] = ()  # those that its set allows, if the set says
    set_path: Path | None = None  # that set's file, for an error in those

    @property
    def cases(self) -> list[Case]:
        return list(self.root.cases())

    @property
    def sample_files(self) -> dict[str, Path]:
        """The files of the samples that anyone may have, by names such as `sample/1.in`.

        The input and the answer of an interactive sample are the interactor's, and are left out.
        """
        samples = [] if self.interactor else [case for case in self.cases if case.sample]
        files = {f"{case.name}.in": case.input for case in samples}
        files |= {f"{case.name}.ans": case.answer for case in samples if case.answer}
        return files | {f"{name}.interaction": path for name, path in self.authoring.interactions}

    @property
    def referees(self) -> tuple[Tool, ...]:
        """The programs that have a say in a verdict."""
        return (*self.checkers, self.interactor) if self.interactor else self.checkers

    @property
    def limits_languages(self) -> bool:
        """Whether any language may be refused; `languages/allowed.py` says which."""
        return bool(self.drivers or self.languages or self.set_languages)

    def verdict_rules(self) -> object:
        """Collects the settings that can change a verdict or a score, for a manifest's digest.

        Digests are stored with results. So a new setting is added only when it is not at its
        default, and the digests of problems that do not use it stay the same.
        """

        def of_case(case: Case) -> object:
            worth = case.points, case.reject_points, case.checker_points
            return (
                case.name,
                *case.limits,
                *case.comparison,
                *worth,
                case.args,
                case.checker_args,
                case.group,
            )

        groups = [
            (group.name, group.points, group.requires, group.scoring._replace(grader=None))
            for group in (self.root, *self.root.groups())
        ]
        tools = [(tool.protocol, tool.program.constants) for tool in self.referees]
        whole: tuple[object, ...]
        whole = self.checker_args, self.tool_limits, self.file_io, self.windows_text
        if self.ignore_prompts:  # what counts as a prompt depends on which cases are samples
            whole += ("prompts", *(case.name for case in self.cases if case.sample))
        whole += ("pass",) * (self.passes - 1)
        if self.languages or self.set_languages:
            whole += ("languages", sorted(self.languages), sorted(self.set_languages))
        return list(map(of_case, self.cases)), groups, tools, dict(self.time_factors), whole

    @property
    def has_patterns(self) -> bool:
        """Whether the lines of its answers are regular expressions."""
        return self.comparison.mode == "regex" and not self.referees

    def new_case(self, name: str, input: Path, answer: Path | None = None) -> Case:
        """Makes a case under the problem's rules, and those of the group that its name is in."""
        case = Case(name, input, answer, self.limits, self.comparison)
        wanted = case_names.group_of(name)
        groups = (one for one in self.root.members if isinstance(one, Group) and one.limits)
        group = next((group for group in groups if group.name == wanted), None)
        return (group.own(case) if group else case)._replace(checker_args=self.checker_args)

    def files_for(self, case: Case) -> tuple[GivenFile, ...]:
        """What a run on a case finds in its folder. The case's own folder stands for all of it."""
        return (*self.data, GivenFile(".", case.files)) if case.files else self.data

    def hint_for(self, case_name: str) -> str | None:
        """The text of every hint that fits a case, in the spec's order, each on its own lines."""
        texts = (hint.text for hint in self.hints if case_names.covers(hint.pattern, case_name))
        return "\n".join(dict.fromkeys(texts)) or None

    def with_authoring(self, **changes: Any) -> "Problem":
        return self._replace(authoring=self.authoring._replace(**changes))

    def only(self, cases: list[Case]) -> "Problem":
        """The problem with just these cases, and no groups."""
        return self._replace(root=Group("", tuple(cases)), scored=False)

    def with_limits(self, time: float | None = None, memory: int | None = None) -> "Problem":
        """The problem with these limits on every case, whatever its group or the language."""
        if not (time or memory):
            return self

        def changed(limits: Limits) -> Limits:
            return Limits(time or limits.time, memory or limits.memory, limits.output)

        def changed_group(group: Group) -> Group:
            members = (
                changed_group(m) if isinstance(m, Group) else m._replace(limits=changed(m.limits))
                for m in group.members
            )
            limits = group.limits and changed(group.limits)
            return group._replace(members=tuple(members), limits=limits)

        return self._replace(
            root=changed_group(self.root),
            limits=changed(self.limits),
            time_factors={} if time else self.time_factors,
            timing=None if time else self.timing,
        )
