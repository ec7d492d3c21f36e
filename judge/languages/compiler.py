"""What all compilers have in common: how one is run, how it fails, and which files it may read."""

import glob
import os
import re
from collections.abc import Callable, Iterable
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from judge.errors import CompileError, JudgingError
from judge.languages.table import Language

# Takes a command, its files, the folder for what it makes, and more folders that it may read.
Compile = Callable[[list[str], dict[str, bytes], Path, tuple[str, ...]], None]
DIAGNOSTICS = ".judge-said"  # in a build: what its compiler said, if anything
_SYSTEM = ("/usr/", "/bin/", "/lib/", "/lib64/", "/dev/", "/proc/", "/sys/", "/etc/", "/nix/")


class Precompile(Enum):
    """What a build may make to speed up later ones. It uses what is there in any case."""

    ANYTHING = auto()
    STANDARD = auto()  # only what does not depend on the source, as for other people's code
    NOTHING = auto()


class InlineProgram(NamedTuple):
    """A command that holds its own program, taken apart."""

    interpreter: list[str]  # with its flags
    source: str
    arguments: list[str]


class BuildFailed(CompileError):
    """The build's command was run, and it failed."""

    def __init__(
        self, text: str, status: int = 1, said: bytes = b"", names_a_line: bool = False
    ) -> None:
        super().__init__(text)
        self.status, self.said = status, said
        self.names_a_line = names_a_line  # of a source, which the compiler has therefore read
        self.shown = text  # the compiler's message alone, where `text` adds the judge's words
        self.driver_files: tuple[str, ...] = ()  # those of the build that are not the solution's


class NothingBuilt(JudgingError):
    """The build's command reported success, and did not make the program that is to be run."""


def names_a_line(said: bytes, files: Iterable[str]) -> bool:
    """Whether a message has a place such as `a.c:3`, `a.cs(3,1)` or `"a.py", line 3`."""
    names = b"|".join(re.escape(os.fsencode(os.path.basename(name))) for name in files)
    return bool(names and re.search(rb"(?:%s)\W{1,3}(?:on )?(?:line )?\d" % names, said))


def outside_files(language: Language, may_read: Callable[[str], bool]) -> list[str]:
    """The paths that a build may read because judge.yaml grants or names them.

    Of the files in a granted folder, only those count whose names `may_read` accepts.
    """
    if any("{main}" in word for word in language.run):
        return []  # an interpreter reads them anew in each run
    words = (*language.build[1:], *(value for _, value in language.env))
    named = [
        path
        for word in words
        for path in re.findall(r"(?:^|^-[A-Za-z]+|[=:,\s@])(/[^:,\s]+)", word)
    ]
    trees = [tree for pattern in language.granted for tree in glob.glob(pattern)]
    found = [path for path in (*named, *trees) if os.path.isfile(path)]
    for tree in (*trees, *(path for path in named if f"{path}/".startswith("/usr/local/"))):
        for folder, folders, names in () if f"{tree}/" in _SYSTEM else os.walk(tree):
            folders[:] = [name for name in folders if not name.startswith(".")]
            kept = filter(may_read, names)
            # A folder's own stamp changes when a file comes, which may hide another.
            found += [folder, *(os.path.join(folder, name) for name in kept)]
    return found
