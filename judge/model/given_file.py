"""A file that a problem gives to a run or to a student."""

from pathlib import Path
from typing import NamedTuple


class GivenFile(NamedTuple):
    name: str  # as the receiver knows it, perhaps with folders: `tables/towns.csv`
    path: Path
