"""Writes several files of one folder, so that all of them change or none does.

The new files are first written into a hidden folder, the draft, where a full disk or a kill does
no harm. One rename then makes the draft the pending folder: that is the commit. Last, each file
is moved from there to its place. If the writer is killed while it moves them, the pending folder
stays, and whoever reads the folder next calls `finish` and moves the rest. The writer holds a
lock on the pending folder, so a reader can tell a writer that is at work from one that died.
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
    draft = folder / _DRAFT
    finish(folder)
    if draft.is_dir() and any(draft.iterdir()):
        shutil.rmtree(draft)
    replaced = [name for name in files if os.path.lexists(folder / name)]
    try:
        with atomic.naming(folder):
            draft.mkdir(exist_ok=True)
        for name, chunks in files.items():
            with atomic.naming(target := folder / name):
                atomic.check_writable(target)
                atomic.write_draft(draft / name, target, chunks, sync=bool(replaced))
                if name in replaced and name != list(files)[-1]:  # the last is never taken back
                    (draft / _OLD).mkdir(exist_ok=True)
                    shutil.copy2(target, draft / _OLD / name, follow_symlinks=False)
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
    pending = folder / _PENDING
    if not os.path.isdir(pending) or pending.is_symlink():
        return
    with contextlib.suppress(FileNotFoundError), lock.on_folder(pending) as descriptor:
        if os.path.samestat(os.fstat(descriptor), pending.stat()):  # else a later write's
            for name in os.listdir(pending):
                if name != _OLD:
                    (pending / name).replace(folder / name)
            shutil.rmtree(pending)


def _commit(folder: Path, names: list[str]) -> None:
    """Makes the draft the pending folder, and moves its files to their places.

    If a move fails, the earlier ones are undone in reverse order. Every state on the way back is
    one that `finish` can complete, so a kill is safe then too.
    """
    draft, pending = folder / _DRAFT, folder / _PENDING
    draft.rename(pending)
    moved: list[str] = []
    try:
        for name in names:
            with atomic.naming(target := folder / name):
                (pending / name).replace(target)
            moved.append(name)
    except OSError:
        for name in reversed(moved):
            (folder / name).replace(pending / name)
            if os.path.lexists(old := pending / _OLD / name):
                old.replace(folder / name)
        pending.rename(draft)
        raise
    pending.rename(draft)


@contextlib.contextmanager
def _signals_deferred() -> Iterator[None]:
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _STOPS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
