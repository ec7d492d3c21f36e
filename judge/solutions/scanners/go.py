"""Go, whose files name no others: those of a folder are built together."""

import re

from judge.solutions.scanners.masking import masked
from judge.solutions.scanners.plain import uses

__all__ = ["starts", "uses"]


def starts(text: str) -> bool:
    return bool(re.search(r"\bfunc\s++main\s*+\(", masked(text, "go")))
