"""Lists the files below a folder that somebody made, without those that their tools left there."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from judge.errors import UsageError
from judge.languages.sources import Place
from judge.names import is_litter

MAX_FILES = 10_000
_ENVIRONMENTS = ("node_modules", "site-packages", "venv", "CMakeFiles")
_MARKS = ("pyvenv.cfg", "conda-meta", "CACHEDIR.TAG")


def is_environment(folder: Path) -> bool:
    """Whether a tool filled this folder with files that are not the user's."""
    return folder.name in _ENVIRONMENTS or any(os.path.lexists(folder / m) for m in _MARKS)


def walk(folder: Place, enters: Callable[[Path], bool] = lambda _: True) -> Iterator[Place]:
    """The files below a folder, without litter. A link to a folder is not followed."""
    count = 0
    for top, folders, files in os.walk(folder.path):
        folders[:] = sorted(f for f in folders if not is_litter(f) and enters(Path(top, f)))
        if (count := count + len(files)) > MAX_FILES:
            raise UsageError(f"holds over {MAX_FILES:,} files; name the main file", folder.path)
        for name in sorted(files):
            if not is_litter(name) and os.path.isfile(path := os.path.join(top, name)):
                yield folder / os.path.relpath(path, folder.path)
