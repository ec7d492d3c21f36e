"""Makes cases from the description: the smallest input, and the largest of each shape."""

import contextlib
import functools
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from judge import shortcuts
from judge.authoring.tools import ProblemTools, Refused
from judge.cases.case_set import CaseSet
from judge.cases.duplicates import InputIndex
from judge.errors import UsageError, warn
from judge.formats.casefolder import Pair
from judge.formats.generation_file import EDGE, EDGE_PREFIX
from judge.inputs import shapes
from judge.inputs.traits import Shape
from judge.judging import casefiles
from judge.judging.events import Progress, Stage, Step, silent
from judge.judging.prepared import PreparedProblem
from judge.model import MIB, case_names
from judge.names import count_text, size_text
from judge.sandbox import rlimits
from judge.sandbox.blob import Blob
from judge.search.described import DescriptionSource
from judge.search.sources import Inputs
from judge.solutions.reference import how_to_get_one
from judge.workers import Workers
from judge.workflows.author.origins import Origins
from judge.workflows.author.outcomes import BY_HAND, Outcome, Status

_LARGE = 10 * MIB
_STANDING = (Status.MADE, Status.UNCHANGED, Status.KEPT)  # the outcomes that leave a case
_SAMPLE = "it would be a sample, which anyone may see"
_MOST_WORKERS = 4  # each may take a gigabyte for the largest input
# Raise this when a shape gives another kind of input, and not just other random values. Cases of an
# earlier version are still good, so only `--edges` looks at it, and makes them again.
_SHAPES = {"shapes": "2"}


class _Draft(NamedTuple):
    """An input that has yet to pass the validators and get its answer."""

    name: str
    given: Blob
    text: str = ""
    is_current: bool = False  # whether it is the stored case, which needs no more work


class Edges:
    """Brings a problem's edge cases up to date with its description and its reference.

    A case is made again only if what it was made from has changed. One that was edited by hand is
    kept, and one that the spec no longer calls for is removed.
    """

    def __init__(self, prepared: PreparedProblem) -> None:
        problem = prepared.problem
        self._prepared, self._problem = prepared, problem
        self._cases, self._tools = CaseSet(problem), ProblemTools(prepared)
        self._generated = self._cases.generated
        if not self._tools.description():
            text = "describes no input to find the edges of; add `input` with `format` and `where`"
            raise UsageError(text, problem.path)
        if not (problem.interactor or self._tools.reference):
            text = f"names no solution to write the answers; {how_to_get_one(problem)}"
            raise UsageError(text, problem.path)
        self._origins = Origins(prepared)

    def run(self, progress: Progress = silent) -> list[Outcome]:
        """Returns each case's outcome: made, unchanged, kept, duplicate, skipped or removed."""
        groups = self._groups()
        with self._generated.writing():
            done = {one.name: one for group in groups for one in self._fill(group, progress)}
            done |= {one.name: one for one in self._remove_outdated(done)}
        made = [name for name, outcome in done.items() if outcome.status == Status.MADE]
        if made:
            self._point_out_unbounded(groups)
        self._point_out_large(made)
        self._cases.point_out_costless(made)
        return list(done.values())

    def _groups(self) -> list[str]:
        """Returns the listed groups that are not samples, or else the top of the case folder."""
        described = self._problem.authoring.input
        groups = []
        for group in described.listed if described else ():
            if self._cases.is_sample_folder(group):
                warn(f"note: group {group} is a folder of samples, so it gets no edge cases")
            else:
                groups.append(group)
        return groups or [""]

    def _fill(self, group: str, progress: Progress) -> list[Outcome]:
        """Makes one group's edge cases. A name that the spec's `generate` has is left to that."""
        described = Inputs(self._prepared, group).described
        assert described
        prefix = case_names.join(group, EDGE_PREFIX)
        wanted: dict[str, Shape | None] = {f"{prefix}smallest": None}
        wanted |= {prefix + shape.name: shape for shape in described.shapes()}
        for recipe in self._problem.authoring.recipes:
            wanted.pop(recipe.name, None)
        progress(Stage(f"making the edge cases of {group or self._problem.id}", len(wanted)))

        def finish(draft: _Draft | Outcome) -> Outcome:
            outcome = self._finish(draft) if isinstance(draft, _Draft) else draft
            progress(Step(draft.name))
            return outcome

        edges = (name for name in self._generated.edges if case_names.is_below(name, group))
        ours = set(filter(self._generated.is_untouched, edges))
        settled = {name: found for name in wanted if (found := self._settled(name, ours))}
        todo = {name: shape for name, shape in wanted.items() if name not in settled}
        with contextlib.closing(self._made(described, todo)) as made:
            drafts = (settled.get(name) or next(made) for name in wanted)
            unique = self._without_twins(drafts, self._cases.inputs(group, without=ours))
            return list(self._prepared.executor.map(finish, unique))

    def _settled(self, name: str, ours: set[str]) -> _Draft | Outcome | None:
        """Returns what stands for a case whose input need not be made. `ours` are unedited."""
        if self._would_publish(name):
            return Outcome(name, Status.SKIPPED, _SAMPLE)
        if name in self._generated.entries and self._cases.files(name) and name not in ours:
            return Outcome(name, Status.KEPT, BY_HAND)
        if self._generated.is_current(name, self._origin(name)):
            stored = casefiles.read_answer(self._cases.files(name)[0], True)
            return _Draft(name, stored, is_current=True)
        return None

    def _made(
        self, described: DescriptionSource, todo: dict[str, Shape | None]
    ) -> Generator[_Draft | Outcome, None, None]:
        """Yields the inputs in their order. Large ones are made side by side, in other processes.

        Each shape has its own seed, so it does not matter where it is made. Closing the generator
        ends the processes. Under a low `ulimit` there are none, since they and their threads could
        use up what the runs need.
        """
        count = min(self._prepared.executor.jobs, len(todo), _MOST_WORKERS)
        may_spread = count > 1 and shortcuts.enabled() and not rlimits.unusual()
        if not (may_spread and shapes.may_be_large(described.description)):
            yield from (_make(described, name, shape) for name, shape in todo.items())
            return
        with (
            ThreadPoolExecutor(count) as threads,
            Workers(seconds=0, memory=0, kept=count) as workers,
        ):
            make = functools.partial(_make, described, workers=workers)
            yield from threads.map(make, todo, todo.values())

    def _without_twins(
        self, drafts: Iterable[_Draft | Outcome], inputs: InputIndex
    ) -> Iterator[_Draft | Outcome]:
        """Lets through the drafts that need an answer, and gives each of the others its outcome.

        If two shapes give the same input, it is always the later one that is the duplicate.
        """
        for draft in drafts:
            if isinstance(draft, Outcome):
                yield draft
                continue
            name, twins = draft.name, [twin.name for twin in inputs.same_as(draft.given)]
            if twins and name not in twins:
                yield Outcome(name, Status.DUPLICATE, f"of {twins[0]}")
            else:
                inputs.add(Pair(name, Path(f"{name}.in"), None), draft.given)
                yield Outcome(name, Status.UNCHANGED) if draft.is_current else draft

    def _finish(self, draft: _Draft) -> Outcome:
        """Validates a draft, gets its answer and stores it. Several of these run at once."""
        name, given, text, _ = draft
        case = self._cases.planned(name)
        try:
            self._tools.run_validators(given, case)
            answer = casefiles.clean(self._tools.answer(given, case), name)
        except Refused as error:
            return Outcome(name, Status.SKIPPED, str(error))
        status = Status(self._generated.store(name, self._origin(name), given, answer))
        return Outcome(name, status, {Status.MADE: text, Status.KEPT: BY_HAND}.get(status, ""))

    def _origin(self, name: str) -> dict[str, str]:
        return {"from": self._origins.of_edge(name), **EDGE, **_SHAPES}

    def _would_publish(self, name: str) -> bool:
        """Whether the case would be a sample that the owner has not chosen.

        The owner chooses an edge case by giving its whole name under `samples`.
        """
        is_chosen = name in (self._problem.authoring.samples or ()) and self._cases.files(name)
        return self._cases.is_sample(name) and not is_chosen

    def _remove_outdated(self, done: dict[str, Outcome]) -> Iterator[Outcome]:
        """Removes the edge cases that this run did not confirm.

        Such a case might break the new rules, or hold the old reference's answer.
        """
        for name in sorted(self._generated.edges):
            outcome = done.get(
                name, Outcome(name, Status.UNLISTED, "the spec no longer calls for it")
            )
            if outcome.status in _STANDING:
                continue
            is_published = self._would_publish(name)
            if self._generated.discard(name):
                why = "it was a sample, which anyone may see" if is_published else outcome.message
                yield Outcome(name, Status.REMOVED, why)
            elif is_published and self._cases.files(name):
                self._generated.forget(name)
                yield Outcome(name, Status.KEPT, "it is a sample, but it was edited by hand")

    def _point_out_unbounded(self, groups: list[str]) -> None:
        """Warns of a group before the last that has no `where`, which is probably an oversight."""
        text = self._problem.authoring.input
        for group in groups[:-1]:
            if text and group not in text.groups:
                warn(f"note: group {group} has no `where`, so it gets the problem's largest inputs")

    def _point_out_large(self, names: list[str]) -> None:
        sizes = {name: sum(f.stat().st_size for f in self._cases.files(name)) for name in names}
        total = sum(sizes.values())
        if sizes and (max(sizes.values()) > _LARGE or total > 5 * _LARGE):
            largest = max(sizes, key=sizes.__getitem__)
            warn(
                f"note: {size_text(total)} were written for {count_text(len(sizes), 'case')}; "
                f"the largest is {largest}, with {size_text(sizes[largest])}"
            )


def _make(
    described: DescriptionSource, name: str, shape: Shape | None, workers: Workers | None = None
) -> _Draft | Outcome:
    """Makes one input. The shape None stands for the smallest."""
    if not shape:
        return _Draft(name, described.smallest(), "the smallest input")
    try:
        made = described.largest(shape, workers=workers)
    except Refused as error:
        return Outcome(name, Status.SKIPPED, error.text)
    return _Draft(name, made.data, f"{made.text}, cut short: {made.cut}" if made.cut else made.text)
