"""Says why the store cannot be used, and what to do about it.

SQLite's code names most causes. Two codes do not: a full disk, a quota and a closed folder can each
come as "disk I/O error" or "unable to open database file", and Python does not pass on the system's
error. For those we try a write beside the store, and go by the error that it gets.
"""

import errno
import os
import sqlite3
import tempfile
from pathlib import Path

from judge.sandbox import rlimits
from judge.store.database import Unusable

_TRIAL_BYTES = 1 << 20  # more than the failed write gave back when SQLite undid it

_FULL = "its disk is full, or your quota on it; free some room there"
_READ_ONLY = "its disk is read-only; copy the workspace to a disk that you can write to"
_FORBIDDEN = (
    "you have no permission to use it; run the judge as its owner, "
    "or give yourself read and write access to the .judge folder and its files"
)
_LOCKED = "another program has locked it; close that program, or wait for it, and try again"
_DAMAGED = "it is damaged, and is left as it is; restore it from a backup, or move it away"
_NO_FOLDER = "a file has taken the name of its folder; move that file away"
_DISK_FAULT = "check its disk, or move the workspace to a local one"

_BY_SQLITE_CODE = {
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_BUSY: _LOCKED,
    sqlite3.SQLITE_LOCKED: _LOCKED,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
}
_FILE_SYSTEM_CODES = (
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_PERM,
)
_BY_ERRNO: dict[int | None, str] = {
    errno.ENOSPC: _FULL,
    errno.EDQUOT: _FULL,
    errno.EROFS: _READ_ONLY,
    errno.EACCES: _FORBIDDEN,
    errno.EPERM: _FORBIDDEN,
    errno.EEXIST: _NO_FOLDER,
    errno.ENOTDIR: _NO_FOLDER,
}


def describe(error: Exception, store: Path) -> str:
    """Returns the cause and the advice. It advises moving only a damaged or foreign store."""
    if isinstance(error, Unusable):
        return str(error)
    if isinstance(error, OSError):
        return _system_error(error)
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # the higher bits only add detail
    if code not in _FILE_SYSTEM_CODES:
        return _BY_SQLITE_CODE.get(code, str(error))
    try:
        _try_writing(store.parent)
    except OSError as cause:
        return _system_error(cause)
    is_closed = store.exists() and not os.access(store, os.R_OK | os.W_OK)
    if is_closed or code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM):
        return _FORBIDDEN
    return f"{error}; {rlimits.unusual() or _DISK_FAULT}"


def _system_error(error: OSError) -> str:
    cause = _BY_ERRNO.get(error.errno) or rlimits.shortage(error)
    return cause or f"{error.strerror}; {_DISK_FAULT}"


def _try_writing(folder: Path) -> None:
    with tempfile.TemporaryFile(dir=folder) as file:
        file.write(os.urandom(_TRIAL_BYTES))  # a disk that compresses would find room for zeros
        file.flush()
        os.fsync(file.fileno())
