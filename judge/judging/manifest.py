"""The files that a problem's verdicts depend on: for history, caches, watching and the cluster."""

import functools
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from judge.files import cache, digests
from judge.formats.casefolder import files_below
from judge.languages.settings import Settings
from judge.model import Problem, Program
from judge.solutions import gather


class Manifest:
    """Lists a problem's files, and those of `programs`, as they stand when it is made.

    Each file has a stamp of its size and times, so `changed` needs to read no content.
    """

    def __init__(
        self, problem: Problem, settings: Settings, programs: Iterable[Program] = ()
    ) -> None:
        # Putting samples first changes no case's result, so it must not change the digest.
        self._problem = problem = problem._replace(root=problem.root.as_listed())
        self._labelled = list(_labelled(problem, settings, programs))
        self.stamps = {path: digests.stamp(path) for _, path in self._labelled}

    @property
    def files(self) -> list[Path]:
        return [Path(path) for path, stamp in self.stamps.items() if stamp]

    @functools.cached_property
    def digest(self) -> str:
        """A hash of the rules and the files' content. Moving or touching a file leaves it alone."""
        labels = [label for label, path in self._labelled if self.stamps[path]]
        present = [(path, stamp) for _, path in self._labelled if (stamp := self.stamps[path])]
        return cache.digest(self._problem.verdict_rules(), labels, digests.of_files(present))

    def changed(self) -> Path | None:
        """Returns a listed file that has been written, added or removed since, if there is one."""
        moved = (path for path, stamp in self.stamps.items() if digests.stamp(path) != stamp)
        return next(map(Path, moved), None)


def _labelled(
    problem: Problem, settings: Settings, programs: Iterable[Program]
) -> Iterator[tuple[str, str]]:
    """Yields each file's path, with a label that does not depend on where the problem lies."""
    for case in problem.cases:
        yield "input", os.fspath(case.input)
        if case.answer:
            yield "answer", os.fspath(case.answer)
        if case.files:
            yield from _below(case.name, case.files)
    for name, path in problem.data:
        yield f"data:{name}", os.fspath(path)
    if problem.drivers:
        from judge.solutions.drivers import Drivers

        yield from ((label, os.fspath(path)) for label, path in Drivers(problem, settings).files())
    if problem.include:
        yield from _below("include", problem.include)
    graders = {group.scoring.grader for group in (problem.root, *problem.root.groups())}
    tools = [tool.program for tool in problem.referees]
    for program in (*tools, *filter(None, graders), *programs):
        for path in gather.paths(program, problem, settings):
            yield os.path.relpath(path, program.path), os.fspath(path)
    for path in settings.files:
        yield "settings", os.fspath(path)


def _below(label: str, top: Path) -> Iterator[tuple[str, str]]:
    for folder, prefix, name in files_below(top, litter=True):
        yield f"{label}/{prefix}{name}", os.path.join(folder, name)
