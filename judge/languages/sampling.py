"""The contract of a sampler, which records a program's call stack many times a second.

A sampler is built into the run, so it needs no rights that the sandbox denies. It appends its
records to the file `judge-samples` in the run's folder.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path

from judge.languages.table import Language

# Runs a command that may read the build, on some input, and returns its output.
RunTool = Callable[[Sequence[str], bytes], bytes]


class Sampler(ABC):
    method: str  # tells the user how the lines were found
    extra_time = 0.0  # the seconds that the sampler may take to start
    extra_memory = 0  # and the bytes

    def __init__(self, language: Language) -> None:
        self.language = language

    @abstractmethod
    def attach(self) -> tuple[Language, dict[str, bytes]]:
        """The language with commands that build and start the sampler, and the files they need."""

    @abstractmethod
    def lines(self, records: bytes, build: Path, main: str, run_tool: RunTool) -> list[int]:
        """For each sample, the innermost line of the main file on its stack, or else 0."""


def lines_in_text(records: bytes, path_end: str) -> list[int]:
    """Reads samples in the form of Python's faulthandler, for the file whose path ends so."""
    own = re.compile(re.escape(path_end).encode() + rb'", line (\d+)')
    stacks = re.split(rb"(?m)^Stack", records)[1:]
    return [int(found[1]) if (found := own.search(stack)) else 0 for stack in stacks]
