"""Keeps only the latest builds of submissions, for a program that judges sources without end."""

import threading
from collections.abc import Callable, Iterable
from pathlib import Path

from judge.files import cache
from judge.sandbox import held

_KEPT = 64


class RecentBuilds:
    """Stands in for the cache. A build that drops out stays on disk until nothing uses it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        # Each build, with the stamps of the outside files that it was made from. Oldest first.
        self._builds: dict[str, tuple[Path, dict[str, cache.Stamp | None]]] = {}

    def folder(self, key: str, fill: Callable[[Path], Iterable[str]]) -> Path:
        """As `cache.folder`."""
        with self._lock:
            build = self._builds.pop(key, None)
        if not (build and _is_sound(*build)):
            place = held.folder()
            build = place, cache.filled(place, fill)
        with self._lock:
            self._builds[key] = build
            if len(self._builds) > _KEPT:
                del self._builds[next(iter(self._builds))]
        return build[0]


def _is_sound(place: Path, stamps: dict[str, cache.Stamp | None]) -> bool:
    return place.exists() and all(cache.stamp(path) == then for path, then in stamps.items())
