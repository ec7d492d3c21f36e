"""Programs: where they lie, and what they are made of."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple


class Program(NamedTuple):
    """A source file, or a folder of them."""

    path: Path
    language: str | None = None  # None: tell it from the extension
    entry: str | None = None  # the main file or class of a folder
    headers: tuple[Path, ...] = ()  # files that the build finds beside the source
    constants: tuple[tuple[str, str], ...] = ()  # text to replace in the source


class Tool(NamedTuple):
    """A checker, an interactor or a validator, and the protocol that it speaks."""

    program: Program
    protocol: Literal["testlib", "kattis", "native"]


class Solution(NamedTuple):
    """A program's sources, apart from any file system: what is built, stored and sent."""

    name: str  # its file or folder, as the user knows it
    language: str = ""
    main: str = ""  # the one of `files` that starts it
    files: Mapping[str, bytes] = {}  # by relative path
    fault: str = ""  # why it cannot be built, which makes it CE
    entry: str | None = None
    constants: tuple[tuple[str, str], ...] = ()
