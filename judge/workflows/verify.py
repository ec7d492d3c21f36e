"""Judges every solution of a problem against what is expected of it."""

import tempfile
from pathlib import Path
from typing import NamedTuple

from judge.errors import Unsupported, UsageError
from judge.judging import casefiles
from judge.judging import engine as engines
from judge.judging.engine import Engine
from judge.judging.events import SILENT, Progress
from judge.judging.submission import Options, check_cases, judge_submission
from judge.languages import toolchain
from judge.model import Case, Expectation, Problem, Program, Report, Verdict
from judge.sandbox.blob import Blob
from judge.workflows.expectations import disagreements
from judge.workflows.setter import Refused, Setter

_FIND_MODULES = (
    "import importlib.util, sys\n"
    "print(*(name for name in sys.argv[1:] if not importlib.util.find_spec(name)))\n"
)


class Verified(NamedTuple):
    expectation: Expectation
    report: Report
    disagreements: list[str]

    @property
    def uncaught(self) -> bool:
        """A solution that should fail, and passes every case."""
        return self.report.verdict is Verdict.AC and Verdict.AC not in self.expectation.verdicts


class Skipped(NamedTuple):
    problem: str
    submission: str
    language: str | None
    reason: str


def check_problem(problem: Problem) -> None:
    check_cases(problem)
    for expectation in problem.expectations:
        if expectation.fault:
            raise UsageError(expectation.fault)


def invalid_inputs(engine: Engine, problem: Problem, progress: Progress = SILENT) -> list[str]:
    """What the validators say against the problem's own cases."""
    setter = Setter(engine, problem)

    def fault(case: Case) -> str:
        try:
            setter.validate(casefiles.read_input(case.input, problem.windows_text), case)
        except Refused as error:
            return str(UsageError(error.text, case.input))
        finally:
            progress.advance()
        return ""

    cases = problem.cases if problem.validators else []
    progress.stage("validating the inputs", len(cases))
    return list(filter(None, engine.map(fault, cases)))


def verify_one(
    engine: Engine, problem: Problem, expectation: Expectation, progress: Progress = SILENT
) -> Verified | Skipped:
    if reason := why_not(engine, problem, expectation):
        return Skipped(problem.id, expectation.name, expectation.program.language, reason)
    every_case = any(rule.needs_every_case for rule in expectation.rules)
    report = judge_submission(
        engine, problem, expectation.program, Options(every_case), progress
    ).named(expectation.name)
    return Verified(expectation, report, disagreements(expectation, report))


def why_not(engine: Engine, problem: Problem, expectation: Expectation) -> str:
    """Why a solution cannot be judged on this machine, or ""."""
    if expectation.skip:
        return expectation.skip
    try:
        language = engine.languages.of(expectation.program)
    except Unsupported as error:
        if expectation.program.language and problem.workspace:  # a typo must not pass as a skip
            raise UsageError(f"under {expectation.name}: {error}", problem.path) from None
        return error.text
    try:
        tools = toolchain.find(language)
    except Unsupported as error:
        return error.text
    if not expectation.needs or not language.owns("a.py"):
        return ""
    with tempfile.TemporaryDirectory(dir=engine.pool.scratch.path) as folder:
        probe = Path(folder, "probe.py")
        probe.write_text(_FIND_MODULES)
        spec = engine.build(Program(probe, language.name)).spec(
            problem.tool_limits, expectation.needs
        )
    with engine.pool.slot() as slot:
        run, output = engines.run(slot.main, spec, Blob.of())
    missing = " ".join(expectation.needs) if run.status else output.content().decode().strip()
    return missing and f"needs {missing}; run `{tools.program} -m pip install {missing}`"
