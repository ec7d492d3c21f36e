"""Shows a guessed description, and which of its parts are guesses."""

import os
import re
from collections.abc import Iterator
from typing import Any

from judge.model import Problem
from judge.names import count_text
from judge.report.screen import Line
from judge.workflows.solve.describe import Described


def lines(problem: Problem, found: Described) -> Iterator[Line]:
    """All but the description is a YAML comment, so that the whole output can be pasted."""
    spec = os.path.relpath(problem.path)
    if found.why_not_written:
        yield [f"# {spec} is not changed: {found.why_not_written}."]
    else:
        yield ["# Written into ", (spec, "bold"), ":"]
    for line in found.guess.yaml().splitlines():
        rule, *comment = re.split(r"(?= # (?:guess|Not|Left))", line, maxsplit=1)
        yield [rule, *((text, "yellow") for text in comment)]
    cases = "the one case" if found.cases == 1 else f"all {count_text(found.cases, 'case')}"
    # A statement may hold only the title and the address, as one does that `listen` writes.
    if found.statement and not found.guess.is_all_guessed:
        yield [
            f"# It accepts {cases}. What is not marked is from {os.path.relpath(found.statement)}."
        ]
    else:
        yield [f"# It accepts {cases}, but all of it is a guess: correct it from the statement."]
        yield ["# With --statement FILE, the bounds and the names are taken from that."]


def as_json(problem: Problem, found: Described) -> dict[str, Any]:
    guess = found.guess
    return {
        "problem": problem.id,
        "spec": problem.path,
        "written": not found.why_not_written,
        "statement": found.statement,
        "cases": found.cases,
        "format": guess.format,
        "where": guess.where,
        "format_is_guessed": not guess.is_format_stated,
        "guesses": guess.guesses,
        "not_described": guess.unread,
        "left_out": guess.contradicted,
        "yaml": guess.yaml() + "\n",
    }
