"""Runs a setter's programs: the validators, the generator and the reference solution."""

from functools import cached_property
from pathlib import Path

from judge.errors import UsageError
from judge.judging import casefiles, rules
from judge.judging import engine as engines
from judge.judging.case import Examiner
from judge.judging.engine import Engine
from judge.judging.executable import Executable
from judge.model import Case, Problem, Recipe, Verdict
from judge.sandbox.blob import Blob
from judge.sandbox.spec import RunResult

_REASON_BYTES = 1000


class Refused(UsageError):
    """An input that is not valid, or that one of the setter's programs failed on."""


class TooSlow(Refused):
    """The reference ran out of time."""


class Setter:
    def __init__(self, engine: Engine, problem: Problem) -> None:
        self._engine, self._problem = engine, problem

    @cached_property
    def _unchecked(self) -> Examiner:
        return Examiner(self._problem._replace(checkers=()), self._engine)

    def case(self, name: str) -> Case:
        return self._problem.new_case(name, Path(f"{name}.in"))

    def validate(self, given: Blob, case: Case) -> None:
        """Raises Refused, with the validator's reason."""
        for tool in self._problem.authoring.validators:
            built = self._engine.tool(tool.program, "validator")
            names = ("", tool.program.path.name, tool.program.path.stem)
            args = [arg for name, words in case.validator_args if name in names for arg in words]
            spec = built.spec(self._problem.tool_limits, (*args, *case.args))
            with self._engine.pool.slot() as slot:
                run, said = engines.run(
                    slot.helper, spec, given, built.furnish(slot.helper, case.files)
                )
            if run.status not in ((42,) if tool.protocol == "kattis" else (0, 42)):
                words = built.tidy(run.stderr[-_REASON_BYTES:] or said.read(0, _REASON_BYTES))
                reason = words.strip() or self._failure(run, built, "")
                raise Refused(f"the validator {built.name} refuses the input: {reason}")

    def generate(self, recipe: Recipe) -> Blob:
        built = self._engine.tool(recipe.generator, "generator")
        spec = built.spec(self._problem.tool_limits, recipe.args)
        with self._engine.pool.slot() as slot:
            run, output = engines.run(slot.helper, spec, Blob.of())
            made = Blob.left_by_run(slot.helper.folder / recipe.file) if recipe.file else output
        if run.status or not made:
            call = " ".join((built.name, *recipe.args))
            why = self._failure(run, built, built.tidy(run.stderr[-_REASON_BYTES:]))
            raise Refused(f"the generator failed: `{call}` {why}")
        return Blob.filled(casefiles.cleaned(made, built.name))

    def answer(self, given: Blob, case: Case) -> Blob:
        """What the reference prints, or what an interactor records of it."""
        problem = self._problem
        if problem.interactor and not (problem.authoring.reference and problem.checkers):
            return Blob.of()
        if not problem.authoring.reference:
            text = "names no `reference` solution to write the answer; add one, or give the answer"
            raise UsageError(text, problem.path)
        built = self._engine.tool(
            problem.authoring.reference._replace(include=problem.include), "reference"
        )
        time = max(case.limits.time, problem.tool_limits.time)
        case = case._replace(limits=case.limits._replace(time=time))
        examiner = self._unchecked
        with self._engine.pool.slot() as slot:
            result, output = examiner.attempt(slot, built, case, given, None)
        if result.verdict is not Verdict.AC:
            text = f"the reference {built.name} gets {result.verdict}: {result.message}"
            kind = TooSlow if result.verdict is Verdict.TLE else Refused
            raise kind(f"{text}\n{result.stderr[-_REASON_BYTES:]}".strip())
        return output

    def _failure(self, run: RunResult, built: Executable, said: str) -> str:
        failure = rules.failure(run, self._problem.tool_limits, built.language)
        return f"{failure.message if failure else rules.ending(run)}\n{said}".strip()
