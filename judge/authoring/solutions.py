"""Judges one of a problem's own solutions against what is expected of it."""

from typing import NamedTuple

from judge.authoring.expectations import disagreements
from judge.errors import Unsupported, UsageError
from judge.judging.events import Progress, silent
from judge.judging.prepared import PreparedProblem
from judge.judging.submission import Options
from judge.model import Expectation, Program, Report, Verdict
from judge.text import decode

_FIND_MODULES = (
    "import importlib.util, sys\n"
    "print(*(name for name in sys.argv[1:] if not importlib.util.find_spec(name)))\n"
)


class Verified(NamedTuple):
    """A solution that was judged. It is as expected if there are no `disagreements`."""

    expectation: Expectation
    report: Report
    disagreements: list[str]

    @property
    def uncaught(self) -> bool:
        """Whether the solution should fail, and yet passes every case."""
        return self.report.verdict is Verdict.AC and Verdict.AC not in self.expectation.verdicts


class Skipped(NamedTuple):
    """A solution that cannot be judged on this machine."""

    problem: str
    submission: str
    language: str | None
    reason: str


def verify_one(
    prepared: PreparedProblem,
    expectation: Expectation,
    progress: Progress = silent,
    every_case: bool = False,
) -> Verified | Skipped:
    """Judges a solution, and compares the report with the expectation.

    An expectation may have alternatives, such as another language to run the file under. The first
    that is met is returned, or else the first of all. Judging goes on after a failure only where a
    rule needs the later cases.
    """
    if reason := why_not(prepared, expectation):
        return Skipped(prepared.problem.id, expectation.name, expectation.program.language, reason)
    prepared = prepared.for_jury(expectation.program)
    reports: dict[tuple[Program, bool], Report] = {}
    outcomes, problem = [], prepared.problem
    named = (group for group in problem.root.groups() if group.name in dict(expectation.groups))
    every_case = every_case or any(group.requires or not problem.scored for group in named)
    for way in (expectation, *expectation.otherwise):
        key = way.program, every_case or any(rule.needs_every_case for rule in way.rules)
        if key not in reports:
            report = prepared.judge(prepared.gather(way.program), Options(key[1]), progress)
            reports[key] = report.named(way.name)
        outcomes.append(Verified(way, reports[key], disagreements(way, reports[key])))
        if not outcomes[-1].disagreements:
            return outcomes[-1]
    return outcomes[0]


def why_not(prepared: PreparedProblem, expectation: Expectation) -> str:
    """Why a solution cannot be judged on this machine, or ""."""
    if expectation.skip:
        return expectation.skip
    problem = prepared.problem
    try:
        solution = prepared.gather(expectation.program)
        if solution.fault:
            return ""  # it is CE on any machine
        language = prepared.languages.named(solution.language)
    except Unsupported as error:
        if expectation.program.language and problem.authoring.case_folder:  # a typo is no skip
            raise UsageError(f"under {expectation.name}: {error}", problem.path) from None
        return error.text.partition(";")[0]
    try:
        tools = prepared.toolchain(language)
    except Unsupported as error:
        return error.text
    if not expectation.needs or not language.owns("a.py"):
        return ""
    with prepared.executor.temporary_folder() as folder:
        (folder / "probe.py").write_text(_FIND_MODULES)
        probe = prepared.tool(Program(folder / "probe.py", language.name), "probe")
    run = prepared.run_tool(probe, expectation.needs)
    missing = " ".join(expectation.needs) if run.status else decode(run.output.content()).strip()
    return missing and f"needs {missing}; run `{tools.program} -m pip install {missing}`"
