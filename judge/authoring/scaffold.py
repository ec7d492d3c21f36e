"""Starts a new problem."""

import re
from pathlib import Path
from typing import NamedTuple

from judge.authoring.templates import start_solutions
from judge.errors import UsageError
from judge.files import atomic
from judge.formats import native, workspace

INPUT_EXAMPLE = """\
# Describe the input, and the judge can check, generate and shrink it:
# input:
#   format: |
#     n
#     a[n]
#   where:
#     n: 1..2e5
#     a: 1..1e9
"""
_SPEC = """\
# yaml-language-server: $schema=.schema.json
title: "{id}"
statement: {id}/statement.md
time_limit: 2s
memory_limit: 256MiB
checker: tokens # or exact, lines, {{tolerance: 1e-6}}, {{program: {id}/check.cpp}}

# reference: ../submissions/{id}/solution.py # writes the answers of new cases

{input}
# For what that cannot say:
# generator: {id}/generate.py                # called as: generate.py SEED [SIZE]
# validator: {id}/validate.py                # exit status 0 means that an input is valid
"""
_STATEMENT = "# {id}\n\nSay what to compute.\n\n## Input\n\n## Output\n"


class Started(NamedTuple):
    spec: Path
    folder: Path  # submissions/ID/
    solutions: list[Path]


def new_problem(problem: str) -> Started:
    """Write a spec and a statement, in the workspace or else in a new one here."""
    if not re.fullmatch(r"\w[\w.-]{0,99}", problem):
        raise UsageError(f"{problem!r} cannot be an id; use letters, digits, - and _")
    home = workspace.find() or Path.cwd()
    (home / "problems").mkdir(exist_ok=True)
    for existing in workspace.specs(home, problem):
        raise UsageError("exists already; choose another id", existing)
    for part in ("problems", "cases", "submissions"):
        (home / part / problem).mkdir(parents=True, exist_ok=True)
    texts = {
        f"{problem}/statement.md": _STATEMENT.format(id=problem),
        ".schema.json": native.schema_text(),
    }
    for name, text in texts.items():
        if not (path := home / "problems" / name).exists():
            atomic.write(path, text.encode())
    spec = home / "problems" / f"{problem}.yaml"
    atomic.create(spec, _SPEC.format(id=problem, input=INPUT_EXAMPLE).encode())
    return Started(spec, home / "submissions" / problem, start_solutions(home, problem))
