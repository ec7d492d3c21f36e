"""Works out which files and folders a run may read."""

import glob
import os
from collections.abc import Iterable, Iterator

_SYSTEM = (
    "/usr /bin /lib /lib32 /lib64 /nix/store /proc /dev/zero /dev/random /dev/urandom "
    "/etc/ld.so.cache /etc/localtime /sys/devices/system/cpu /sys/kernel/mm/transparent_hugepage"
)


def readable(toolchain: Iterable[str], hidden: Iterable[str]) -> tuple[str, ...]:
    """Lists the trees of the system and of a toolchain, without the hidden folders inside them.

    Landlock grants whole trees and has no exceptions, so a tree that holds a hidden folder is
    replaced by all of its other entries. A toolchain inside a hidden folder stays readable.
    """
    found = (path for pattern in toolchain for path in glob.glob(pattern))
    trees = {os.path.realpath(path) for path in (*_SYSTEM.split(), *found)}
    secrets = [os.path.realpath(path) for path in hidden]
    return tuple(part for tree in sorted(trees) for part in _without(tree, secrets))


def _without(tree: str, secrets: list[str]) -> Iterator[str]:
    """Yields the largest parts of a tree that hold none of the secret folders."""
    inside = [secret for secret in secrets if f"{secret}/".startswith(f"{tree.rstrip('/')}/")]
    if not inside:
        yield tree
    elif tree not in inside and os.access(tree, os.R_OK):
        for entry in list(os.scandir(tree)):
            if not entry.is_symlink():  # its target is granted where it lies, or not at all
                yield from _without(entry.path, inside)
