"""Writes several files of one folder, so that all of them change or none does.

The new files are first written into a hidden folder, the draft, where a full disk or a kill does
no harm. One rename then makes the draft the pending folder: that is the commit. Last, each file
is moved from there to its place. If the writer is killed while it moves them, the pending folder
stays, and whoever reads the folder next calls `finish` and moves the rest. The writer holds a
lock on the pending folder, so a reader can tell a writer that is at work from one that died.

An import makes thousands of writes, so their paths are plain text: pathlib would cost as much as
the disk.
"""

import contextlib
import os
import shutil
import signal
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from judge.files import atomic, lock

_DRAFT, _PENDING = ".judge-draft", ".judge-pending"
_OLD = ".old"  # within those two: copies of the files that are replaced
_STOPS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def write(folder: Path, files: Mapping[str, Iterable[bytes]]) -> None:
    """Files appear in the order given. The caller must keep other writers out of the folder.

    A file that is replaced keeps its mode. A link is replaced too, and its target stays as it is.
    Call `tidy` after the last write.
    """
    draft = f"{folder}/{_DRAFT}"
    finish(folder)
    if os.path.isdir(draft) and os.listdir(draft):
        shutil.rmtree(draft)
    replaced = [name for name in files if os.path.lexists(f"{folder}/{name}")]
    try:
        if not os.path.isdir(draft):
            with atomic.naming(folder):
                os.mkdir(draft)
        for name, chunks in files.items():
            with atomic.naming(target := f"{folder}/{name}"):
                if name in replaced:
                    atomic.check_writable(Path(target))
                atomic.write_draft(f"{draft}/{name}", target, chunks, sync=bool(replaced))
                if name in replaced and name != list(files)[-1]:  # the last is never taken back
                    os.makedirs(f"{draft}/{_OLD}", exist_ok=True)
                    shutil.copy2(target, f"{draft}/{_OLD}/{name}", follow_symlinks=False)
        with lock.on_folder(draft), _signals_deferred():
            _commit(folder, list(files))
    except BaseException:
        tidy(folder)
        raise


def tidy(folder: Path) -> None:
    """Removes the draft. A series of writes shares it, since removing a folder can take 5 ms."""
    shutil.rmtree(folder / _DRAFT, ignore_errors=True)


def finish(folder: Path) -> None:
    """Completes the write of a judge that was killed, or waits for one that is at work."""
    pending = f"{folder}/{_PENDING}"
    if not os.path.isdir(pending) or os.path.islink(pending):
        return
    with contextlib.suppress(FileNotFoundError), lock.on_folder(pending) as descriptor:
        if os.path.samestat(os.fstat(descriptor), os.stat(pending)):  # else a later write's
            for name in os.listdir(pending):
                if name != _OLD:
                    os.replace(f"{pending}/{name}", f"{folder}/{name}")
            shutil.rmtree(pending)


def _commit(folder: Path, names: list[str]) -> None:
    """Makes the draft the pending folder, and moves its files to their places.

    If a move fails, the earlier ones are undone in reverse order. Every state on the way back is
    one that `finish` can complete, so a kill is safe then too.
    """
    draft, pending = f"{folder}/{_DRAFT}", f"{folder}/{_PENDING}"
    os.rename(draft, pending)
    moved: list[str] = []
    try:
        for name in names:
            with atomic.naming(target := f"{folder}/{name}"):
                os.replace(f"{pending}/{name}", target)
            moved.append(name)
    except OSError:
        for name in reversed(moved):
            os.replace(f"{folder}/{name}", f"{pending}/{name}")
            if os.path.lexists(old := f"{pending}/{_OLD}/{name}"):
                os.replace(old, f"{folder}/{name}")
        os.rename(pending, draft)
        raise
    os.rename(pending, draft)


@contextlib.contextmanager
def _signals_deferred() -> Iterator[None]:
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _STOPS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
