"""What a setter keeps beside the cases. Judging a submission needs none of it."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from judge.model.case_names import SamplePatterns
from judge.model.given_file import GivenFile
from judge.model.program import Program, Tool
from judge.model.verdict import Verdict


class Rule(NamedTuple):
    """What a jury expects of a solution on some cases."""

    scope: tuple[str, ...] = ()  # patterns for cases or groups; none means all cases
    permitted: frozenset[Verdict] = frozenset(Verdict)  # every case must have one of these
    required: frozenset[Verdict] = frozenset()  # at least one case must have one of these
    score: tuple[float, float] | None = None
    message: str = ""  # part of what the checker says on some case
    bounds_time: bool = True  # whether it counts when the time limit is derived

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
    otherwise: tuple["Expectation", ...] = ()  # other ways to satisfy the jury, tried in turn
    unpaid: tuple[str, ...] = ()  # patterns for cases that it may fail, and still earn every point
    groups: tuple[tuple[str, tuple[Verdict, ...]], ...] = ()  # the verdicts that each may have
    is_brute_force: bool = False  # it is called `brute.*`, and the spec names no reference


class Recipe(NamedTuple):
    """How to make a case's input."""

    name: str
    generator: Program
    args: tuple[str, ...]
    file: str | None = None  # the file that the generator writes; None for standard output


Entry = tuple[str, str, int]  # a key of `where`, its text, and its line in the spec


class InputText(NamedTuple):
    """The spec's `input` as text. Only the commands that use the description parse it."""

    format: str
    line: int  # of the spec, on which the format starts
    where: tuple[Entry, ...]
    groups: Mapping[str, tuple[Entry, ...]]  # each group's own `where`
    listed: tuple[str, ...] = ()  # every group that the spec lists, with a `where` or without
    strict: bool = False  # whether an input's white space must be exact


Constants = tuple[tuple[str, str], ...]  # each token of a package, such as {{name}}, with its text


class Authoring(NamedTuple):
    """The parts of a problem that serve to write and verify it."""

    statement: Path | None = None
    reference: Program | None = None
    validators: tuple[Tool, ...] = ()
    generator: Program | None = None
    recipes: tuple[Recipe, ...] = ()
    expectations: tuple[Expectation, ...] = ()
    case_folder: Path | None = None  # where new cases go; None for a package
    samples: SamplePatterns = None
    faults: tuple[str, ...] = ()  # what the problem lacks, so that `verify` fails
    input: InputText | None = None
    shares_points: bool = False  # the problem's own `points` are shared among all of its cases
    attachments: tuple[GivenFile, ...] = ()  # for students and teams to download
    interactions: tuple[GivenFile, ...] = ()  # dialogues to show as samples, by the case's name
    constants: Constants = ()  # for the statement
