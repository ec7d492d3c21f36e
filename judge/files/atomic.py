"""Writes a user's file whole or not at all.

The content goes into a draft beside the file, and one rename then gives the draft the file's name.
A reader sees the old content or the new, and a full disk or a kill leaves the old.
"""

import contextlib
import errno
import os
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path


def write(path: Path, content: bytes) -> None:
    """Writes or replaces a file. It keeps its mode, and a link to it stays a link."""
    with naming(path):
        if is_stream(path):
            with open(_standard_descriptor(path) or path, "ab") as stream:
                stream.write(content)
            return
        target = Path(os.path.realpath(path))
        check_writable(target)
        with _draft(target, content) as draft:
            try:
                draft.replace(target)
            except OSError as error:
                if error.errno != errno.EBUSY:
                    raise
                target.write_bytes(content)  # mounted into a container, so it cannot be replaced


def create(path: Path, content: bytes) -> None:
    """Writes a new file. If the name is taken, it raises FileExistsError and replaces nothing."""
    with naming(path), _draft(path, content) as draft:
        try:
            os.link(draft, path)
        except OSError:  # it exists, or the file system has no hard links
            path.touch(exist_ok=False)
            draft.replace(path)


def check_writable(path: Path) -> None:
    """Refuses a read-only file, which a rename would replace against its owner's wish."""
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))


def write_draft(
    draft: Path | str, target: Path | str, chunks: Iterable[bytes], sync: bool = True
) -> None:
    """Writes a new file, with the mode and the owner of the one that it is to replace."""
    with open(draft, "xb") as file:
        with contextlib.suppress(OSError):  # no old file, or no right to give one away
            old = os.stat(target)
            os.fchmod(file.fileno(), stat.S_IMODE(old.st_mode))
            os.fchown(file.fileno(), old.st_uid if os.geteuid() == 0 else -1, old.st_gid)
        file.writelines(chunks)
        file.flush()
        if sync:
            os.fsync(file.fileno())  # a network disk may report that it is full only here


def is_stream(path: Path) -> bool:
    """Whether it is a device, a pipe, or a file that the caller's shell has opened for us."""
    if not path.exists() or path.is_dir():
        return False
    inherited = os.path.realpath(path.parent) == os.path.realpath("/dev/fd")
    return inherited or not path.is_file() or _is_open_as(path, 1) or _is_open_as(path, 2)


@contextlib.contextmanager
def naming(path: Path | str) -> Iterator[None]:
    """Makes an OSError name this path, where it would name a draft or no file at all."""
    try:
        yield
    except OSError as error:
        error.filename = str(path)
        raise


def _is_open_as(path: Path, descriptor: int) -> bool:
    return os.path.samestat(path.stat(), os.fstat(descriptor))


def _standard_descriptor(path: Path) -> int | None:
    """Duplicates standard output or standard error, if the path is one of them.

    Opening that file again would give it a second offset, and the two writers would overwrite each
    other.
    """
    return next((os.dup(number) for number in (1, 2) if _is_open_as(path, number)), None)


@contextlib.contextmanager
def _draft(target: Path, content: bytes) -> Iterator[Path]:
    draft = target.with_name(f".draft-{os.urandom(8).hex()}")
    try:
        write_draft(draft, target, [content])
        yield draft
    finally:
        draft.unlink(missing_ok=True)
