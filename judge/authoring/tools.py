"""Runs a setter's programs: the validators, the generator and the reference solution."""

import functools
import threading
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from judge.cases import descriptions
from judge.errors import UsageError, short_path, warn
from judge.judging import casefiles
from judge.judging.executable import Executable
from judge.judging.prepared import PreparedProblem
from judge.model import Case, CaseResult, Program, Recipe, Verdict, case_names
from judge.sandbox.blob import Blob
from judge.solutions.reference import how_to_get_one, reference_of

if TYPE_CHECKING:
    from judge.inputs.description import Description

_REASON_BYTES = 1000
# A reference is tried on this many samples, and on as many other cases of up to `_SHORT` bytes.
_MOST_TRIED, _SHORT, _SECONDS_FOR_A_CASE = 10, 1000, 1.0


class Refused(UsageError):
    """An input that is not valid, or that one of the setter's programs failed on."""

    @property
    def reason(self) -> str:
        """The first line, to go within a sentence."""
        return self.text.partition("\n")[0].rstrip(":.")


class TooSlow(Refused):
    """The reference ran out of time or memory."""


class WrongCase(NamedTuple):
    """A case whose answer a reference does not give."""

    case: Case
    reason: str

    def __str__(self) -> str:
        if self.case.sample:
            return f"is itself wrong on the sample {self.case.name}: {self.reason}"
        return f"gets WA on the case {self.case.name}, so it or that answer is wrong: {self.reason}"


class ProblemTools:
    """Each program is built when it is first needed, and runs in the sandbox."""

    def __init__(self, prepared: PreparedProblem) -> None:
        self._prepared, self._problem = prepared, prepared.problem
        self._vetting, self._is_vetted = threading.Lock(), False

    @functools.cached_property
    def reference(self) -> Program | None:
        """The spec's reference, or else the brute force. Raises UsageError if there are two."""
        return reference_of(self._problem, self._prepared.settings)

    def case(self, name: str) -> Case:
        return self._problem.new_case(name, Path(f"{name}.in"))

    def description(self, group: str = "") -> "Description | None":
        return descriptions.description(self._problem, group)

    def validate(self, given: Blob, case: Case) -> None:
        """Raises Refused if the description or a validator objects to the input."""
        group = case_names.group_of(case.name)
        if reason := descriptions.broken_rule(self._problem, group, given):
            if descriptions.has_guesses(self._problem):
                spec = short_path(self._problem.path)
                reason += f"\nIf the statement allows this input, correct the guesses in {spec}."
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
            files = self._problem.files_for(case)
            run = self._prepared.run_tool(built, args, given, files=files, successes=accepts)
            if run.status not in accepts:
                said = run.stderr or built.tidy(run.output.read(0, _REASON_BYTES))
                reason = said.strip() or run.ending
                raise Refused(f"the validator {built.name} refuses the input: {reason}")

    def generate(self, recipe: Recipe) -> Blob:
        """Runs a generator with the recipe's arguments, and returns the input that it makes."""
        built = self._prepared.tool(recipe.generator, "generator")
        data = self._problem.data
        run = self._prepared.run_tool(built, recipe.args, files=data, output_file=recipe.file)
        if run.status:
            call = " ".join((built.name, *recipe.args))
            raise Refused(f"the generator failed: `{call}` {run.ending}\n{run.stderr}".strip())
        return Blob.filled(casefiles.cleaned(run.output, built.name))

    def answer(self, given: Blob, case: Case, seconds: float = 0) -> Blob:
        """Runs the reference on an input, and returns its output or the interactor's record of it.

        Unless `seconds` says otherwise, the reference may take as long as any of the setter's
        programs, even if that is over the time limit. An interactive problem with no checker needs
        no answer, and gets an empty one. Under `checker: regex` the output is escaped.
        """
        problem = self._problem
        if problem.interactor and not (problem.checkers and self.reference):
            return Blob.of()
        if not self.reference:
            text = "names no `reference` solution to write the answer"
            raise UsageError(f"{text}; give the answer, or {how_to_get_one(problem)}", problem.path)
        built = self._prepared.tool(self.reference, "reference")
        if not problem.authoring.reference:
            self._vet_brute_force(self.reference, built, case)
        rules = case.with_time_limit(seconds or max(case.limits.time, problem.tool_limits.time))
        result, output, _ = self._prepared.run(built, rules, given, timed=False)
        if result.verdict is not Verdict.AC:
            text = f"the reference {built.name} gets {result.verdict}: {result.message}"
            kind = TooSlow if result.verdict in (Verdict.TLE, Verdict.MLE) else Refused
            raise kind(f"{text}\n{result.stderr[-_REASON_BYTES:]}".strip())
        if problem.has_patterns:
            from judge.judging import regex_checker

            return regex_checker.escaped(output)
        return output

    def wrong_case(self, built: Executable, without: str = "") -> WrongCase | None:
        """Finds a sample, or else a short case, on which a reference gives a wrong answer.

        A brute force need not cope with every case, so a crash counts for nothing, and the first
        case that takes it long ends the check. The case called `without` is left out.
        """
        cases = [case for case in self._problem.cases if case.answer and case.name != without]
        samples = [case for case in cases if case.sample]
        sizes = {case.name: case.input.stat().st_size for case in cases if case.input.is_file()}
        short = [one for one in cases if not one.sample and 0 < sizes.get(one.name, 0) <= _SHORT]
        short.sort(key=lambda case: sizes[case.name])
        for case in samples[:_MOST_TRIED] + short[:_MOST_TRIED]:
            result = self.try_on_case(built, case, _SECONDS_FOR_A_CASE)
            if result.verdict is Verdict.WA:
                return WrongCase(case, result.message.partition("\n")[0])
            if result.verdict is Verdict.TLE:
                break
        return None

    def try_on_case(self, built: Executable, case: Case, seconds: float) -> CaseResult:
        """Judges a reference by a case's own answer, with this much time."""
        given = casefiles.read_input(case.input, self._problem.windows_text)
        answer = casefiles.read_answer(case.answer, self._problem.windows_text)
        hurried = case.with_time_limit(seconds)
        return self._prepared.run(built, hurried, given, answer, timed=False).result

    def _vet_brute_force(self, brute: Program, built: Executable, case: Case) -> None:
        """Nobody has vouched for a file that is the reference by its name, so the cases must.

        Only a sample stops it. Another case may have its answer from this very file, before a fix.
        """
        with self._vetting:
            if self._is_vetted:
                return
            wrong = self.wrong_case(built, without=case.name)
            if wrong and wrong.case.sample:
                text = f"the brute force {wrong}\nIts answers cannot be trusted, so mend it first."
                if not self._problem.checkers:
                    text += " If several answers are right, the problem needs a `checker`."
                raise UsageError(text, brute.path)
            warn(f"note: the reference is {short_path(brute.path)}")
            if wrong:
                warn(f"note: the brute force {wrong}")
            self._is_vetted = True
