"""`judge stress`: finds an input that a solution fails on, or takes a case, and shrinks it."""

from pathlib import Path
from typing import NamedTuple

from judge.authoring.tools import ProblemTools, Refused
from judge.cases.case_set import CaseSet
from judge.cases.descriptions import has_guesses
from judge.errors import JudgingError, UsageError, warn
from judge.judging import casefiles
from judge.judging.events import Progress, Stage, Step, silent
from judge.judging.prepared import PreparedProblem
from judge.judging.submission import check_cases
from judge.judging.variants import Variant
from judge.model import Case, Program, Solution, Verdict, case_names
from judge.sandbox.blob import Blob
from judge.search.constants import constants_of
from judge.search.oracle import Checks, Failure, Oracle, oracle_for
from judge.search.shrink.outcome import Hindrance, ShrunkFailure
from judge.search.sources import CaseSource, Inputs
from judge.search.stress import Rounds, Stress, StressResult
from judge.search.variations import Variations
from judge.solutions.reference import how_to_get_one

_STEM = "stress"
_BRUTE_FORCE_SECONDS = 1.0  # on a case, or on a part of one
_RUNS_AFTER_A_CASE = 200  # of random inputs, if no part of the case could be shown to fail


class Plan(NamedTuple):
    rounds: Rounds = Rounds()
    shrink_seconds: float = 30
    group: str = ""  # whose rules and limits an input is judged under
    variant: Variant = Variant.NORMAL


class Find(NamedTuple):
    """What the search found and, if that was a failure, what it was shrunk to."""

    search: StressResult
    shrunk: ShrunkFailure | None = None
    validated: bool = False  # whether a description or a validator accepted the shrunk input
    checks: Checks = Checks.ALL
    advice: str = ""  # how to get a reference, if there is none
    cases: tuple[str, ...] = ()  # the case that fails or, with no failure, those that pass
    case_input: Blob | None = None  # of the case that fails
    is_guessed: bool = False  # whether parts of the description are marked as guesses

    @property
    def original(self) -> Blob | None:
        """The failing input before it was shrunk."""
        found = self.search.counterexample
        return found.failure.given if found else self.case_input

    @property
    def is_changed(self) -> bool:
        """Whether shrinking changed the input. It may lower values and leave the length."""
        shrunk, original = self.shrunk, self.original
        return bool(shrunk and original and shrunk.failure.given.digest() != original.digest())


def stress(
    prepared: PreparedProblem, program: Program | Solution, plan: Plan, progress: Progress = silent
) -> Find:
    """Raises CompileError, and UsageError if the problem cannot make inputs."""
    inputs = Inputs(prepared, plan.group, _STEM)
    if not inputs.random_source:
        from judge.search.draft import no_inputs_error

        raise no_inputs_error(prepared.problem)
    # The launchers start while the solution is built and the reference is checked.
    prepared.executor.prestart(plan.rounds.runs, helpers=bool(inputs.generated))
    session = _Session(prepared, program, plan, progress)
    return session.search(inputs, oracle_for(prepared, inputs.case), plan.rounds)


def stress_cases(
    prepared: PreparedProblem,
    program: Program | Solution,
    cases: list[Case],
    plan: Plan,
    progress: Progress = silent,
) -> Find:
    """Shrinks the first of these cases that the solution fails. Raises as `stress` does."""
    session = _Session(prepared, program, plan, progress)
    progress(Stage("running the case", len(cases)))
    for case in cases:
        if failure := session.failure_on(case):
            find = session.shrink(case, failure)
            return find._replace(cases=(case.name,), case_input=failure.given)
        progress(Step(case.name))
    return Find(StressResult(len(cases), 0), cases=tuple(case.name for case in cases))


def save(cases: CaseSet, find: Find, group: str) -> Path | None:
    """Makes the failing input a case or, if it has no answer, keeps it apart from the cases."""
    if not find.shrunk:
        return None
    found = find.shrunk.failure
    if found.why_no_answer:
        return cases.keep_outside(_STEM, found.given)
    found_in = case_names.group_of(find.cases[0]) if find.cases else ""
    return cases.save_find(_STEM, found.given, found.answer, group, found_in)


class _Session:
    """One built solution, under one plan."""

    def __init__(
        self, prepared: PreparedProblem, program: Program | Solution, plan: Plan, progress: Progress
    ) -> None:
        self._prepared, self._plan, self._progress = prepared, plan, progress
        self._problem, self._tools = prepared.problem, ProblemTools(prepared)
        self._reference = self._tools.reference
        self._solution = prepared.gather(program)
        self._built = prepared.build(self._solution, plan.variant)
        prepared.build_referees()
        self._doubt_reference(program)

    def _doubt_reference(self, program: Program | Solution) -> None:
        """A brute force that is wrong on a sample stops the search. A named one gets a note."""
        if not self._reference or self._problem.interactor:
            return
        built = self._prepared.tool(self._reference, "reference")
        if isinstance(program, Solution):
            files = self._prepared.gather(self._reference).files
            is_itself = list(files.values()) == list(program.files.values())
        else:
            is_itself = self._reference.path.resolve() == program.path.resolve()
        if is_itself:
            warn(f"note: {built.name} is the reference too, so it is compared with itself")
        if self._problem.authoring.reference and (wrong := self._tools.wrong_case(built)):
            warn(f"note: the reference {built.name} {wrong}")

    def search(self, inputs: Inputs, oracle: Oracle, rounds: Rounds) -> Find:
        prepared, source = self._prepared, inputs.random_source
        assert source
        references = [prepared.gather(self._reference)] if self._reference else []
        constants = constants_of(prepared, self._solution, *references)
        variations = Variations(self._problem, inputs, constants, rounds.max_size)
        search = Stress(self._built, oracle, inputs, source, variations, rounds)
        result = search.run(prepared.executor, self._progress)
        if not (found := result.counterexample):
            return self._find(result, None, inputs, oracle)
        from judge.search.shrink.failures import shrink_failure  # which is slow to import

        self._progress(Stage("shrinking it"))
        why_no_answer = found.failure.why_no_answer
        shrunk = shrink_failure(
            found.failure,
            self._built,
            inputs,
            oracle.without_reference(why_no_answer) if why_no_answer else oracle,
            seconds=self._plan.shrink_seconds,
            seed=found.seed,
            size=found.size,
            progress=self._progress,
        )
        if shrunk.failure is not found.failure:
            shrunk = shrunk._replace(failure=oracle.answered(shrunk.failure))
        return self._find(result, shrunk, inputs, oracle)

    def failure_on(self, case: Case) -> Failure | None:
        """Judges the solution on a case, by the case's own answer."""
        check_cases(self._problem.only([case]))
        given = CaseSource(self._problem).read(case)
        answer = casefiles.read_answer(case.answer, self._problem.windows_text)
        result, output, _ = self._prepared.run(self._built, case, given, answer)
        if result.verdict is Verdict.JE:
            raise JudgingError(result.message)
        return None if result.verdict is Verdict.AC else Failure(given, answer, output, result)

    def shrink(self, case: Case, failure: Failure) -> Find:
        """If the reference can answer no part of the case that fails, searches as usual."""
        from judge.search.shrink.cases import shrink_case

        inputs = Inputs(self._prepared, self._plan.group or case_names.group_of(case.name), _STEM)
        try:
            inputs.validate(failure.given)
        except Refused as error:
            raise UsageError(f"cannot be shrunk, since {error.text}", case.input) from None
        is_named = self._problem.authoring.reference  # and so may be as fast as the limit asks
        seconds = max(_BRUTE_FORCE_SECONDS, case.limits.time if is_named else 0)
        oracle = oracle_for(self._prepared, inputs.case if self._plan.group else case, seconds)
        is_wrong_answer, one_run = failure.result.verdict is Verdict.WA, StressResult(1, 0)
        if is_wrong_answer and oracle.checks is Checks.RUN:
            whole = ShrunkFailure(failure, failure.given, Hindrance.NO_REFERENCE)
            return self._find(one_run, whole, inputs, oracle)._replace(checks=Checks.ALL)
        self._progress(Stage("shrinking it"))
        why_no_answer = self._why_no_answer(case, seconds)
        # A crash or a broken limit shows with no answer.
        needs_no_reference = bool(why_no_answer) and not is_wrong_answer
        shrunk = shrink_case(
            failure,
            self._built,
            inputs,
            oracle.without_reference(why_no_answer) if needs_no_reference else oracle,
            answers_whole=needs_no_reference or not why_no_answer,
            seconds=self._plan.shrink_seconds,
            progress=self._progress,
        )
        is_stuck = shrunk.hindrance is Hindrance.SLOW_REFERENCE
        if is_stuck and inputs.random_source:
            few = self._plan.rounds._replace(runs=min(self._plan.rounds.runs, _RUNS_AFTER_A_CASE))
            if (other := self.search(inputs, oracle, few)).shrunk:
                return other
        shrunk = shrunk._replace(failure=oracle.answered(shrunk.failure))
        return self._find(one_run, shrunk, inputs, oracle)

    def _why_no_answer(self, case: Case, seconds: float) -> str:
        """Says why the reference cannot answer the whole case. Stops if it answers wrongly."""
        if not self._reference or self._problem.interactor:
            return ""
        built = self._prepared.tool(self._reference, "reference")
        result = self._tools.try_on_case(built, case, seconds)
        reason = result.message.partition("\n")[0]
        if result.verdict is Verdict.WA:
            text = f"the reference is itself wrong on the case {case.name}: {reason}"
            raise UsageError(f"{text}\nMend it, or the case's answer.", self._reference.path)
        is_answered = result.verdict is Verdict.AC
        return "" if is_answered else f"the reference {built.name} gets {result.verdict}: {reason}"

    def _find(
        self, result: StressResult, shrunk: ShrunkFailure | None, inputs: Inputs, oracle: Oracle
    ) -> Find:
        advice = "" if oracle.checks is Checks.ALL else how_to_get_one(self._problem)
        validated, is_guessed = bool(shrunk) and inputs.can_validate, has_guesses(self._problem)
        return Find(result, shrunk, validated, oracle.checks, advice, is_guessed=is_guessed)
