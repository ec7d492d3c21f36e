"""Digests of files' content, remembered for as long as the files are not touched."""

import marshal
import os
import time
from pathlib import Path

from judge.files import cache
from judge.files.cache import Stamp
from judge.files.cache import stamp as stamp

_SETTLED_NS = 2 * 10**9  # the coarsest tick of a file system's clock
_LARGE = 1 << 20
_PLAIN_MARSHAL = 2  # the last version in which equal values always give equal bytes


def of_files(files: list[tuple[str, Stamp]]) -> str:
    """One digest for the content of these files, in this order.

    It is cached under their stamps, so unchanged files are not read again. A large file is cached
    by itself too, so that editing a small case does not cost reading the large ones. Nothing is
    cached for a file that has just been written, since a second write within one tick of the file
    system's clock would leave its stamp the same.
    """

    def compute() -> str:
        if len(files) == 1:
            return _read(files[0][0])
        return cache.digest(*(of_files([f]) if f[1][0] >= _LARGE else _read(f[0]) for f in files))

    newest = max((max(modified, changed) for _, (_, modified, changed) in files), default=0)
    if newest > time.time_ns() - _SETTLED_NS:
        return compute()
    listing = marshal.dumps(files, _PLAIN_MARSHAL)  # ten times as quick as their text
    return cache.remember(cache.digest(os.getcwd(), listing), compute)


def _read(path: str) -> str:
    try:
        return cache.file_digest(Path(path)) if os.path.isfile(path) else ""
    except OSError:
        return ""  # whoever needs the file will say what is wrong with it
