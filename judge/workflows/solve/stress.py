"""`judge stress`: finds an input that a solution fails on, and then shrinks it."""

from typing import NamedTuple

from judge.errors import UsageError
from judge.judging.events import Progress, Stage, silent
from judge.judging.prepared import PreparedProblem
from judge.judging.variants import Variant
from judge.model import Program
from judge.search.constants import constants_of
from judge.search.draft import no_inputs_error
from judge.search.oracle import Oracle
from judge.search.shrink.failures import ShrunkFailure, shrink_failure
from judge.search.sources import Inputs
from judge.search.stress import Rounds, Stress, StressResult
from judge.search.variations import Variations
from judge.solutions.reference import reference_of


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


def stress(
    prepared: PreparedProblem, program: Program, plan: Plan, progress: Progress = silent
) -> Find:
    """Raises CompileError, and UsageError if the problem cannot make inputs or answer them."""
    problem, inputs = prepared.problem, Inputs(prepared, plan.group, "stress")
    if not (source := inputs.random_source):
        raise no_inputs_error(problem)
    if not (reference_of(problem, prepared.settings) or problem.interactor):
        text = "no reference solution is known; name one with --reference, or in the spec"
        raise UsageError(text, problem.path)
    solution = prepared.gather(program)
    built = prepared.build(solution, plan.variant)
    prepared.build_referees()
    oracle = Oracle(prepared, inputs.case)

    references = [prepared.gather(one) for one in [oracle.reference] if one]
    constants = constants_of(prepared, solution, *references)
    variations = Variations(problem, inputs, constants, plan.rounds.max_size)
    search = Stress(built, oracle, inputs, source, variations, plan.rounds)
    result = search.run(prepared.executor, progress)
    if not (found := result.counterexample):
        return Find(result)
    progress(Stage("shrinking it"))
    shrunk = shrink_failure(
        found.failure,
        built,
        inputs,
        oracle,
        seconds=plan.shrink_seconds,
        seed=found.seed,
        size=found.size,
        progress=progress,
    )
    return Find(result, shrunk, inputs.can_validate)
