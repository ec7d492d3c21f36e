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

    def unpack(self) -> tuple[Problem, Settings]:
        """Writes the files into this machine's cache, and points the problem at them."""

        def fill(top: Path) -> None:
            for name, digest in self.files.items():
                path = top / name.lstrip("/")
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(self.contents[digest])

        top = cache.folder("problem", cache.digest(sorted(self.files.items())), fill)
        moved: tuple[Problem, Settings] = _with_paths(
            (self.problem, self.settings), lambda path: top / os.path.abspath(path)[1:]
        )
        return moved


def pack(problem: Problem, settings: Settings) -> Bundle:
    """Packs only what judging needs, so no statement, solution or generator is sent."""
    bundle = Bundle(problem._replace(authoring=Authoring()), settings, {}, {})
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
