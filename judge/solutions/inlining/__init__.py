"""Puts the sources that a main file uses inside it: a module for each kind of language."""

import posixpath

from judge.solutions.finder import LIBRARY
from judge.solutions.staging import Staged


def shown(key: str, staged: Staged) -> str:
    """A staged file as its owner knows it: from the solution's folder, or from its library's."""
    return posixpath.relpath(f"/{key}", f"/{staged.home}").removeprefix(f"{LIBRARY}/")
