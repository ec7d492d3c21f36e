"""Changes or removes a case that a problem has."""

import os
from pathlib import Path
from typing import NamedTuple

from judge.errors import UsageError
from judge.files import atomic
from judge.formats import load
from judge.formats.casefolder import CASE_FILE
from judge.judging.prepared import PreparedProblem
from judge.model import Case, Problem
from judge.names import hint
from judge.sandbox.blob import Blob
from judge.workflows.author.case_writer import CaseWriter
from judge.workflows.author.generation_record import GenerationRecord
from judge.workflows.author.setter import Setter


class Removed(NamedTuple):
    name: str
    removed: list[Path]
    comes_back: bool  # `case generate` would make it again


def find(problem: Problem, name: str) -> Case:
    """By its whole name, or by that of one of its files."""
    cases = {case.name: case for case in problem.cases}
    file = CASE_FILE.fullmatch(name)
    if found := cases.get(name) or (file and cases.get(file[1])):
        return found
    grouped = [other for other in cases if other.endswith(f"/{name}")]
    mend = hint(name, grouped or cases)
    if len(mend) > 200:
        mend = "`judge case list` names them"
    raise UsageError(f"{problem.id} has no case {name}; {mend}")


def editable(problem: Problem, case: Case) -> list[Path]:
    """The input and then the answer, which need not exist yet."""
    files = sorted(_files(problem, case), key=lambda file: file != case.input)
    for file in files:
        _check_own(problem, file)
    if not (case.answer or problem.interactor):
        files.append(CaseWriter(problem).folder / f"{case.name}.ans")
    return files


def replace(prepared: PreparedProblem, case: Case, given: Blob, answer: Blob | None) -> None:
    """With no answer it takes the reference's."""
    files, setter = editable(prepared.problem, case), Setter(prepared)
    setter.validate(given, case)
    contents = given.content(), (answer or setter.answer(given, case)).content()
    with CaseWriter(prepared.problem).locked():
        for file, content in zip(files, contents, strict=False):
            atomic.write(file, content)


def remove(problem: Problem, case: Case) -> Removed:
    """Of a file that is a link, only the link goes."""
    files = _files(problem, case)
    writer = CaseWriter(problem)
    record = GenerationRecord(writer)
    with record.writing(), writer.locked():
        for file in sorted(files, key=lambda file: file != case.input):  # the input makes it a case
            file.unlink(missing_ok=True)
        record.forget(case.name)
    return Removed(case.name, files, is_generated(problem, case))


def is_generated(problem: Problem, case: Case) -> bool:
    listed = any(recipe.name == case.name for recipe in problem.authoring.recipes)
    return listed or case.name in GenerationRecord(CaseWriter(problem)).edges


def _files(problem: Problem, case: Case) -> list[Path]:
    _check_own(problem, case.input.parent)
    return CaseWriter(problem).files(case.name)


def _check_own(problem: Problem, path: Path) -> None:
    """What a link leads to may be another problem's, or a package's."""
    if not (folder := problem.authoring.case_folder):
        raise UsageError("is a package, whose cases the judge never changes", problem.path)
    real = Path(os.path.realpath(path))
    if not real.is_relative_to(os.path.realpath(folder)):
        raise UsageError("leads out of the problem's case folder, so it is left alone", path)
    ours = problem.path.resolve().parents
    if any(load.is_package(above) for above in real.parents if above not in ours):
        raise UsageError("leads into a package, whose cases the judge never changes", path)
