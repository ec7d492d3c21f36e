"""Adds one case to a problem."""

from pathlib import Path
from typing import NamedTuple

from judge.judging.engine import Engine
from judge.model import Problem
from judge.sandbox.blob import Blob
from judge.workflows.author.case_writer import CaseWriter
from judge.workflows.author.setter import Setter


class Added(NamedTuple):
    name: str
    input: Path
    answer: Path


def add_case(
    engine: Engine, problem: Problem, name: str | None, group: str, given: Blob, answer: Blob | None
) -> Added:
    """With no name it takes the next number, and with no answer the reference's."""
    writer, setter = CaseWriter(problem), Setter(engine, problem)
    prefix = f"{group.rstrip('/')}/" if group else ""
    name = prefix + name.removesuffix(".in") if name else writer.free_name(prefix)
    writer.check_free(name)
    case = setter.case(name)
    setter.validate(given, case)
    path = writer.put(name, given, answer or setter.answer(given, case))
    return Added(name, path, path.with_suffix(".ans"))
