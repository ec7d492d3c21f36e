"""Adds one case to a problem: a user's, or one that the judge has found."""

from pathlib import Path
from typing import NamedTuple

from judge.formats import casefolder
from judge.judging import casefiles
from judge.judging.prepared import PreparedProblem
from judge.model import Problem
from judge.sandbox.blob import Blob
from judge.workflows.author.case_writer import CaseWriter
from judge.workflows.author.placement import Placement
from judge.workflows.author.setter import Setter


class Added(NamedTuple):
    name: str
    input: Path
    answer: Path


def add_case(
    prepared: PreparedProblem, name: str | None, group: str, given: Blob, answer: Blob | None
) -> Added:
    """With no name it takes the next number, and with no answer the reference's."""
    problem = prepared.problem
    writer, setter = CaseWriter(problem), Setter(prepared)
    prefix = f"{group.rstrip('/')}/" if group else ""
    wanted = prefix + name.removesuffix(".in") if name else ""
    name = wanted or writer.free_name(prefix)
    writer.check_free(name)
    case = setter.case(name)
    setter.validate(given, case)
    answer = answer or setter.answer(given, case)
    with writer.locked():
        name = wanted or writer.free_name(prefix)  # another judge may have taken the number
        path = writer.put(name, given, answer)
    Placement(problem).point_out_costless([name])
    return Added(name, path, path.with_suffix(".ans"))


class FindSaver:
    """Keeps the inputs that the judge finds, where failing them costs points.

    Make it before the search: it objects at once to an unknown group, or to a package.
    """

    def __init__(self, problem: Problem, group: str = "") -> None:
        self._writer, self._placement = CaseWriter(problem), Placement(problem)
        self._wanted = group
        self._group = self._placement.group_for_find(group)

    def save(self, stem: str, given: Blob, answer: Blob) -> Path:
        """The input of a new case `stem-N`, or of one that serves as well."""
        self._group = self._placement.group_for_find(self._wanted, given)
        prefix = f"{self._group}/{stem}-" if self._group else f"{stem}-"
        with self._writer.locked():
            name, path = self._twin(given) or (self._writer.free_name(prefix), None)
            path = path or self._writer.put(name, given, answer)
        self._placement.point_out_costless([name])
        return path

    def _twin(self, given: Blob) -> tuple[str, Path] | None:
        digest = given.digest()
        for name, path, _ in casefolder.scan(self._writer.folder)[0]:
            if self._serves(name):
                file = casefiles.read_answer(path, True)
                if file.size == given.size and file.digest() == digest:
                    return name, path
        return None

    def _serves(self, name: str) -> bool:
        """Whether a solution that fails the new case would pay for failing this one."""
        if self._wanted:
            return name.startswith(f"{self._group}/")
        theirs, ours = (self._placement.case(one).limits for one in (name, f"{self._group}/new"))
        looser = any(their > our for their, our in zip(theirs, ours, strict=True))
        return not (looser or self._placement.costs_nothing(name))
