"""Programs, both as paths on disk and as the sources that were read from there."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple

ToolProtocol = Literal["testlib", "kattis", "cms", "function", "native"]


class Program(NamedTuple):
    """A source file, or a folder of them."""

    path: Path
    language: str | None = None  # None: tell it from the extension
    entry: str | None = None  # the main file or class of a folder
    search: tuple[Path, ...] = ()  # more folders for what it includes or imports
    sent: bool = False  # someone else's: it gets no neighbour's files, and no link leads out of it
    tool: bool = False  # the problem's own: its folder keeps every file
    constants: tuple[tuple[str, str], ...] = ()  # text to replace in the source
    apart: tuple[str, ...] = ()  # a folder's other programs: never its main file, and not built

    @property
    def is_checktestdata(self) -> bool:
        """Whether it is a validator in the Checktestdata language, which is built as Python."""
        return self.path.suffix == ".ctd"


class Tool(NamedTuple):
    """A checker, an interactor or a validator, and the protocol that it speaks."""

    program: Program
    protocol: ToolProtocol


class Driver(NamedTuple):
    """A problem's program that calls the submission, which then only defines functions."""

    language: str  # as the spec names it; it also serves that language's dialects
    path: Path  # the source that starts the program
    # The files that go with it, under their own names; those in its language are compiled too.
    # With None, they are what it includes or imports, and the headers beside it.
    files: tuple[Path, ...] | None = None


class Solution(NamedTuple):
    """A program's sources, apart from any file system: what is built, stored and sent."""

    name: str  # its file or folder, as the user knows it
    language: str = ""
    main: str = ""  # the one of `files` that starts it
    files: Mapping[str, bytes] = {}  # by relative path, as the user saved them
    fault: str = ""  # why it cannot be built, which makes it CE
    warnings: str = ""
    folder: str = ""  # "name/" for a folder, with which every key of `files` then starts
    # These three hold paths without `folder`.
    built: tuple[str, ...] = ()  # files for the compiler, besides the main one
    data: tuple[str, ...] = ()  # files that each run finds in its working folder
    roots: tuple[str, ...] = ()  # folders in which to look for what it includes or imports
    entry: str = ""  # as in Program
    constants: tuple[tuple[str, str], ...] = ()

    def sources(self) -> dict[str, bytes]:
        """The `files` that are not data."""
        files = self.files.items()
        return {key: text for key, text in files if key.removeprefix(self.folder) not in self.data}
