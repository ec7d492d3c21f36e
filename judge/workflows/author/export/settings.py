"""What every format says of a problem's name, limits and comparison."""

import math
import uuid
from typing import Any

from judge.model import MIB, Comparison, Limits, Problem
from judge.workflows.author.export.data import Files


def names(problem: Problem) -> dict[str, Any]:
    name = problem.title or problem.id
    return {"name": name, "uuid": str(uuid.uuid5(uuid.NAMESPACE_OID, f"{problem.id} {name}"))}


def largest_limits(problem: Problem) -> Limits:
    """A package has one set of limits for all of its cases."""
    return Limits(*map(max, zip(*(case.limits for case in problem.cases), strict=True)))


def sizes(problem: Problem) -> dict[str, Any]:
    limits = largest_limits(problem)
    return {"memory": math.ceil(limits.memory / MIB), "output": math.ceil(limits.output / MIB)}


def domjudge_ini(problem: Problem) -> Files:
    """The legacy format has no key for a time limit, so DOMjudge and others read it here."""
    return {"domjudge-problem.ini": f"timelimit = {largest_limits(problem).time:g}\n".encode()}


def comparison_flags(how: Comparison) -> list[str]:
    """For the format's default output validator."""
    flags = [] if how.ignore_case else ["case_sensitive"]
    flags += ["space_change_sensitive"] if how.mode in ("exact", "spaces") else []
    for kind, tolerance in (("absolute", how.absolute), ("relative", how.relative)):
        flags += [] if tolerance is None else [f"float_{kind}_tolerance", repr(tolerance)]
    return flags
