"""The kinds of large input that a problem allows: its description's shapes, or its generator's."""

import functools
from collections.abc import Callable
from typing import NamedTuple

from judge.authoring.tools import Refused
from judge.errors import UsageError
from judge.inputs.chooser import Shape
from judge.judging.prepared import PreparedProblem
from judge.model import Case, Problem
from judge.search.sources import Inputs, SizedInput

GENERATOR = "generator"  # the shape of whatever the generator makes
_SEEDS = (1, 2, 3)  # a generator may take its size as an upper end


class Family(NamedTuple):
    """Inputs of one shape."""

    shape: str
    # Takes a share of the largest size. None: the rules forbid the shape. Raises Refused.
    make: Callable[[float], SizedInput | None]


class Scope(NamedTuple):
    """The inputs of one group, or of the whole problem."""

    group: str
    case: Case  # has its limits
    families: list[Family]


def scopes(prepared: PreparedProblem, size: int | None) -> list[Scope]:
    """`size` is that of the real tests, for the generator."""
    by_group = {group: Inputs(prepared, group, "largest") for group in _groups(prepared.problem)}
    found: list[Scope] = []
    seen = []
    for group, inputs in by_group.items():
        if (described := inputs.described) and (
            described.description,
            inputs.case.limits,
        ) not in seen:
            seen.append((described.description, inputs.case.limits))
            shaped = [
                Family(shape.name, functools.partial(_of_shape, inputs, shape))
                for shape in described.shapes()
            ]
            found.append(Scope(group, inputs.case, shaped))
    if size:
        if not prepared.problem.authoring.generator:
            raise UsageError("--size is the SIZE for a generator; name one with --generator F")
        inputs = max(by_group.values(), key=lambda inputs: inputs.case.limits)
        makers = (functools.partial(_from_generator, inputs, seed, size) for seed in _SEEDS)
        found.append(Scope("", inputs.case, [Family(GENERATOR, make) for make in makers]))
    return found


def _groups(problem: Problem) -> list[str]:
    """Those that real tests lie in. Where groups set points or limits, none may lie outside."""
    groups = list(problem.root.as_listed().groups())
    outside = any(isinstance(one, Case) and not one.sample for one in problem.root.members)
    if any(group.points for group in groups):
        groups = [group for group in groups if group.points]
    elif all(group.limits in (None, problem.limits) for group in groups):
        outside = True
    return [*([""] if outside else []), *(group.name for group in groups)]


def _of_shape(inputs: Inputs, shape: Shape, share: float) -> SizedInput | None:
    assert inputs.described
    try:
        given = inputs.described.largest(shape, share)
    except UsageError as error:  # The other shapes may still be of use.
        raise Refused(error.text) from None
    if given:
        inputs.run_validators(given.data)
    return given


def _from_generator(inputs: Inputs, seed: int, size: int, share: float) -> SizedInput:
    assert inputs.generated
    given = inputs.generated.sized(seed, max(1, round(size * share)))
    inputs.validate(given.data)
    return given
