"""Reads a crash from what a runtime printed, and sorts it into one of the fixed kinds."""

import re
from typing import NamedTuple

from judge.languages.table import Language
from judge.model import FaultKind

# The first pattern that matches decides. Each holds the names and phrases that the runtimes use.
_PATTERNS = {
    FaultKind.RECURSION: r"stack.?overflow|RecursionError|overflowed its stack|call stack size"
    r"|SystemStackError",
    FaultKind.OUT_OF_MEMORY: r"MemoryError|out.?of.?memory|bad_alloc|allocation-size-too-big"
    r"|^(?:requested|allocator|out)$",
    FaultKind.OUT_OF_BOUNDS: r"IndexError|out.?of.?(?:bounds|range)|buffer-(?:over|under)flow"
    r"|unknown-crash|Assertion '(?:__n|__pos|!(?:this->)?empty)|range check|index too large",
    FaultKind.MISSING_KEY: r"KeyError|KeyNotFound",
    FaultKind.DIVISION_BY_ZERO: r"ZeroDivision|by.?zero|divisor of zero|\bFPE\b",
    FaultKind.OVERFLOW: r"overflow|cannot be represented in type|shift exponent",
    FaultKind.NULL: r"null.?(?:pointer|reference)|nil pointer|NoneType|NilClass|`None` value"
    r"|of (?:null|undefined)",
    FaultKind.BAD_POINTER: r"\b(?:SEGV|BUS)\b|use-after-|double-free|^free$"
    r"|misaligned address|insufficient space",
    FaultKind.UNSET_VARIABLE: r"NameError|UnboundLocalError|ReferenceError|not a valid value for",
    FaultKind.ASSERTION: r"assert",
    FaultKind.END_OF_INPUT: r"EOF|NoSuchElementException|end of file",
    FaultKind.BAD_VALUE: r"ValueError|FormatException|InputMismatch|ParseIntError|no parse"
    r"|invalid_argument",
    FaultKind.WRONG_TYPE: r"TypeError|AttributeError|CastException|NoMethodError",
    FaultKind.UNDEFINED_BEHAVIOUR: r"runtime error: ",
}


class Crash(NamedTuple):
    cause: str  # "" if the report gives none
    frames: list[tuple[str, str]]  # each call's file and line as printed, the innermost first
    kind: FaultKind | None = None  # if it is None, the cause is classified


def by_patterns(language: Language, stderr: str) -> Crash | None:
    """The crash that the table's `exception` and `frame` find.

    Of a chain of exceptions, the last gives the cause. The frames of the earlier ones follow its
    own, since those may all lie in a library.
    """
    reports = list(re.finditer(language.exception, stderr))[::-1] if language.exception else []
    if not reports:
        return None
    frames = []
    for report in reports if language.frame else ():
        calls = [(call["file"], call["line"]) for call in re.finditer(language.frame, report[0])]
        frames += calls[::-1] if language.innermost_last else calls
    words = [text for name, text in reports[0].groupdict().items() if name.startswith("text")]
    return Crash(" ".join(" ".join(filter(None, words)).split()), frames)


def classify(said: str) -> FaultKind:
    kinds = (kind for kind, pattern in _PATTERNS.items() if re.search(pattern, said, re.I))
    return next(kinds, FaultKind.OTHER)
