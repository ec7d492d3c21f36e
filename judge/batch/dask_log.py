"""Keeps Dask's log quiet while the judge uses a cluster, since the judge reports faults itself."""

import contextlib
import logging
import threading
from collections.abc import Iterator

_LOGGERS = ("distributed", "distributed.client", "distributed.gc")  # each has a level of its own
_lock = threading.Lock()
_users = 0
_restore = contextlib.ExitStack()


@contextlib.contextmanager
def silenced() -> Iterator[None]:
    """Several blocks may overlap in any order. The last to end puts the levels back."""
    global _users
    with _lock:
        if not _users:
            for log in map(logging.getLogger, _LOGGERS):
                _restore.callback(log.setLevel, log.level)
                log.setLevel(logging.CRITICAL)
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _restore.close()
