"""The inputs that `explain` may try: a description's shapes, or a generator's seeds."""

import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from random import Random

from judge.authoring.tools import Refused
from judge.cases.descriptions import located
from judge.errors import UsageError
from judge.inputs.shape_space import Hints, ShapeSpace
from judge.inputs.traits import Attack, Shape
from judge.judging.prepared import PreparedProblem
from judge.model import Case, Problem
from judge.search.sources import Inputs, SizedInput

GENERATOR = "generator"  # the name of whatever the generator makes
_SEEDS = (1, 2, 3)  # a generator may take its size as an upper end
TINY_SHARE = 2**-15  # of the largest size; a run on it is all start-up
_SHORT = 1000  # bytes; a generator whose largest input is shorter may be ignoring its SIZE


@dataclass(frozen=True)
class Family:
    """Inputs that differ only in size. Two families are equal if their `key` is."""

    key: object
    name: str = field(compare=False)
    # Takes a share of the largest size. Raises Refused.
    make: Callable[[float], SizedInput] = field(compare=False)
    shape: Shape | None = field(compare=False, default=None)
    weight: int = field(compare=False, default=1)  # see `ShapeSpace.weight`


class Scope:
    """The inputs of one group, or of the whole problem."""

    named: list[Family]  # those that a report lists if they were not tried
    base: Family  # the plainest, which is tried first

    def __init__(self, group: str, case: Case) -> None:
        self.group, self.case = group, case  # the case has its limits

    def starts(self, hints: Callable[[], Hints]) -> list[Family]:
        """Returns the families to try first, in order. `hints` takes time, so it may be left."""
        return self.named

    def varied(self, slowest: Sequence[Family], rng: Random) -> Family | None:
        """Returns a family that is like some slow ones, if there is a way to make one."""
        return None

    def simpler(self, family: Family) -> Iterator[Family]:
        """Yields the families that lack one of this one's choices."""
        return iter(())

    def control(self, family: Family) -> Family | None:
        """Returns the family with its attacks made harmless, or None if it has none."""
        return None


class _Described(Scope):
    def __init__(self, problem: Problem, group: str, inputs: Inputs) -> None:
        super().__init__(group, inputs.case)
        assert inputs.described
        self._inputs, self._source = inputs, inputs.described
        with located(problem):
            self._space = ShapeSpace(self._source.description, Hints())
        self.named = list(map(self._family, self._space.named))
        self.base = self._family(self._space.base)

    def starts(self, hints: Callable[[], Hints]) -> list[Family]:
        self._space = ShapeSpace(self._source.description, hints())
        return list(map(self._family, self._space.starts()))

    def varied(self, slowest: Sequence[Family], rng: Random) -> Family:
        return self._family(self._space.varied([one.shape for one in slowest if one.shape], rng))

    def simpler(self, family: Family) -> Iterator[Family]:
        if (shape := family.shape) and not shape.text:
            yield from (self._family(shape.without(trait)) for trait, _ in shape.choices)

    def control(self, family: Family) -> Family | None:
        if not ((shape := family.shape) and (attack := shape.attack)):
            return None
        harmless = {trait: one.control() for trait, one in shape.choices if isinstance(one, Attack)}
        # The shape keeps its name, which seeds the rest of the input.
        return replace(self._family(shape.with_choices(harmless)), name=attack.control().name)

    def _family(self, shape: Shape) -> Family:
        make = functools.partial(self._make, shape)
        return Family(shape.choices, shape.name, make, shape, self._space.weight(shape))

    def _make(self, shape: Shape, share: float) -> SizedInput:
        try:
            given = self._source.largest(shape, share)
        except UsageError as error:  # The other shapes may still be of use.
            raise Refused(error.text) from None
        self._inputs.run_validators(given.data)
        return given


class _Generated(Scope):
    def __init__(self, inputs: Inputs, size: int) -> None:
        super().__init__("", inputs.case)
        assert inputs.generated
        self._inputs, self._source, self._size = inputs, inputs.generated, size
        self.named = [Family(one, GENERATOR, functools.partial(self._make, one)) for one in _SEEDS]
        self.base = self.named[0]

    def _make(self, seed: int, share: float) -> SizedInput:
        given = self._source.sized(seed, max(1, round(self._size * share)))
        self._inputs.validate(given.data)
        if share == 1 and given.data.size < _SHORT:
            tiny = self._make(seed, TINY_SHARE)
            if tiny.size < given.size and tiny.data.digest() == given.data.digest():
                raise Refused("the generator ignores SIZE, its second argument")
        return given


def scopes(prepared: PreparedProblem, size: int | None) -> list[Scope]:
    """`size` is that of the real tests, for the generator."""
    by_group = {group: Inputs(prepared, group, "largest") for group in _groups(prepared.problem)}
    found: list[Scope] = []
    seen = []
    for group, inputs in by_group.items():
        rules = inputs.described and (inputs.described.description, inputs.case.limits)
        if rules and rules not in seen:
            seen.append(rules)
            found.append(_Described(prepared.problem, group, inputs))
    if size:
        if not prepared.problem.authoring.generator:
            raise UsageError("--size is the SIZE for a generator; name one with --generator F")
        found.append(_Generated(max(by_group.values(), key=lambda one: one.case.limits), size))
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
