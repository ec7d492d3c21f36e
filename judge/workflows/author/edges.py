"""Makes cases from the description: the smallest input, and the largest of each shape."""

from collections.abc import Iterator
from typing import NamedTuple

from judge.errors import UsageError, warn
from judge.formats import casefolder
from judge.inputs import shapes
from judge.inputs.description import Description
from judge.inputs.tester import Shape
from judge.judging import casefiles
from judge.judging.events import Progress, Stage, Step, silent
from judge.judging.prepared import PreparedProblem
from judge.model import MIB, Problem
from judge.names import count_text, size_text
from judge.sandbox.blob import Blob
from judge.workflows.author import descriptions
from judge.workflows.author.case_writer import CaseWriter
from judge.workflows.author.generate import BY_HAND, Outcome, store
from judge.workflows.author.generation_record import EDGE, GenerationRecord
from judge.workflows.author.importing import identity
from judge.workflows.author.origins import Origins
from judge.workflows.author.placement import Placement
from judge.workflows.author.setter import Refused, Setter

_LARGE = 10 * MIB
_STANDING = ("made", "unchanged", "kept")  # the outcomes that leave a case


class _Draft(NamedTuple):
    """An input that has yet to pass the validators and get its answer."""

    name: str
    given: Blob
    text: str


class Edges:
    def __init__(self, prepared: PreparedProblem) -> None:
        problem = prepared.problem
        self._prepared, self._problem = prepared, problem
        self._writer, self._setter = CaseWriter(problem), Setter(prepared)
        if not self._setter.description():
            text = "describes no input to find the edges of; add `input` with `format` and `where`"
            raise UsageError(text, problem.path)
        if not (problem.authoring.reference or problem.interactor):
            text = "names no solution to write the answers; add `reference: FILE`"
            raise UsageError(text, problem.path)
        self._record, self._placement = GenerationRecord(self._writer), Placement(problem)
        self._origins = Origins(prepared)

    def run(self, progress: Progress = silent) -> list[Outcome]:
        """Each outcome is made, unchanged, kept, duplicate, skipped or removed."""
        groups = _groups(self._problem)
        with self._record.writing(), descriptions.located(self._problem):
            done = {one.name: one for group in groups for one in self._fill(group, progress)}
            for name in sorted(self._record.edges):
                outcome = done.get(name, Outcome(name, "", "the spec no longer calls for it"))
                if outcome.status not in _STANDING and self._remove(name):
                    done[name] = outcome._replace(status="removed")
        made = [name for name, outcome in done.items() if outcome.status == "made"]
        if made:
            self._point_out_unbounded(groups)
        self._point_out_large(made)
        self._placement.point_out_costless(made)
        return list(done.values())

    def _fill(self, group: str, progress: Progress) -> list[Outcome]:
        described = self._setter.description(group)
        assert described
        prefix = f"{group}/" if group else ""
        wanted: dict[str, Shape | None] = {f"{prefix}edge-smallest": None}
        wanted |= {f"{prefix}edge-{shape.name}": shape for shape in shapes.applicable(described)}
        for recipe in self._problem.authoring.recipes:
            wanted.pop(recipe.name, None)
        progress(Stage(f"making the edge cases of {group or self._problem.id}", len(wanted)))

        def finish(draft: _Draft | Outcome) -> Outcome:
            outcome = self._finish(draft) if isinstance(draft, _Draft) else draft
            progress(Step(draft.name))
            return outcome

        return list(self._prepared.executor.map(finish, self._drafts(described, prefix, wanted)))

    def _drafts(
        self, described: Description, prefix: str, wanted: dict[str, Shape | None]
    ) -> Iterator[_Draft | Outcome]:
        """In order, so that of two shapes with one input the same one always stands."""
        seen = {
            identity(casefiles.read_answer(path, True)): name
            for name, path, _ in casefolder.scan(self._writer.folder)[0]
            if name.startswith(prefix) and not self._is_ours(name)
        }
        for name, shape in wanted.items():
            is_there = name in self._record.entries and self._writer.files(name)
            if is_there and not self._is_ours(name):
                yield Outcome(name, "kept", BY_HAND)
                continue
            is_current = self._record.is_current(name, self._origin(name))
            if is_current:
                given, text = casefiles.read_answer(self._writer.folder / f"{name}.in", True), ""
            elif not shape:
                given, text = Blob.of(shapes.smallest(described)), "the smallest input"
            elif made := shapes.largest(described, shape):
                given, text = Blob.of(made.data), made.text + ", cut short" * made.capped
            else:
                continue
            if (twin := seen.setdefault(identity(given), name)) != name:
                yield Outcome(name, "duplicate", f"of {twin}")
            else:
                yield Outcome(name, "unchanged") if is_current else _Draft(name, given, text)

    def _finish(self, draft: _Draft) -> Outcome:
        name, given, text = draft
        case = self._placement.case(name)
        try:
            self._setter.run_validators(given, case)
            answer = casefiles.clean(self._setter.answer(given, case), name)
        except Refused as error:
            return Outcome(name, "skipped", str(error))
        with self._writer.locked():
            outcome = store(self._record, name, self._origin(name), given, answer)
        return outcome._replace(message=text) if outcome.status == "made" else outcome

    def _origin(self, name: str) -> dict[str, str]:
        return {"from": self._origins.of_edge(name), **EDGE}

    def _is_ours(self, name: str) -> bool:
        """Whether it was made as an edge case, and nobody has changed it since."""
        return (
            name in self._record.edges
            and self._record.on_disk(name).items() <= self._record.entries[name].items()
        )

    def _remove(self, name: str) -> bool:
        """An outdated case might break the new rules, or hold the old reference's answer."""
        with self._writer.locked():
            if not self._is_ours(name):
                return False
            files = self._writer.files(name)
            for file in sorted(files, key=lambda file: file.suffix != ".in"):
                file.unlink()
            self._record.forget(name)
        return bool(files)

    def _point_out_unbounded(self, groups: list[str]) -> None:
        """Subtasks widen, so an early one with no rules of its own is likely to lack them."""
        text = self._problem.authoring.input
        for group in groups[:-1]:
            if text and group not in text.groups:
                warn(f"note: group {group} has no `where`, so it gets the problem's largest inputs")

    def _point_out_large(self, names: list[str]) -> None:
        sizes = {name: sum(f.stat().st_size for f in self._writer.files(name)) for name in names}
        total = sum(sizes.values())
        if sizes and (max(sizes.values()) > _LARGE or total > 5 * _LARGE):
            largest = max(sizes, key=sizes.__getitem__)
            warn(
                f"note: {size_text(total)} were written for {count_text(len(sizes), 'case')}; "
                f"the largest is {largest}, with {size_text(sizes[largest])}"
            )


def _groups(problem: Problem) -> list[str]:
    """Those that the spec lists, but for one of samples; with none, the top of the case folder."""
    described = problem.authoring.input
    listed = described.listed if described else ()
    return [name for name in listed if not name.lower().startswith(("sample", "example"))] or [""]
