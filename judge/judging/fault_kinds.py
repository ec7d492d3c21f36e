"""Sorts a crash into one of the fixed kinds, by what its runtime or a sanitizer said of it."""

import re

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


def classify(said: str) -> FaultKind:
    kinds = (kind for kind, pattern in _PATTERNS.items() if re.search(pattern, said, re.I))
    return next(kinds, FaultKind.OTHER)
