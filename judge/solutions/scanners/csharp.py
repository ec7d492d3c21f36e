"""C#, whose files name no others: those of a folder are built together."""

import re

from judge.solutions.scanners.masking import masked
from judge.solutions.scanners.plain import uses

__all__ = ["starts", "uses"]

_MAIN = r"\bstatic\s(?:\s++|[\w<>.]){1,80}?\bMain\s*+\("


def starts(text: str) -> bool:
    return bool(re.search(_MAIN, masked(text, "csharp")))
