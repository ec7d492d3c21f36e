"""C#, whose files name no others: those of a folder are built together."""

import re

from judge.solutions.scanners.plain import uses

__all__ = ["starts", "uses"]

_NOISE = r"""(?s)//[^\n]*|/\*.*?(?:\*/|\Z)|@"[^"]*"?|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])'"""
_MAIN = r"\bstatic\s[\w\s<>.]{1,80}?\bMain\s*\("


def starts(text: str) -> bool:
    return bool(re.search(_MAIN, re.sub(_NOISE, " ", text)))
