"""The judge's temporary folder, which holds the folders of all of its runs.

A judge holds a lock on its folder for as long as it lives. A folder that is not locked was left by
a judge that was killed, and the next judge to start removes it.
"""

import contextlib
import fcntl
import os
import shutil
import tempfile
from pathlib import Path

from judge.errors import JudgingError
from judge.sandbox import rlimits

_PREFIX = "judge-run-"


class Scratch:
    def __init__(self, top: str | None = None) -> None:
        """Makes a folder in `top`, which is by default the system's temporary folder."""
        try:
            top = top or tempfile.gettempdir()
            _clear_abandoned(top)
            self._create(top)
        except OSError as error:
            advice = rlimits.shortage(error) or "free some room, or set TMPDIR"
            text = "; ".join(filter(None, (error.strerror, advice, rlimits.unusual())))
            raise JudgingError(f"cannot make a temporary folder: {text}") from None

    def _create(self, top: str) -> None:
        while True:
            self.path = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=top)).resolve()
            with contextlib.suppress(FileNotFoundError):
                self._lock = os.open(self.path, os.O_RDONLY)
                fcntl.flock(self._lock, fcntl.LOCK_EX)
                if self.path.exists():  # else another judge took it for abandoned just now
                    return
                os.close(self._lock)

    def close(self) -> None:
        remove(str(self.path))
        os.close(self._lock)


def remove(folder: str) -> None:
    """Removes a tree, even if a run has nested it very deeply or taken its permissions away."""
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):
        import subprocess

        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, folder], stderr=subprocess.DEVNULL, check=False)


def _clear_abandoned(top: str) -> None:
    for name in os.listdir(top):
        if not name.startswith(_PREFIX):
            continue
        with contextlib.suppress(OSError):
            lock = os.open(f"{top}/{name}", os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                if os.fstat(lock).st_uid == os.geteuid():
                    remove(f"{top}/{name}")
            finally:
                os.close(lock)
