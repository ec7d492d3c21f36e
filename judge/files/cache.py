"""The user's cache folder. An entry is named by its content, and appears whole or not at all."""

import atexit
import contextlib
import functools
import hashlib
import json
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from judge.errors import warn

T = TypeVar("T")
KEEP_SECONDS = 30 * 24 * 3600


def digest(*parts: object) -> str:
    summary = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else ascii(part).encode()
        summary.update(b"%d:" % len(data))
        summary.update(data)
    return summary.hexdigest()[:32]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def root() -> Path:
    return _usable(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))


@functools.cache
def _usable(base: str) -> Path:
    wanted = Path(base, "judge").resolve()
    with contextlib.suppress(OSError):
        wanted.mkdir(0o700, parents=True, exist_ok=True)
    if wanted.is_dir() and os.access(wanted, os.W_OK):
        return wanted
    warn(f"cannot write to the cache folder {wanted}, so builds are not kept; set XDG_CACHE_HOME")
    stand_in = tempfile.mkdtemp(prefix="judge-cache-")
    atexit.register(shutil.rmtree, stand_in, ignore_errors=True)
    return Path(stand_in).resolve()


def folder(kind: str, key: str, fill: Callable[[Path], object]) -> Path:
    """The cached folder for a key. `fill` makes its content the first time."""
    place = root() / f"{kind}-{key}"
    try:
        os.utime(place)  # marks it as used
    except FileNotFoundError:
        _prune()
        with tempfile.TemporaryDirectory(dir=root(), prefix="draft-") as draft:
            content = Path(draft, "content")
            content.mkdir()
            fill(content)
            try:
                content.rename(place)
            except OSError:
                if not place.is_dir():  # else another judge was faster
                    raise
    return place


def remember(key: str, compute: Callable[[], T], refresh: bool = False) -> T:
    """The cached JSON value for a key."""
    place = root() / f"fact-{key}"
    if not refresh:
        with contextlib.suppress(OSError, ValueError):
            known: T = json.loads(place.read_bytes())
            return known
    value = compute()
    with contextlib.suppress(OSError):  # on a full disk it is just not remembered
        place.write_text(json.dumps(value))  # a reader who sees half of it computes it again
    return value


def _prune() -> None:
    """Once a day, remove what has not been used for a month."""
    today = root() / f"pruned-{time.strftime('%F')}"
    if today.exists():
        return
    today.touch()
    for entry in root().iterdir():
        with contextlib.suppress(OSError):
            if entry.stat().st_mtime > time.time() - KEEP_SECONDS:
                continue
            if entry.is_dir():
                shutil.rmtree(entry.rename(root() / f"old-{os.urandom(8).hex()}"))
            else:
                entry.unlink()
