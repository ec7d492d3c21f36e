"""What a result was judged on: the source, and the state of the problem."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path
from typing import NamedTuple

from judge.files import cache
from judge.model import Problem, Program


class Source(NamedTuple):
    """A program's files, apart from any file system."""

    main: str  # the name of its file or folder
    files: dict[str, bytes]  # those of a folder start with its name; others lie beside it

    @property
    def digest(self) -> str:
        return cache.digest(*(part for item in sorted(self.files.items()) for part in item))

    def restore(self, folder: Path, language: str | None) -> Program:
        for name, content in self.files.items():
            path = folder / name
            if not path.resolve().is_relative_to(folder.resolve()):
                raise ValueError(f"{name} lies outside its program")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        beside = (name for name in self.files if name.partition("/")[0] != self.main)
        return Program(
            folder / self.main, language, headers=tuple(folder / name for name in beside)
        )


def state(problem: Problem) -> str:
    """A digest of the cases, the limits and the rules. Files count by size and times."""
    tools = problem.referees
    places = [problem.include, *(tool.program.path for tool in tools)]
    files = [file for place in places if place for file in (place, *sorted(place.rglob("*")))]
    files += [header for tool in tools for header in tool.program.headers]
    files += [problem.workspace / "judge.yaml"] if problem.workspace else []
    cases = [
        (
            c.name,
            _stamp(c.input),
            _stamp(c.answer),
            *c.limits,
            c.points,
            *c.comparison,
        )
        + (c.args, c.checker_args)
        for c in problem.cases
    ]
    groups = [(g.name, g.points, g.requires, g.scoring) for g in problem.root.groups()]
    return cache.digest(cases, groups, tools, dict(problem.time_factors), list(map(_stamp, files)))


def _stamp(path: Path | None) -> tuple[int, int, int] | None:
    with contextlib.suppress(OSError):
        if path:
            status = os.stat(path)
            return status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return None
