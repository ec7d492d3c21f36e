"""Waits until a solution, or a file of its problem, is saved."""

import contextlib
import os
from pathlib import Path

import watchfiles

from judge.errors import UsageError
from judge.files.cache import Stamp, stamp
from judge.formats.casefolder import files_below
from judge.judging.manifest import Manifest
from judge.languages import settings
from judge.model import Problem, Program


class Watch:
    """Stamps the files when it is made, so a save during the judging is not missed by `wait`."""

    def __init__(self, program: Program, problem: Problem) -> None:
        # The manifest has the files that count today. Below these, new ones may turn up.
        tops = [program.path, problem.path, problem.authoring.case_folder]
        tops += {path.parent for name, path in problem.data if "/" in name}
        self._paths = [Path(os.path.abspath(path)) for path in tops if path]
        self._files = list(settings.places(problem.workspace))
        with contextlib.suppress(UsageError):  # the next save may mend judge.yaml
            manifest = Manifest(problem, settings.load(problem.workspace), [program])
            self._files = [Path(os.path.abspath(path)) for path in manifest.stamps]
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

    def _look(self) -> dict[Path, Stamp | None]:
        below = (folder / name for path in self._paths for folder, _, name in files_below(path))
        paths = {*self._paths, *self._files, *below}
        return {path: None if path.is_dir() else stamp(path) for path in paths}
