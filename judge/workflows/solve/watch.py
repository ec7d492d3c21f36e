"""Waits for a save."""

import os
from pathlib import Path

import watchfiles

from judge.formats.casefolder import files_below
from judge.model import Problem


class Watch:
    """Notes how a solution and its problem stand, so that no later save is missed."""

    def __init__(self, file: Path, problem: Problem) -> None:
        tools = problem.referees
        paths = (
            file,
            problem.path,
            problem.authoring.case_folder,
            *(tool.program.path for tool in tools),
        )
        self._paths = [Path(os.path.abspath(path)) for path in paths if path]
        self._stamps = self._look()

    def wait(self) -> None:
        # Editors save by renaming, so it is the folders that are watched.
        folders = {
            folder for path in self._stamps for folder in (path.parent, path) if folder.is_dir()
        }
        events = watchfiles.watch(
            *folders, recursive=False, watch_filter=None, yield_on_timeout=True, rust_timeout=1000
        )
        for _ in events:
            if self._look() != self._stamps:
                return

    def _look(self) -> dict[Path, tuple[int, int] | None]:
        below = (folder / name for path in self._paths for folder, _, name in files_below(path))
        return {path: _stamp(path) for path in (*self._paths, *below)}


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return None if path.is_dir() else (status.st_mtime_ns, status.st_size)
