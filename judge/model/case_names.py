"""What a case's name says: its folder, its group, and whether it is a sample.

A case's name is its path below the case folder, without the extension: `big/random/3`. The top
of the case folder is the folder "".
"""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

_NEW_NAME = r"\w[\w .+-]{0,99}(?<![ .])(/\w[\w .+-]{0,99}(?<![ .]))*"

# The spec's `samples`. None means that the spec has no such key, so that the default rule holds.
SamplePatterns = tuple[str, ...] | None


def is_valid(name: str) -> bool:
    """Whether a new case may have this name."""
    return bool(re.fullmatch(_NEW_NAME, name))


def join(folder: str, stem: str) -> str:
    return f"{folder}/{stem}" if folder else stem


def split(name: str) -> tuple[str, str]:
    """The folder and the stem."""
    folder, _, stem = name.rpartition("/")
    return folder, stem


def is_below(name: str, folder: str) -> bool:
    return name.startswith(join(folder, ""))


def group_of_folder(folder: str) -> str:
    """A group is a folder at the top of the case folder, with everything below it."""
    return folder.partition("/")[0]


def group_of(name: str) -> str:
    """The group of a case, or "" for a case that is in no folder."""
    return group_of_folder(split(name)[0])


def is_sample(name: str, patterns: SamplePatterns) -> bool:
    """Whether anyone may see the case of this name, in a problem that is not a package."""
    if patterns is None:
        path = f"/{name.lower()}"
        return "/sample" in path or "/example" in path
    return any(covers(pattern, name) for pattern in patterns)


def is_sample_folder(folder: str, patterns: SamplePatterns) -> bool:
    """Whether every case in this folder is a sample, whatever it is called.

    That is so if a case with an empty stem would be one, since only a bare * matches that.
    """
    return is_sample(join(folder, ""), patterns)


def covers(pattern: str, name: str) -> bool:
    """Whether a pattern matches a case, or a folder above it. Its * does not match a slash."""
    wanted, parts = pattern.replace("\\", "/").rstrip("/").split("/"), name.split("/")
    return len(wanted) <= len(parts) and all(map(fnmatchcase, parts, wanted))


def covers_any(pattern: str, names: Iterable[str]) -> bool:
    """For speed, it tries only the names that hold the pattern's plain stretches of text."""
    for plain in re.findall(r"[^*?/\\]+", pattern.partition("[")[0]):
        names = [name for name in names if plain in name]
    return any(covers(pattern, name) for name in names)
