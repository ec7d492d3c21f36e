"""The one owner of a problem's cases: it names, lists, places, adds, edits and removes them."""

import contextlib
import functools
import itertools
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from judge.cases.duplicates import InputIndex
from judge.cases.folder import CaseFolder
from judge.cases.generated import GeneratedCases
from judge.cases.placement import SPARE_STEM, Placement, folder_named
from judge.cases.version import Version
from judge.errors import UsageError
from judge.files import atomic
from judge.formats import load
from judge.formats.casefolder import CASE_FILE, Listing, Pair
from judge.judging import casefiles
from judge.model import Case, Problem, case_names
from judge.names import hint
from judge.sandbox.blob import Blob

_OUTSIDE = "found"  # the workspace's folder for inputs that have no answer


class Added(NamedTuple):
    name: str
    input: Path
    answer: Path


class Removed(NamedTuple):
    name: str
    removed: list[Path]
    comes_back: bool  # `case generate` would make it again


class CaseSet:
    """Make one for each command or request, from a problem that was just loaded.

    It runs no program: the caller validates an input and gets its answer first. Each change is
    made under a lock on the case folder, and is made whole or not at all. The cases of a package
    can be found and placed, but every change to them raises UsageError.
    """

    def __init__(self, problem: Problem, listing: Listing | None = None) -> None:
        """Adding cases needs only the two parts of an `Outline`."""
        self._problem, self._listing = problem, listing
        self._placement = Placement(problem)
        self._rules: dict[str, Case] = {}  # a new case of each group

    # Names and files

    def find(self, name: str) -> Case:
        """A case by its whole name, or by that of one of its files."""
        cases = {case.name: case for case in self._problem.cases}
        file = CASE_FILE.fullmatch(name)
        if found := cases.get(name) or (file and cases.get(file[1])):
            return found
        grouped = [other for other in cases if other.endswith(f"/{name}")]
        advice = hint(name, grouped or cases)
        if len(advice) > 200:
            advice = "`judge case list` names them"
        raise UsageError(f"{self._problem.id} has no case {name}; {advice}")

    def planned(self, name: str) -> Case:
        """A case that is still to be written, under the rules of the group that it will be in."""
        group, given = case_names.group_of(name), Path(f"{name}.in")
        if group not in self._rules:  # finding a group may take a pass over all the cases
            self._rules[group] = self._problem.new_case(name, given)
        return self._rules[group]._replace(name=name, input=given)

    def new_name(self, name: str | None, group: str = "") -> str:
        """The whole name for a user's new case. With no `name`, that is the next free number.

        Another judge may take that number at any moment. It is no error, since `add` chooses again.
        """
        prefix = case_names.join(folder_named(group), "")
        if name:
            self._folder.check_free(whole := prefix + name.removesuffix(".in"))
        else:
            self._folder.check_valid(whole := next(self._folder.free_names(prefix)))
        return whole

    def new_answer_file(self, name: str) -> Path:
        """Where the answer of a new case will be written."""
        return self._folder.new_pair(name)[1]

    def files(self, name: str) -> list[Path]:
        """The files that are there now under a case's name, with the input first."""
        return self._folder.files(name)

    def editable_files(self, case: Case) -> list[Path]:
        """The input and then the answer, which need not exist yet."""
        self._check_own(case.input.parent)
        files = self.files(case.name)
        for file in files:
            self._check_own(file)
        if not (case.answer or self._problem.interactor):
            files.append(self._folder.new_pair(case.name)[1])
        return files

    def inputs(self, folder: str = "", without: Iterable[str] = ()) -> InputIndex:
        """An index of the inputs that are below a folder now, except those of some cases."""
        left_out = set(without)
        below = (pair for pair in self._folder.pairs() if case_names.is_below(pair.name, folder))
        return InputIndex(pair for pair in below if pair.name not in left_out)

    # Places

    def is_sample(self, name: str) -> bool:
        return self._placement.is_sample(name)

    def is_sample_folder(self, folder: str) -> bool:
        return case_names.is_sample_folder(folder, self._problem.authoring.samples)

    def folder_for_find(self, group: str = "") -> str:
        """The folder under whose rules to search for inputs. Objects to an unknown `group`."""
        return self._placement.folder_for_find(group, None)

    def point_out_costless(self, names: Iterable[str]) -> None:
        """Prints a note if a solution can fail these new cases and lose no points."""
        self._placement.point_out_costless(names)

    # Changes

    def check_can_add(self) -> None:
        """Raises UsageError for a problem that takes no new cases."""
        if not self._problem.authoring.case_folder:
            text = "has no folder for new cases; name a problem of a workspace (see `judge new`)"
            raise UsageError(text, self._problem.path)

    def add(self, name: str | None, group: str, given: Blob, answer: Blob) -> Added:
        """Adds a user's case. Its name follows `new_name`."""
        with self._folder.locked():
            name = self.new_name(name, group)
            self._folder.create(name, given, answer)
        self.point_out_costless([name])
        return Added(name, *self._folder.new_pair(name))

    def replace(self, case: Case, given: Blob, answer: Blob, old: Version | None = None) -> None:
        """Raises UsageError if the files are no longer the version `old`.

        A case of an interactive problem that has no answer file gets no empty one.
        """
        self.editable_files(case)
        needs_answer = case.answer or answer.size or not self._problem.interactor
        with self._folder.locked():
            if old and old != Version.on_disk(case):
                raise UsageError("the case changed on disk just now, so nothing was saved")
            self._folder.write(case.name, given, answer if needs_answer else None)

    def lacks_answer(self, name: str) -> bool:
        return self._folder.lacks_answer(name)

    def add_answer(self, case: Case, answer: Blob) -> bool:
        """Returns whether it was written: an answer that has appeared meanwhile is kept."""
        self._check_own(case.input.parent)
        with self._folder.locked():
            return self._folder.add_answer(case.name, answer)

    def check_can_remove(self, case: Case) -> None:
        """Raises UsageError for a case that is not the problem's own."""
        self._check_own(case.input.parent)

    def remove(self, case: Case) -> Removed:
        """Of a file that is a link, only the link goes."""
        self.check_can_remove(case)
        with self.generated.writing(), self._folder.locked():
            files = self._folder.remove(case.name)
            self.generated.forget(case.name)
        return Removed(case.name, files, self.is_generated(case))

    @contextlib.contextmanager
    def batch(self) -> Iterator["Batch"]:
        """For adding many cases. It holds the lock throughout, so two imports double nothing."""
        with self._folder.locked():
            yield Batch(self._folder, self._placement, self.inputs(), not self._problem.interactor)

    # Inputs that the judge finds

    def check_can_save_finds(self, group: str = "") -> None:
        """Call it before a search, so that no find is lost for want of a place."""
        self.check_can_add()
        placement = self._placement
        if not (group or placement.groups_for_finds() or placement.can_keep_secret("")):
            raise self._would_be_sample()

    def save_find(
        self, stem: str, given: Blob, answer: Blob, group: str = "", found_in: str = ""
    ) -> Path:
        """Saves a case `stem-N` where failing it costs points, and returns its input's path.

        It is a sample only if the user chose the `group`. If a case with the same input serves as
        well, nothing is written, and the path is that case's. `found_in` is the group whose limits
        the input was judged under, where it goes unless that would make it a sample.
        """
        is_kept = found_in and not group and self._placement.can_keep_secret(found_in)
        folder = found_in if is_kept else self._placement.folder_for_find(group, given)
        with self._folder.locked():
            if twin := self._twin_of_find(given, folder, is_chosen=bool(group)):
                name, path = twin.name, twin.input
            else:
                name = self._name_for_find(folder, stem, is_chosen=bool(group))
                path = self._folder.create(name, given, answer).input
        self.point_out_costless([name])
        return path

    def keep_outside(self, stem: str, given: Blob) -> Path:
        """Saves an input that has no answer, and so can be no case, as `found/ID/stem-N.in`."""
        problem, content = self._problem, given.content()
        folder = (problem.workspace or problem.path.parent) / _OUTSIDE / problem.id
        folder.mkdir(parents=True, exist_ok=True)
        paths = (folder / f"{stem}-{number}.in" for number in itertools.count(1))
        path = next(one for one in paths if not one.exists() or one.read_bytes() == content)
        if not path.exists():
            atomic.create(path, content)
        return path

    def _name_for_find(self, folder: str, stem: str, is_chosen: bool) -> str:
        def names(stem: str) -> Iterator[str]:
            return self._folder.free_names(case_names.join(folder, f"{stem}-"))

        first_secret = self._placement.first_secret
        if secret := first_secret(names(stem)) or first_secret(names(SPARE_STEM)):
            return secret
        if not is_chosen:
            raise self._would_be_sample()
        return next(names(stem))

    def _twin_of_find(self, given: Blob, folder: str, is_chosen: bool) -> Pair | None:
        """A case that the failing solution fails too, at no less cost than the new case."""
        limits = self.planned(case_names.join(folder, "new")).limits
        for pair in self.inputs(folder if is_chosen else "").same_as(given):
            theirs = self.planned(pair.name).limits
            is_looser = any(their > our for their, our in zip(theirs, limits, strict=True))
            serves = is_chosen or not (is_looser or self._placement.costs_nothing(pair.name))
            # The failure may depend on the white space at the end, so that must match too.
            if serves and casefiles.read_answer(pair.input, True).digest() == given.digest():
                return pair
        return None

    def _would_be_sample(self) -> UsageError:
        return UsageError(
            "`samples` would make the saved case a sample, which anyone may see; narrow it, "
            "or choose the folder yourself with --group (`--group .` is the top)",
            self._problem.path,
        )

    # Cases that the judge generates

    @functools.cached_property
    def generated(self) -> GeneratedCases:
        return GeneratedCases(self._folder)

    def is_generated(self, case: Case) -> bool:
        listed = any(recipe.name == case.name for recipe in self._problem.authoring.recipes)
        return listed or case.name in self.generated.edges

    @functools.cached_property
    def _folder(self) -> CaseFolder:
        self.check_can_add()
        assert self._problem.authoring.case_folder
        return CaseFolder(self._problem.authoring.case_folder, self._listing)

    def _check_own(self, path: Path) -> None:
        """A link may lead to the cases of another problem, or of a package."""
        problem = self._problem
        if not (folder := problem.authoring.case_folder):
            raise UsageError("is a package, whose cases the judge never changes", problem.path)
        real = Path(os.path.realpath(path))
        if not real.is_relative_to(os.path.realpath(folder)):
            raise UsageError("leads out of the problem's case folder, so it is left alone", path)
        ours = problem.path.resolve().parents
        if any(load.is_package(above) for above in real.parents if above not in ours):
            raise UsageError("leads into a package, whose cases the judge never changes", path)


class Batch:
    """Adds many cases under one lock. `CaseSet.batch` makes it."""

    def __init__(
        self, folder: CaseFolder, placement: Placement, inputs: InputIndex, needs_answers: bool
    ) -> None:
        self._folder, self._placement, self._inputs = folder, placement, inputs
        self._needs_answers = needs_answers

    def duplicate_of(self, name: str, given: Blob) -> Pair | None:
        """A case with this input. If failing `name` costs points, only its own group counts."""
        group = self._placement.costly_group(name)
        twins = self._inputs.same_as(given)
        return next((twin for twin in twins if case_names.is_below(twin.name, group)), None)

    def lacks_answer(self, case: Pair) -> bool:
        """Whether a case needs an answer, and lies where the judge may write one."""
        is_own = case.input.parent.resolve().is_relative_to(self._folder.path.resolve())
        return self._needs_answers and is_own and self._folder.lacks_answer(case.name)

    def add_answer(self, case: Pair, answer: Blob) -> None:
        self._folder.add_answer(case.name, answer)

    def add(self, name: str, given: Blob, answer: Blob) -> str:
        """Returns the case's name, which has a number added if `name` was taken."""
        if self._folder.files(name):
            name = next(self._folder.free_names(f"{name}-"))
        self._inputs.add(self._folder.create(name, given, answer), given)
        return name
