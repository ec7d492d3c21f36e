"""Finds out what works on this machine."""

import tempfile
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from judge.errors import UsageError
from judge.judging.executor import Executor
from judge.judging.prepared import PreparedProblem
from judge.languages.table import Language
from judge.model import Group, Limits, Problem, Program, Verdict
from judge.sandbox.spec import Confinement


class Status(StrEnum):
    OK = "ok"
    MISSING = "missing"  # its toolchain is not installed
    FAILED = "failed"  # its self-test was not accepted
    UNTESTED = "untested"  # it has no self-test


class Health(NamedTuple):
    language: str
    status: Status
    program: str = ""
    version: str = ""
    message: str = ""


def examine(workspace: Path | None) -> tuple[Confinement, list[Health]]:
    """Probes the sandbox, and judges each language's `self_test` on a sum of two numbers."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "sum.in").write_text("2 3\n")
        (folder / "sum.ans").write_text("5\n")
        problem = Problem("doctor", folder, Group("", ()), limits=Limits(10), workspace=workspace)
        problem = problem.only([problem.new_case("sum", folder / "sum.in", folder / "sum.ans")])
        with Executor() as executor:
            prepared, confinement = PreparedProblem(executor, problem), executor.confinement
            languages = [
                language for language in prepared.languages.values() if language.extensions
            ]
            return confinement, list(executor.map(lambda one: _test(prepared, one), languages))


def _test(prepared: PreparedProblem, language: Language) -> Health:
    try:
        tools = prepared.toolchain(language, refresh=True)
    except UsageError as error:
        return Health(language.name, Status.MISSING, message=str(error))
    health = Health(language.name, Status.UNTESTED, tools.program, tools.version)
    if not language.self_test:
        return health
    source = prepared.problem.path / f"{language.name}{language.extensions[0]}"
    source.write_text(language.self_test + "\n", encoding="utf-8")
    report = prepared.judge(prepared.gather(Program(source, language.name)))
    if report.verdict is Verdict.AC:
        return health._replace(status=Status.OK)
    said = report.failure.stderr if report.failure else ""
    return health._replace(
        status=Status.FAILED, message=f"{report.verdict}: {report.message}\n{said}"
    )
