"""Reads an input or an answer that a user gives as an argument, in a file, piped or typed."""

import os
import select
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from judge.errors import UsageError
from judge.judging import casefiles
from judge.model import MIB
from judge.report import screen
from judge.sandbox.blob import CHUNK, Blob

_PATIENCE = 0.5  # a pipe that is silent for this long may be waiting for the program's output
_MOST_AHEAD = 256 * MIB  # and one that gives this much may be endless


def from_flags(text: str | None, file: Path | None) -> Blob | None:
    """Reads the file, or else the text. In a text of one line, a backslash and n end a line."""
    if file:
        return standard_input() if str(file) == "-" else _file(file)
    if text is None:
        return None
    if "\n" not in text:
        text = text.replace("\\n", "\n")
    return casefiles.typed(os.fsencode(text))


def standard_input() -> Blob:
    _prompt_on_terminal()
    if not (given := _spooled(_chunks(0))).size:
        raise UsageError("standard input is empty; give --input TEXT, or --input '' for no input")
    return casefiles.clean(given, "standard input")


def whole_or_coming() -> Blob | Iterator[bytes]:
    """Reads standard input whole if it ends promptly, and otherwise gives it as a stream.

    A whole input reaches the program as a file, like a case's. But a terminal, or a pipe that falls
    silent, may be waiting for the program's output, and a pipe may be endless. Those are passed on
    as they come.
    """
    if _prompt_on_terminal():
        return _chunks(0)
    ahead: list[bytes] = []
    size, is_file = 0, stat.S_ISREG(os.fstat(0).st_mode)
    while (is_file or size < _MOST_AHEAD) and select.select([0], [], [], _PATIENCE)[0]:
        if not (chunk := os.read(0, CHUNK)):
            return casefiles.clean(Blob.filled(ahead), "standard input")
        ahead.append(chunk)
        size += len(chunk)
    return casefiles.unix_text(chain(ahead, _chunks(0)), "standard input")


def _prompt_on_terminal() -> bool:
    """Asks for the input if standard input is a terminal, and tells whether it is."""
    if typed := sys.stdin.isatty():
        screen.say("Type the input, then Ctrl-D on a line of its own.")
    return typed


def _file(path: Path) -> Blob:
    with path.open("rb") as file:
        whole = Blob(os.dup(file.fileno())) if path.is_file() else _spooled(_chunks(file.fileno()))
    return casefiles.clean(whole, path)


def _chunks(descriptor: int) -> Iterator[bytes]:
    return iter(lambda: os.read(descriptor, CHUNK), b"")


def _spooled(chunks: Iterable[bytes]) -> Blob:
    """Collects a stream in a temporary file, since it may be of any size."""
    with tempfile.TemporaryFile() as copy:
        copy.writelines(chunks)
        return Blob(os.dup(copy.fileno()))
