"""A test for each expectation of each spec."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from judge.authoring.prepare import prepare
from judge.authoring.solutions import Skipped, verify_one
from judge.errors import JudgeError
from judge.formats import load, workspace
from judge.judging.executor import Executor
from judge.languages import settings
from judge.model import Expectation, Problem
from judge.names import safe
from judge.report import screen, submission
from judge.solutions.parts import whole_solutions


def pytest_sessionstart(session: pytest.Session) -> None:
    """With no path on the command line, the specs count even where `testpaths` leaves them out."""
    config, home = session.config, workspace.find()
    if home and config.args_source is not pytest.Config.ArgsSource.ARGS:
        specs = home / "problems"
        if not any(specs.is_relative_to(Path(arg).resolve()) for arg in config.args):
            config.args.append(str(specs))


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.parent.name == "problems" and file_path.suffix.lower() in workspace.SPEC_SUFFIXES:
        return Spec.from_parent(parent, path=file_path)
    return None


class Spec(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            problem = load.load(self.path)
            solutions = whole_solutions(problem, settings.load(problem.workspace))
        except JudgeError as error:
            raise self.CollectError(safe(str(error))) from None
        for one in solutions:
            name = screen.one_line(
                one.name + (f"[{one.program.language}]" if one.program.language else "")
            )
            yield Solution.from_parent(self, name=name, problem=problem, expectation=one)


class Solution(pytest.Item):
    def __init__(self, *, problem: Problem, expectation: Expectation, **others: Any) -> None:
        super().__init__(**others)
        self._problem, self._expectation = problem, expectation

    def runtest(self) -> None:
        if fault := self._fault():
            pytest.fail(safe(fault), pytrace=False)

    def _fault(self) -> str:
        if self._expectation.fault:
            return self._expectation.fault
        try:
            with Executor() as executor:
                outcome = verify_one(prepare(executor, self._problem), self._expectation)
        except JudgeError as error:
            return str(error)
        if isinstance(outcome, Skipped):
            pytest.skip(safe(outcome.reason))
        if not outcome.disagreements:
            return ""
        return "\n".join(
            [*outcome.disagreements, "", screen.plain(submission.lines(outcome.report))]
        )

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self._problem.id}: {self.name}"
