"""Starts a new problem, or a problem's checker or interactor."""

import os
import re
from pathlib import Path
from typing import Literal, NamedTuple

from judge.authoring.templates import start_solutions
from judge.errors import UsageError, short_path
from judge.files import atomic
from judge.formats import native, short_ids, workspace
from judge.model import Comparison, Problem

_ID = r"\w[\w.-]{0,99}"
INPUT_EXAMPLE = """\
# Describe the input, and the judge can check, generate and shrink it.
# `judge describe` guesses this from the samples and the statement:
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
checker: tokens # or exact, lines, unordered-lines, unordered-tokens, regex, {{tolerance: 1e-6}}

# reference: ../submissions/{id}/solution.py # writes the answers of new cases

{input}
# For what that cannot say:
# generator: {id}/generate.py                # called as: generate.py SEED [SIZE]
# validator: {id}/validate.py                # exit status 0 means that an input is valid
"""
_STATEMENT = "# {id}\n\nSay what to compute.\n\n## Input\n\n## Output\n"

Referee = Literal["checker", "interactor"]
_STARTERS = {"checker": ("check.py", "function"), "interactor": ("interact.py", "kattis")}


class Started(NamedTuple):
    spec: Path
    folder: Path  # submissions/ID/
    solutions: list[Path]
    program: Path | None = None  # the checker or the interactor that was written
    is_new: bool = True  # False if the problem was there already


def new_problem(problem: str) -> Started:
    """Write a spec and a statement, in the workspace or else in a new one here."""
    if not re.fullmatch(_ID, problem):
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


def new_referee(problem: str, role: Referee) -> Started:
    """Writes a checker or an interactor and names it in the spec, which it makes if need be."""
    from judge.files import yaml_edit

    home = workspace.find() or Path.cwd()
    name, protocol = _STARTERS[role]
    program = home / "problems" / problem / name
    entry = f"{role}: {{program: {problem}/{name}, protocol: {protocol}}}"
    started = None
    if workspace.specs(home, problem):
        spec = workspace.spec(home, problem)
        if obstacle := _obstacle(native.load(spec), role):
            raise UsageError(f"{obstacle}; nothing was written", spec)
        started = Started(spec, home / "submissions" / problem, [], is_new=False)
        if not re.fullmatch(_ID, problem):  # a spec made by hand may have any name
            quoted = f"{problem}/{name}".replace("'", "''")
            entry = f"{role}: {{program: '{quoted}', protocol: {protocol}}}"
    elif longer := short_ids.matches_by_word(home, problem):
        advice = f"type the whole id or, for a new problem, run `judge new {problem}` first"
        raise UsageError(f"{problem} may be short for {' or '.join(longer[:3])}; {advice}")
    if os.path.lexists(program):
        advice = f"move it away or, to use it, put `{entry}` in the spec"
        raise UsageError(f"exists, and is never overwritten; {advice}", program)
    started = started or new_problem(problem)
    program.parent.mkdir(exist_ok=True)
    atomic.create(program, (Path(__file__).with_name("starters") / f"{name}.txt").read_bytes())
    try:
        yaml_edit.set_key(started.spec, entry)
    except (UsageError, OSError):
        program.unlink()
        raise
    return started._replace(program=program)


def _obstacle(problem: Problem, role: Referee) -> str:
    """Names what the spec has that a new checker or interactor would replace or not go with."""
    if problem.interactor:
        return f"has an interactor already: edit {short_path(problem.interactor.program.path)}"
    if problem.checkers:
        path = short_path(problem.checkers[0].program.path)
        return f"has a checker already: edit {path}, or take `checker` out of the spec first"
    if problem.comparison != Comparison():
        return f"the new {role} would replace its `checker`; take that key out first"
    if role == "interactor" and any(problem.file_io):
        return "has `files`, which cannot go with an interactor"
    return ""
