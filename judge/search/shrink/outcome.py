"""What shrinking comes to. A search that finds nothing needs this, and none of the shrinker."""

from enum import Enum, auto
from typing import NamedTuple

from judge.sandbox.blob import Blob
from judge.search.oracle import Failure


class Hindrance(Enum):
    """Why an input may be larger than it need be."""

    OUT_OF_TIME = auto()
    UNKNOWN_FORMAT = auto()
    NO_REFERENCE = auto()
    SLOW_REFERENCE = auto()


class ShrunkFailure(NamedTuple):
    failure: Failure
    uncut: Blob  # the smallest failing input that is known just as its source made it
    hindrance: Hindrance | None
