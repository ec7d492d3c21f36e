"""Judges every solution of a problem against what is expected of it."""

import re
import tempfile
from pathlib import Path
from typing import NamedTuple

from judge.errors import JudgingError, Unsupported, UsageError, warn
from judge.judging import casefiles
from judge.judging import engine as engines
from judge.judging.engine import Engine
from judge.judging.events import SILENT, Progress
from judge.judging.submission import Options, check_cases, judge_submission
from judge.languages import toolchain
from judge.model import Case, Expectation, Problem, Program, Report, Verdict
from judge.sandbox.blob import Blob
from judge.workflows.author.expectations import disagreements
from judge.workflows.author.setter import Refused, Setter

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
    for expectation in problem.authoring.expectations:
        if expectation.fault:
            raise UsageError(expectation.fault)


def invalid_inputs(engine: Engine, problem: Problem, progress: Progress = SILENT) -> list[str]:
    """What the validators say against the problem's own cases."""
    tools = []
    for tool in problem.authoring.validators:
        try:
            engine.tool(tool.program, "validator")
            tools.append(tool)
        except (Unsupported, JudgingError) as error:
            if problem.authoring.case_folder:
                raise
            reason = re.split(r";|:\n", str(error))[0]
            warn(f"note: an input validator is not run: {reason}")
    setter = Setter(engine, problem.with_authoring(validators=tuple(tools)))

    def fault(case: Case) -> str:
        try:
            setter.validate(casefiles.read_input(case.input, problem.windows_text), case)
        except Refused as error:
            return str(UsageError(error.text, case.input))
        finally:
            progress.advance()
        return ""

    cases = problem.cases if tools else []
    progress.stage("validating the inputs", len(cases))
    return list(filter(None, engine.map(fault, cases)))


def verify_one(
    engine: Engine, problem: Problem, expectation: Expectation, progress: Progress = SILENT
) -> Verified | Skipped:
    if reason := why_not(engine, problem, expectation):
        return Skipped(problem.id, expectation.name, expectation.program.language, reason)
    reports: dict[tuple[Program, bool], Report] = {}
    outcomes = []
    for way in (expectation, *expectation.otherwise):
        key = way.program, any(rule.needs_every_case for rule in way.rules)
        if key not in reports:
            report = judge_submission(engine, problem, way.program, Options(key[1]), progress)
            reports[key] = report.named(way.name)
        outcomes.append(Verified(way, reports[key], disagreements(way, reports[key])))
        if not outcomes[-1].disagreements:
            return outcomes[-1]
    return outcomes[0]


def why_not(engine: Engine, problem: Problem, expectation: Expectation) -> str:
    """Why a solution cannot be judged on this machine, or ""."""
    if expectation.skip:
        return expectation.skip
    try:
        language = engine.languages.of(expectation.program)
    except Unsupported as error:
        if (
            expectation.program.language and problem.authoring.case_folder
        ):  # a typo must not pass as a skip
            raise UsageError(f"under {expectation.name}: {error}", problem.path) from None
        return error.text.partition(";")[0]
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
