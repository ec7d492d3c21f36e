"""What a compiler can do once for many builds, such as parse headers or load its own classes.

Preparing a shortcut takes longer than a build, so it waits for a sign of more builds to come.
"""

import os
from pathlib import Path
from typing import NamedTuple

from judge.files import cache
from judge.languages.compiler import BuildFailed, Compile, Precompile
from judge.languages.sources import Staged


class ShortcutRequest(NamedTuple):
    """A build that is about to be made."""

    name: str  # the solution's, as the user knows it
    staged: Staged
    toolchain_key: object  # changes when the compiler or its command does
    outside_files: list[str]  # what any build with this command may read without listing it
    run: Compile
    allowed: Precompile


class Shortcut:
    """A quicker way to make a build."""

    def __init__(self, command: list[str], folder: Path, files: dict[str, bytes]) -> None:
        self.command = command
        self.folder = folder  # what was prepared, which the command reads
        self.files = files  # these take the place of the solution's files of the same names

    def can_say(self, said: bytes) -> bool:
        """Whether the plain build would have printed the same errors and warnings."""
        return True

    def can_explain(self, failure: BuildFailed) -> bool:
        """Whether a failure stands. If not, the plain build decides."""
        return failure.names_a_line and self.can_say(failure.said)


def has_come_before(*what: object) -> bool:
    """Whether any judge that shares this cache has asked about the same thing before."""
    ours = os.urandom(8).hex()
    return cache.remember(cache.digest("seen", what), lambda: ours) != ours
