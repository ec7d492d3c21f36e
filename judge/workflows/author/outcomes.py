"""What became of a case that was to be generated or imported."""

from enum import StrEnum
from typing import NamedTuple

BY_HAND = "a case of this name was added or edited by hand"


class Status(StrEnum):
    MADE = "made"
    UNCHANGED = "unchanged"
    KEPT = "kept"  # the owner's own case of that name stays
    IMPORTED = "imported"
    ANSWERED = "answered"  # its input was there, and now it has an answer
    DUPLICATE = "duplicate"  # another case has the same input
    REFUSED = "refused"  # the input is not valid, or one of the setter's programs failed on it
    SKIPPED = "skipped"  # an edge case that cannot be made, which is no fault of the spec
    UNREPEATABLE = "unrepeatable"  # the generator ignores its seed
    UNPAIRED = "unpaired"  # an imported file that is half of a case
    UNLISTED = "unlisted"  # a generated case that the spec no longer lists
    REMOVED = "removed"


class Outcome(NamedTuple):
    name: str
    status: Status
    message: str = ""
