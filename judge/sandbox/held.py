"""Files and folders that last for as long as the program refers to them.

A program may make problems and send sources without end, so these cannot stay in the cache for a
month as other entries do. They do lie in the cache's folder, which no run can read and from which
programs can be started. Each process has a `Scratch` there.
"""

import atexit
import contextlib
import functools
import os
import tempfile
import threading
import weakref
from pathlib import Path, PosixPath
from typing import Any

from judge.files import cache
from judge.sandbox import scratch

_lock = threading.Lock()


class HeldPath(PosixPath):
    """A path that is removed when this very object is no longer referred to, or at exit."""

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process cannot keep a file of ours alive, so a pickle holds its content."""
        return (file, (self.read_bytes(), self.suffix)) if self.is_file() else (Path, (str(self),))


def file(content: bytes, suffix: str) -> Path:
    descriptor, name = tempfile.mkstemp(suffix, dir=_top())
    path = _hold(name)
    with open(descriptor, "wb") as opened:
        opened.write(content)
    return path


def folder() -> Path:
    return _hold(tempfile.mkdtemp(dir=_top()))


def _hold(name: str) -> HeldPath:
    path = HeldPath(name)
    weakref.finalize(path, _remove, name, os.getpid()).atexit = False  # the whole top goes then
    return path


def _top() -> Path:
    with _lock:
        return _scratch(cache.root() / cache.HELD, os.getpid()).path


@functools.cache
def _scratch(place: Path, process: int) -> scratch.Scratch:
    place.mkdir(exist_ok=True)
    made = scratch.Scratch(str(place))
    atexit.register(_remove, str(made.path), process)
    return made


def _remove(name: str, owner: int) -> None:
    if owner != os.getpid():
        return  # a forked process has only a copy of the reference
    if os.path.isdir(name):
        scratch.remove(name)
    else:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(name)
