"""The teacher's record: what a set says of single students, which outlasts every rejudge."""

from collections.abc import Mapping
from datetime import timedelta
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple


class StudentRecord(NamedTuple):
    """One entry under a set's `students`. A student who has none gets the defaults."""

    key: str = ""  # the name or the id, as it was written
    line: int = 0  # of the set's file
    extension: timedelta = timedelta()
    scores: Mapping[str, float] = MappingProxyType({})  # by problem, in place of the judge's
    reason: str = ""
    excused: bool = False
    file: Path | None = None  # the set's, which a lone problem that borrows the record lacks
