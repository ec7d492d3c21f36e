"""Finds the problem that a user means, and reads it in whatever format it has."""

import os
from pathlib import Path

from judge.errors import UsageError
from judge.formats import native, workspace
from judge.model import Group, Problem


def load(name: str | Path, near: Path | None = None) -> Problem:
    """A problem by its id in the workspace, or by the path of a spec."""
    home = workspace.find(near)
    if home and isinstance(name, str) and workspace.specs(home, name):
        return native.load(workspace.spec(home, name))
    path = Path(os.path.abspath(name))
    if path.is_file() and path.suffix.lower() in workspace.SPEC_SUFFIXES:
        return native.load(path)
    if os.sep in str(name) or path.suffix.lower() in workspace.SPEC_SUFFIXES:
        raise UsageError("no spec is there; give a problem's id, or the path of its spec", name)
    return native.load(workspace.spec(workspace.require(near), str(name)))


def for_file(
    file: Path, name: str | None, cases: Path | None = None, bare: bool = False
) -> Problem:
    """The problem of a submitted file. With `cases` or `bare` there need not be one."""
    if not file.exists():
        raise UsageError("no such file; check the path", file)
    home = workspace.find(file)
    if not name and home:
        below = Path(os.path.relpath(file, home)).parts
        if len(below) > 2 and below[0] == "submissions":
            name = below[1] if workspace.specs(home, below[1]) or not (cases or bare) else None
    if name:
        problem = load(name, file)
    elif cases or bare:
        place = Path(os.path.abspath(cases or "."))
        problem = Problem(place.name, place, Group("", ()), workspace=home)
    else:
        mend = "name it with --problem ID, or give a folder of cases with --cases DIR"
        raise UsageError(f"its problem is not known; {mend}", file)
    return native.with_cases(problem, Path(os.path.abspath(cases))) if cases else problem
