"""The kinds of large input that a problem allows: its description's shapes, or its generator's."""

import functools
from collections.abc import Callable
from typing import NamedTuple

from judge.authoring.tools import ProblemTools, Refused
from judge.errors import UsageError
from judge.inputs import shapes
from judge.inputs.chooser import Shape
from judge.inputs.description import Description, DescriptionError
from judge.judging.prepared import PreparedProblem
from judge.model import Case, Problem, Recipe, case_names
from judge.sandbox.blob import Blob
from judge.workflows.solve.explain.stopwatch import Input

GENERATOR = "generator"  # the shape of whatever the generator makes
_SEEDS = (1, 2, 3)  # a generator may take its size as an upper end


class Family(NamedTuple):
    """Inputs of one shape."""

    shape: str
    # Takes a share of the largest size. None: the rules forbid the shape. Raises Refused.
    make: Callable[[float], Input | None]


class Scope(NamedTuple):
    """The inputs of one group, or of the whole problem."""

    group: str
    case: Case  # has its limits
    families: list[Family]


def scopes(prepared: PreparedProblem, size: int | None) -> list[Scope]:
    """`size` is that of the real tests, for the generator."""
    problem, setter = prepared.problem, ProblemTools(prepared)
    cases = {group: setter.case(case_names.join(group, "largest")) for group in _groups(problem)}
    found: list[Scope] = []
    seen = []
    for group, case in cases.items():
        description = setter.description(group)
        if description and (description, case.limits) not in seen:
            seen.append((description, case.limits))
            shaped = [
                Family(shape.name, functools.partial(_of_shape, prepared, case, description, shape))
                for shape in shapes.applicable(description)
            ]
            found.append(Scope(group, case, shaped))
    if size:
        if not problem.authoring.generator:
            raise UsageError("--size is the SIZE for a generator; name one with --generator F")
        case = max(cases.values(), key=lambda case: case.limits)
        makers = (functools.partial(_from_generator, prepared, case, seed, size) for seed in _SEEDS)
        found.append(Scope("", case, [Family(GENERATOR, make) for make in makers]))
    return found


def generated(prepared: PreparedProblem, seed: int, size: int) -> Input:
    """Raises Refused."""
    generator = prepared.problem.authoring.generator
    assert generator
    data = ProblemTools(prepared).generate(Recipe("", generator, (str(seed), str(size))))
    return Input(data, size, "SIZE", f"the generator's input for seed {seed} and SIZE {size:,}")


def _groups(problem: Problem) -> list[str]:
    """Those that real tests lie in. Where groups set points or limits, none may lie outside."""
    groups = list(problem.root.as_listed().groups())
    outside = any(isinstance(one, Case) and not one.sample for one in problem.root.members)
    if any(group.points for group in groups):
        groups = [group for group in groups if group.points]
    elif all(group.limits in (None, problem.limits) for group in groups):
        outside = True
    return [*([""] if outside else []), *(group.name for group in groups)]


def _of_shape(
    prepared: PreparedProblem, case: Case, description: Description, shape: Shape, share: float
) -> Input | None:
    try:
        made = shapes.largest(description, shape, share)
    except DescriptionError as slip:
        raise Refused(slip.text) from None
    if not made:
        return None
    data = Blob.of(made.data)
    if prepared.problem.authoring.validators:
        ProblemTools(prepared).validate(data, case)
    return Input(data, made.size, made.size_name or "size", made.text, made.capped, made.cut)


def _from_generator(
    prepared: PreparedProblem, case: Case, seed: int, size: int, share: float
) -> Input:
    given = generated(prepared, seed, max(1, round(size * share)))
    ProblemTools(prepared).validate(given.data, case)
    return given
