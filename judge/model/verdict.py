"""Verdicts, and the limits that they rest on."""

from enum import StrEnum
from typing import NamedTuple

MIB = 1 << 20
GRACE = 1.1  # a run goes on this far past its time limit, to tell a near miss from a wide one
SCORE_SLACK = 1e-6  # scores that differ by less are equal


class Verdict(StrEnum):
    AC = "AC"
    WA = "WA"
    TLE = "TLE"
    MLE = "MLE"
    OLE = "OLE"
    RE = "RE"
    CE = "CE"
    JE = "JE"


# The verdicts of a solution that was built and judged, and is wrong.
FAILURES = (Verdict.WA, Verdict.TLE, Verdict.MLE, Verdict.OLE, Verdict.RE)


class Limits(NamedTuple):
    """What one run may use."""

    time: float = 2.0
    memory: int = 256 * MIB
    output: int = 64 * MIB


TOOL_LIMITS = Limits(10, 2048 * MIB, 256 * MIB)  # of checkers, validators and generators
