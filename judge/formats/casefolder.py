"""Finds the cases in a folder: NAME.in with NAME.ans or NAME.out."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from judge.errors import UsageError, short_path
from judge.files import transaction
from judge.names import is_litter, natural

# Notepad adds .txt, and Explorer hides that it did.
CASE_FILE = re.compile(r"(.+)\.(in|ans|out)(?:\.txt)?", re.I | re.S)


class Pair(NamedTuple):
    name: str  # with its folders
    input: Path
    answer: Path | None


def is_input(file: str) -> bool:
    """Whether the name of a case's file is that of its input."""
    return file.lower().removesuffix(".txt").endswith(".in")


def scan(top: Path) -> tuple[list[Pair], list[str]]:
    """The cases in natural order, and a note on each answer that has no input.

    If a judge was killed while it wrote a case, that write is completed first.
    """
    inputs: dict[str, Path] = {}
    answers: dict[str, Path] = {}
    for folder, prefix, file in files_below(top, before_listing=transaction.finish):
        if not (found := CASE_FILE.fullmatch(file)):
            continue
        name, path = prefix + found[1], folder / file
        twin = (inputs if is_input(file) else answers).setdefault(name, path)
        if twin is not path and not _have_same_content(twin, path):
            raise UsageError(f"differs from {twin.name} beside it; keep one of the two", path)
    pairs = [Pair(name, inputs[name], answers.get(name)) for name in sorted(inputs, key=natural)]
    strays = [path for name, path in answers.items() if name not in inputs and path.name != "a.out"]
    return pairs, [
        f"{short_path(path)} has no input beside it, so it is no case" for path in strays
    ]


def _have_same_content(one: Path, other: Path) -> bool:
    import filecmp

    return filecmp.cmp(one, other, shallow=False)


def files_below(
    folder: Path,
    prefix: str = "",
    above: tuple[str, ...] = (),
    litter: bool = False,
    before_listing: Callable[[Path], None] | None = None,
) -> Iterator[tuple[Path, str, str]]:
    """Yields each file below a folder: its folder, that folder as a prefix, and its name.

    Links are followed. `above` holds the real paths of the folders on the way down, so that a link
    to one of them does not loop. With `litter`, hidden files and backups are included too.
    """
    real = os.path.realpath(folder)
    if real in above or not folder.is_dir():
        return
    if before_listing:
        before_listing(folder)
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if not litter and is_litter(entry.name):
            continue
        if entry.is_dir():
            yield from files_below(
                folder / entry.name,
                f"{prefix}{entry.name}/",
                (*above, real),
                litter,
                before_listing,
            )
        else:
            yield folder, prefix, entry.name
