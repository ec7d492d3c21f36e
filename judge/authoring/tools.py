"""Runs a setter's programs: the validators, the generator and the reference solution."""

from pathlib import Path

from judge.cases import descriptions
from judge.errors import UsageError
from judge.inputs.description import Description
from judge.inputs.tally import Tally
from judge.judging import casefiles
from judge.judging.prepared import PreparedProblem
from judge.model import Case, Recipe, Verdict, case_names
from judge.sandbox.blob import Blob

_REASON_BYTES = 1000


class Refused(UsageError):
    """An input that is not valid, or that one of the setter's programs failed on."""


class TooSlow(Refused):
    """The reference ran out of time or memory."""


class ProblemTools:
    """Each program is built when it is first needed, and runs in the sandbox."""

    def __init__(self, prepared: PreparedProblem) -> None:
        self._prepared, self._problem = prepared, prepared.problem

    def case(self, name: str) -> Case:
        return self._problem.new_case(name, Path(f"{name}.in"))

    def description(self, group: str = "") -> Description | None:
        return descriptions.description(self._problem, group)

    def validate(self, given: Blob, case: Case, tally: Tally | None = None) -> None:
        """Raises Refused if the description or a validator objects to the input."""
        group = case_names.group_of(case.name)
        if reason := descriptions.broken_rule(self._problem, group, given, tally):
            raise Refused(f"the input is not as described: {reason}")
        self.run_validators(given, case)

    def run_validators(self, given: Blob, case: Case) -> None:
        """As `validate`, for an input that is already known to fit the description."""
        for tool in self._problem.authoring.validators:
            built = self._prepared.tool(tool.program, "validator")
            names = ("", tool.program.path.name, tool.program.path.stem)
            args = [arg for name, words in case.validator_args if name in names for arg in words]
            is_ctd = tool.program.is_checktestdata  # which takes no arguments
            args = [] if is_ctd else [*args, *case.args]
            accepts = (42,) if tool.protocol == "kattis" and not is_ctd else (0, 42)
            run = self._prepared.run_tool(built, args, given, files=case.files, successes=accepts)
            if run.status not in accepts:
                said = run.stderr or built.tidy(run.output.read(0, _REASON_BYTES))
                reason = said.strip() or run.ending
                raise Refused(f"the validator {built.name} refuses the input: {reason}")

    def generate(self, recipe: Recipe) -> Blob:
        """Runs a generator with the recipe's arguments, and returns the input that it makes."""
        built = self._prepared.tool(recipe.generator, "generator")
        run = self._prepared.run_tool(built, recipe.args, output_file=recipe.file)
        if run.status:
            call = " ".join((built.name, *recipe.args))
            raise Refused(f"the generator failed: `{call}` {run.ending}\n{run.stderr}".strip())
        return Blob.filled(casefiles.cleaned(run.output, built.name))

    def answer(self, given: Blob, case: Case) -> Blob:
        """Runs the reference on an input, and returns its output or the interactor's record of it.

        The reference may take as long as any of the setter's programs, even if that is over the
        time limit. An interactive problem with no checker needs no answer, and gets an empty one.
        """
        problem = self._problem
        if problem.interactor and not (problem.authoring.reference and problem.checkers):
            return Blob.of()
        if not problem.authoring.reference:
            text = "names no `reference` solution to write the answer; add one, or give the answer"
            raise UsageError(text, problem.path)
        built = self._prepared.tool(problem.authoring.reference, "reference")
        time = max(case.limits.time, problem.tool_limits.time)
        case = case._replace(limits=case.limits._replace(time=time))
        result, output, _ = self._prepared.run(built, case, given, timed=False)
        if result.verdict is not Verdict.AC:
            text = f"the reference {built.name} gets {result.verdict}: {result.message}"
            kind = TooSlow if result.verdict in (Verdict.TLE, Verdict.MLE) else Refused
            raise kind(f"{text}\n{result.stderr[-_REASON_BYTES:]}".strip())
        return output
