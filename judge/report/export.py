"""Files that a command is asked to write."""

import os
from pathlib import Path

from judge.errors import UsageError
from judge.files import atomic


def check(path: Path | None, suffixes: tuple[str, ...]) -> None:
    """Object now, and not after the work. Only a file of the same kind is ever replaced."""
    if path is None or atomic.is_stream(path):
        return
    target = Path(os.path.realpath(path))
    if target.is_dir() or not (target.parent.is_dir() and os.access(target.parent, os.W_OK)):
        raise UsageError("cannot be written; name a file in a folder that exists", path)
    if os.path.lexists(target) and not os.access(target, os.W_OK):
        raise UsageError("is read-only; choose another name", path)
    if path.is_file() and path.stat().st_size and path.suffix.lower() not in suffixes:
        raise UsageError(f"exists, and is no {suffixes[0]} file; choose another name", path)


def write(path: Path, text: str) -> None:
    atomic.write(path, text.encode(errors="replace"))
