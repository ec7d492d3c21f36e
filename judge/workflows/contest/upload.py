"""Reads the files that someone has sent into a solution."""

import os
from pathlib import Path
from typing import NamedTuple

from judge.errors import UsageError
from judge.files import archive
from judge.languages.settings import Settings
from judge.languages.sources import LIBRARY, Place
from judge.model import Problem, Program, Solution
from judge.names import is_litter, size_text
from judge.solutions.folders import walk
from judge.solutions.gather import gather
from judge.workflows.contest import repeats

MAX_SOURCE = 512 << 10
MAX_FILES = 100


class Upload(NamedTuple):
    files: list[tuple[str, bytes]]  # sources, or one archive of them
    language: str | None = None  # None: tell it from the extension
    entry: str | None = None  # the main file or class among several
    token: str = ""  # of the form that sent it, which has a new one each time it is shown

    @property
    def fingerprint(self) -> str | None:
        return repeats.fingerprint(self.token, self.files, self.language, self.entry)


def solution(
    upload: Upload, problem: Problem, settings: Settings, scratch: Path, untrusted: bool
) -> Solution:
    """Unpacks the upload into `scratch`, an empty folder, and gathers it.

    It runs in a worker process. Its UsageError is shown to a team, so it names no path on the
    server.
    """
    try:
        folder = _write_files(upload.files, scratch)
        files = [file.path for file in walk(Place(".", folder))]
        if not any(file.read_bytes().strip() for file in files):
            raise UsageError("there is no code to judge; paste it, or choose a file")
        program = Program(folder, upload.language, upload.entry, sent=untrusted)
        if len(files) == 1:
            program = program._replace(path=files[0], entry=None)
        if not upload.language and not any(settings.languages.for_file(f.name) for f in files):
            raise UsageError("no language is known for that file; send the source code itself")
        return gather(program, problem, settings)
    except UsageError as error:
        name = f"{os.path.basename(error.path)} " if error.path else ""
        # The advice to unpack an archive by hand is for the judge's own user, not for a team.
        text = error.cause if isinstance(error, archive.TooLarge) else error.text
        raise UsageError(name + text) from None


def own_files(solution: Solution) -> dict[str, bytes]:
    """Returns the files as they were sent, without their outer folder and the library's files."""
    files = {key.removeprefix(solution.folder): text for key, text in solution.files.items()}
    return {key: text for key, text in files.items() if not key.startswith(f"{LIBRARY}/")}


def _write_files(files: list[tuple[str, bytes]], scratch: Path) -> Path:
    """Writes the files, or unpacks the one archive. Returns the folder that holds them."""
    if len(files) > MAX_FILES or sum(len(content) for _, content in files) > MAX_SOURCE:
        raise UsageError(
            f"a solution may have {MAX_FILES} files, of {size_text(MAX_SOURCE)} in all"
        )
    (folder := scratch / "solution").mkdir()
    for given, content in files:
        name = given.replace("\\", "/").rpartition("/")[2]
        if not name or is_litter(name) or not name.isprintable() or len(name.encode()) > 200:
            raise UsageError(f"{given[:60]!r} cannot name a source; rename the file")
        if len(files) == 1 and archive.stem(name) is not None:
            (scratch / name).write_bytes(content)
            archive.unpack(scratch / name, folder, MAX_SOURCE, links=False, entries=MAX_FILES)
        elif (folder / name).exists():
            raise UsageError(f"two files are called {name}; send a zip that keeps their folders")
        else:
            (folder / name).write_bytes(content)
    return archive.inner(folder)
