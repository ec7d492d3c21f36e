"""Finds a problem's reference: the solution that the spec names, or else a file `brute.*`."""

from pathlib import Path

from judge.errors import UsageError
from judge.languages.settings import Settings
from judge.model import Problem, Program


def reference_of(problem: Problem, settings: Settings) -> Program | None:
    """Raises UsageError if two files have an equal claim."""
    found = brute_forces(problem, settings)
    if len(found) > 1:
        names = " and ".join(path.name for path in found)
        advice = "keep one, or name one as the spec's `reference`"
        raise UsageError(f"{names} could each be the reference; {advice}", found[0].parent)
    return Program(found[0]) if found else problem.authoring.reference


def brute_forces(problem: Problem, settings: Settings) -> list[Path]:
    """The sources called `brute.*`, if no reference is named. `brute.exe` is no source."""
    if problem.authoring.reference:
        return []
    paths = (
        one.program.path
        for one in problem.authoring.expectations
        if one.is_brute_force and not one.fault and one.program.path.is_file()
        if settings.languages.for_file(one.name) and one.program.path.stat().st_size
    )
    return list(dict.fromkeys(paths))  # A file has one expectation for each of its languages.


def how_to_get_one(problem: Problem) -> str:
    """The advice for a problem that has no reference."""
    if problem.workspace and problem.authoring.case_folder:
        where = f"submissions/{problem.id}/"
        return f"write one as brute.* in {where}, or add `reference: FILE` to the spec"
    return "name one with --reference"
