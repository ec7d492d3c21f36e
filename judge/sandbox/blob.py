"""An open file that holds an input, an output or an answer, of any size."""

from __future__ import annotations

import hashlib
import os
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from judge.sandbox import memfd

CHUNK = 1 << 17


class Blob:
    """Owns a file descriptor, and closes it when the last reference goes.

    The descriptor can be handed to a run as a standard stream, so the data is never copied through
    a pipe. The judge reads by offset, so only a run moves the file's position.
    """

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self._sealed_size: int | None = None

    def __del__(self) -> None:
        os.close(self.descriptor)

    def __reduce__(self) -> tuple[object, tuple[bytes]]:
        """A descriptor means nothing to another process, so a pickle holds the content."""
        return Blob.of, (self.content(),)

    @classmethod
    def empty(cls) -> Blob:
        """Makes a writable file with no name. On Linux it is in memory."""
        if sys.platform == "linux":
            return cls(memfd.create())
        with tempfile.TemporaryFile() as file:
            return cls(os.dup(file.fileno()))

    @classmethod
    def of(cls, *parts: bytes) -> Blob:
        return cls.filled(parts)

    @classmethod
    def filled(cls, parts: Iterable[bytes]) -> Blob:
        """Makes a file of these parts. On Linux it is sealed, so that no run can change it."""
        blob, size = cls.empty(), 0
        for part in parts:
            while part:
                written = os.pwrite(blob.descriptor, part, size)
                size, part = size + written, part[written:]
        if sys.platform == "linux":
            memfd.seal(blob.descriptor)
            blob._sealed_size = size
        return blob

    @classmethod
    def open(cls, path: Path | str) -> Blob:
        return cls(os.open(path, os.O_RDONLY | os.O_NONBLOCK))

    @classmethod
    def left_by_run(cls, path: Path) -> Blob | None:
        """Opens a regular file that a finished run wrote, or returns None.

        A symbolic link is refused, since it might lead to a file that the run could not read.
        """
        readable = not path.is_symlink() and path.is_file() and os.access(path, os.R_OK)
        return cls.open(path) if readable else None

    @property
    def size(self) -> int:
        return self._sealed_size or os.fstat(self.descriptor).st_size

    @property
    def was_read(self) -> bool:
        """Whether a run that had it as its input has read from it since `rewind`."""
        return os.lseek(self.descriptor, 0, os.SEEK_CUR) > 0

    def rewind(self) -> None:
        os.lseek(self.descriptor, 0, os.SEEK_SET)

    def read(self, offset: int, count: int) -> bytes:
        return os.pread(self.descriptor, count, offset)

    def chunks(self, offset: int = 0) -> Iterator[bytes]:
        while chunk := os.pread(self.descriptor, CHUNK, offset):
            yield chunk
            if len(chunk) < CHUNK:
                return
            offset += len(chunk)

    def content(self) -> bytes:
        return b"".join(self.chunks())

    def digest(self) -> str:
        summary = hashlib.sha256()
        for chunk in self.chunks():
            summary.update(chunk)
        return summary.hexdigest()[:32]

    def save(self, path: Path) -> None:
        with path.open("wb") as file:
            file.writelines(self.chunks())
