"""Files that a command is asked to write."""

import os
from pathlib import Path

from judge.errors import UsageError


def check(path: Path | None, suffixes: tuple[str, ...]) -> None:
    """Object now, and not after the work. Only a file of the same kind is ever replaced."""
    if path is None:
        return
    if path.is_dir() or not os.access(path.parent, os.W_OK):
        raise UsageError("cannot be written; name a file in a folder that exists", path)
    if path.is_file() and path.stat().st_size and path.suffix.lower() not in suffixes:
        raise UsageError(f"exists, and is no {suffixes[0]} file; choose another name", path)


def write(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8", errors="replace", newline="")
