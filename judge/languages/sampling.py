"""The contracts of the instruments that `explain` adds to a solution.

A sampler records the call stack many times a second, and a work counter says how much a run did. An
instrument is built into the run, so it needs no rights that the sandbox denies. It appends its
records to the file `judge-samples` in the run's folder.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path

from judge.languages.table import Language

# Runs a command that may read the build, on some input, and returns its output.
RunTool = Callable[[Sequence[str], bytes], bytes]


class Instrument(ABC):
    def __init__(self, language: Language) -> None:
        self.language = language

    @abstractmethod
    def attach(self) -> tuple[Language, dict[str, bytes]]:
        """The language with commands that build and start it, and the files that they need."""


class WorkCounter(Instrument):
    """Measures a short run with less noise than its CPU time has.

    Its figure is in seconds, so that it can be compared with a limit, but it may be only roughly
    what an ordinary run takes.
    """

    noise = 0.15  # how much of a figure may be chance
    least_noise = 0.002  # and how many seconds of any figure
    slowdown = 1.0  # how many times its usual CPU time a counted run may take
    shows_growth = True  # whether its figures grow as the time does, caches and all
    remark = ""  # what to tell the user of figures that are not those of an ordinary run

    @abstractmethod
    def seconds(self, records: bytes, cpu_time: float, startup: float) -> float:
        """The work of a run. One that was stopped, or ended abruptly, may have left no records.

        `startup` is the CPU time of a run on a tiny input, or 0 if that is not known.
        """


class Sampler(Instrument):
    method: str  # tells the user how the lines were found
    extra_time = 0.0  # the seconds that the sampler may take to start
    extra_memory = 0  # and the bytes

    @abstractmethod
    def lines(self, records: bytes, build: Path, main: str, run_tool: RunTool) -> list[int]:
        """For each sample, the innermost line of the main file on its stack, or else 0."""


def lines_in_text(records: bytes, path_end: str) -> list[int]:
    """Reads samples in the form of Python's faulthandler, for the file whose path ends so."""
    own = re.compile(re.escape(path_end).encode() + rb'", line (\d+)')
    stacks = re.split(rb"(?m)^Stack", records)[1:]
    return [int(found[1]) if (found := own.search(stack)) else 0 for stack in stacks]


def total(records: bytes) -> int:
    """Adds up the counts that the processes of a run left, one on each line."""
    return sum(map(int, re.findall(rb"\d{1,20}", records)))
