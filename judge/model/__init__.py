"""Problems and results, as frozen values. Times are seconds and sizes are bytes.

They are named tuples because dataclasses would add a tenth to the wait for a small run. For a like
reason no field's whole type is in quotes: NamedTuple would call compile(), whose first use is slow.
"""

from judge.model.authoring import Authoring, Expectation, InputText, Recipe, Rule
from judge.model.fault_kind import FaultKind
from judge.model.given_file import GivenFile
from judge.model.problem import (
    Case,
    CheckerPoints,
    Comparison,
    Group,
    Hint,
    Problem,
    Scoring,
    Timing,
)
from judge.model.program import Driver, Program, Solution, Tool
from judge.model.report import CaseResult, Difference, FailedTest, Fault, GroupResult, Report
from judge.model.sender import Note, NoteKind, Sender
from judge.model.verdict import GRACE, MIB, SCORE_SLACK, TOOL_LIMITS, Limits, Verdict

__all__ = [
    "Authoring",
    "Case",
    "CaseResult",
    "CheckerPoints",
    "Comparison",
    "Difference",
    "Driver",
    "Expectation",
    "FailedTest",
    "Fault",
    "FaultKind",
    "GRACE",
    "GivenFile",
    "Group",
    "GroupResult",
    "Hint",
    "InputText",
    "Limits",
    "MIB",
    "Note",
    "NoteKind",
    "Problem",
    "Program",
    "Recipe",
    "Report",
    "Rule",
    "SCORE_SLACK",
    "Scoring",
    "Sender",
    "Solution",
    "TOOL_LIMITS",
    "Timing",
    "Tool",
    "Verdict",
]
