"""The fixed list of faults that an outsider may be told of on a secret case."""

from enum import StrEnum


class FaultKind(StrEnum):
    """What sort of fault ended a run. Unlike a fault's own text, it cannot hold the input."""

    OUT_OF_BOUNDS = "out-of-bounds"
    MISSING_KEY = "missing-key"
    OVERFLOW = "overflow"
    DIVISION_BY_ZERO = "division-by-zero"
    NULL = "null"
    BAD_POINTER = "bad-pointer"
    UNSET_VARIABLE = "unset-variable"
    RECURSION = "recursion"
    OUT_OF_MEMORY = "out-of-memory"
    ASSERTION = "assertion"
    END_OF_INPUT = "end-of-input"
    BAD_VALUE = "bad-value"
    WRONG_TYPE = "wrong-type"
    UNDEFINED_BEHAVIOUR = "undefined-behaviour"
    NO_MAIN = "no-main"
    OTHER = "other"

    @property
    def description(self) -> str:
        return _DESCRIPTIONS[self]


_DESCRIPTIONS = {
    FaultKind.OUT_OF_BOUNDS: "an index out of bounds",
    FaultKind.MISSING_KEY: "a key that is not there",
    FaultKind.OVERFLOW: "an arithmetic overflow",
    FaultKind.DIVISION_BY_ZERO: "a division by zero",
    FaultKind.NULL: "use of a null value",
    FaultKind.BAD_POINTER: "use of memory that is not its own",
    FaultKind.UNSET_VARIABLE: "use of a variable that has no value",
    FaultKind.RECURSION: "a recursion that is too deep, or a local array that is too large",
    FaultKind.OUT_OF_MEMORY: "a request for more memory than there is",
    FaultKind.ASSERTION: "a failed assertion",
    FaultKind.END_OF_INPUT: "a read past the end of the input",
    FaultKind.BAD_VALUE: "a value of the wrong form, such as a word where a number was to be read",
    FaultKind.WRONG_TYPE: "a value of the wrong type",
    FaultKind.UNDEFINED_BEHAVIOUR: "undefined behaviour",
    FaultKind.NO_MAIN: "a `main` that is missing, wrongly declared or never called",
    FaultKind.OTHER: "an uncaught exception, or another crash",
}
