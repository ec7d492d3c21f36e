"""The user's cache folder, which holds builds, unpacked packages and small JSON values.

An entry is named by a digest of what it was made from. A folder is filled as a draft and then
renamed, so it appears whole or not at all. It holds a record of the stamps (size and times) of its
own files, and of the outside files that were read to make it. If any stamp differs later, the entry
is damaged or stale, and is made again. A JSON value carries a checksum for the same purpose.
"""

import atexit
import contextlib
import functools
import hashlib
import json
import os
import shutil
import tempfile
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from judge.errors import warn
from judge.files import lock

T = TypeVar("T")
Stamp = tuple[int, int, int]  # a file's size, and when it was modified and changed
KEEP_SECONDS = 30 * 24 * 3600
HELD = "held"  # the folder of `sandbox.held`, whose files are in use however old they are
_RECORD = ".stamps"  # in each folder: the stamps of its files, and of those it was made from
_making: dict[Path, threading.Lock] = {}


def digest(*parts: object) -> str:
    """A key for these values. Each is hashed with its length, so that two cannot run together."""
    summary = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else ascii(part).encode()
        summary.update(b"%d:" % len(data))
        summary.update(data)
    return summary.hexdigest()[:32]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def stamp(path: Path | str) -> Stamp | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def root() -> Path:
    return _usable(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))


@functools.cache
def _usable(base: str) -> Path:
    """The cache folder below `base`, or a temporary one if that cannot be written to."""
    wanted = Path(base, "judge").resolve()
    with contextlib.suppress(OSError):
        wanted.mkdir(0o700, parents=True, exist_ok=True)
    if wanted.is_dir() and os.access(wanted, os.W_OK):
        return wanted
    warn(f"cannot write to the cache folder {wanted}, so builds are not kept; set XDG_CACHE_HOME")
    stand_in = tempfile.mkdtemp(prefix="judge-cache-")
    atexit.register(shutil.rmtree, stand_in, ignore_errors=True)
    return Path(stand_in).resolve()


def folder(kind: str, key: str, fill: Callable[[Path], Iterable[str] | None]) -> Path:
    """The cached folder for a key. `fill` makes its content, and may name files that it read.

    Files that are added to it later are not checked, unless it is sealed again.
    """
    place = root() / f"{kind}-{key}"
    if _is_sound(place):
        os.utime(place)  # marks it as used
        return place
    with _making.setdefault(place, threading.Lock()):  # another thread may be making the same
        try:
            if not _is_sound(place):
                _make(place, fill)
        finally:
            _making.pop(place, None)
    return place


def _make(place: Path, fill: Callable[[Path], Iterable[str] | None]) -> None:
    _prune()
    with tempfile.TemporaryDirectory(dir=root(), prefix="draft-") as draft:
        content = Path(draft, "content")
        content.mkdir()
        seal(content, filled(content, fill))
        with lock.on_folder(root()):
            if not _is_sound(place):  # else another judge was faster
                with contextlib.suppress(FileNotFoundError):
                    place.rename(Path(draft, "old"))
                content.rename(place)


def filled(place: Path, fill: Callable[[Path], Iterable[str] | None]) -> dict[str, Stamp | None]:
    """Fills a new folder, and returns the stamps of the outside files that were read for it.

    A file that was saved during `fill` may have been read before the save. It gets a stamp that
    matches no file, so that the entry is made again.
    """
    started = place.stat().st_ctime_ns
    read = {path: stamp(path) for path in fill(place) or ()}
    return {p: (0, 0, 0) if s and s[2] > started else s for p, s in read.items()}


def holds(kind: str, key: str) -> bool:
    return (root() / f"{kind}-{key}").exists()


def is_being_made(kind: str, key: str) -> bool:
    """Whether another thread of this process is making the entry now."""
    return root() / f"{kind}-{key}" in _making


def trim(kind: str, most_bytes: int) -> None:
    """Removes the least recently used entries of a kind, until the rest fit in `most_bytes`.

    Another judge may be reading one of them, so whoever uses that kind must cope with its loss.
    """
    with contextlib.suppress(OSError):
        for entry in sorted(root().glob(f"{kind}-*"), key=os.path.getmtime, reverse=True):
            most_bytes -= sum(path.lstat().st_size for path in entry.rglob("*"))
            if most_bytes < 0:
                _remove(entry)


def seal(place: Path, outside: dict[str, Stamp | None] | None = None) -> None:
    """Records the stamps of a folder's files, and of the `outside` files that it was made from."""
    paths = (os.path.join(top, name) for top, _, names in os.walk(place) for name in names)
    own = {os.path.relpath(path, place): stamp(path) for path in paths}
    own = {name: found for name, found in own.items() if not name.startswith((_RECORD, "draft-"))}
    draft = place / f"{_RECORD}-{os.urandom(8).hex()}"
    draft.write_bytes(_packed(own | (outside or {})))
    draft.replace(place / _RECORD)


def remember(key: str, compute: Callable[[], T], refresh: bool = False) -> T:
    """Returns the cached JSON value for a key, and computes it if there is none."""
    place = root() / f"fact-{key}"
    if not refresh:
        with contextlib.suppress(OSError, ValueError):
            known: T = _unpacked(place)
            return known
    value = compute()
    with contextlib.suppress(OSError):  # on a full disk it is just not remembered
        place.write_bytes(_packed(value))  # a reader who sees half of it computes it again
    return value


def _packed(value: object) -> bytes:
    text = json.dumps(value).encode()
    return digest(text).encode() + b" " + text


def _unpacked(path: Path) -> Any:
    check, _, text = path.read_bytes().partition(b" ")
    if check != digest(text).encode():
        raise ValueError(f"{path} is damaged")
    return json.loads(text)


def _is_sound(place: Path) -> bool:
    """Whether the entry exists, and every file in its record still has the recorded stamp."""
    try:
        stamps = _unpacked(place / _RECORD).items()
    except (OSError, ValueError):
        return False
    return all(stamp(os.path.join(place, name)) == (then and tuple(then)) for name, then in stamps)


def _prune() -> None:
    """Once a day, removes the entries that have not been used for a month."""
    today = root() / f"pruned-{time.strftime('%F')}"
    if today.exists():
        return
    today.touch()
    for entry in root().iterdir():
        with contextlib.suppress(OSError):
            if entry.name == HELD or entry.stat().st_mtime > time.time() - KEEP_SECONDS:
                continue
            if entry.is_dir():
                _remove(entry)
            else:
                entry.unlink()


def _remove(entry: Path) -> None:
    """Renames the folder first, so that no other judge finds half of it."""
    shutil.rmtree(entry.rename(root() / f"old-{os.urandom(8).hex()}"))
