"""A problem with all of its files, for a machine that shares no file system with this one."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from judge.files import cache
from judge.judging.manifest import Manifest
from judge.languages.settings import Settings
from judge.model import Authoring, Problem


class Bundle(NamedTuple):
    problem: Problem  # its paths are still those of the machine that packed it
    settings: Settings
    files: dict[str, str]  # each path's digest
    contents: dict[str, bytes]  # by digest, so that equal files travel once

    def unpack(self, top: Path) -> tuple[Problem, Settings]:
        """Writes the files below a folder of this machine, and points the problem at them."""
        for name, digest in self.files.items():
            path = Path(top, name.lstrip("/"))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(self.contents[digest])
        moved: tuple[Problem, Settings] = _with_paths(
            (self.problem, self.settings), lambda path: Path(top, path.relative_to("/"))
        )
        return moved


def pack(problem: Problem, settings: Settings) -> Bundle:
    """Packs only what judging needs, so no statement, solution or generator is sent."""
    sent, rules = _with_paths(
        (problem._replace(authoring=Authoring()), settings), lambda at: Path(os.path.abspath(at))
    )
    bundle = Bundle(sent, rules, {}, {})
    for path in Manifest(problem, settings).files:
        content = path.read_bytes()
        bundle.files[os.path.abspath(path)] = digest = cache.digest(content)
        bundle.contents[digest] = content
    return bundle


def _with_paths(value: Any, change: Callable[[Path], object]) -> Any:
    """Returns a copy of a model value with every path in it changed."""
    if isinstance(value, Path):
        return change(value)
    if isinstance(value, tuple):
        parts = [_with_paths(part, change) for part in value]
        return type(value)(*parts) if hasattr(value, "_fields") else tuple(parts)
    return value
