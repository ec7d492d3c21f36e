"""Lets judges take turns. The kernel drops a lock with its holder, so none is ever stale."""

import contextlib
import fcntl
import os
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from judge.errors import UsageError, short_path, warn

_SILENT_SECONDS = 2


@contextlib.contextmanager
def on_folder(folder: Path | str) -> Iterator[int]:
    """Waits for the lock on a folder, and yields the folder's descriptor."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        _take(descriptor, folder)
        yield descriptor
    finally:
        os.close(descriptor)


@contextlib.contextmanager
def on_file(path: Path) -> Iterator[BinaryIO]:
    """Waits for the lock on a file, which is created if need be, and yields it for appending.

    The holder may remove the file. A waiter would then hold the lock of a file that has no name, so
    it opens the path again.
    """
    while True:
        with path.open("a+b") as file:
            _take(file.fileno(), path.parent)
            if os.fstat(file.fileno()).st_nlink:
                yield file
                return


@contextlib.contextmanager
def alone(path: Path, refusal: str) -> Iterator[None]:
    """Takes the lock on a file without waiting. If another judge has it, raises the refusal."""
    with path.open("ab") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UsageError(refusal) from None
        yield


def _take(descriptor: int, folder: Path | str) -> None:
    """Waits for a lock, and tells the user why if that takes more than a moment."""
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        text = f"waiting for another judge that is writing to {short_path(folder)}"
        notice = threading.Timer(_SILENT_SECONDS, warn, [text])
        notice.daemon = True
        notice.start()
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        finally:
            notice.cancel()
