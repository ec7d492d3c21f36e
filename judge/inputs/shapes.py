"""Whole inputs: random ones, the smallest, and the largest of each shape.

Every one is validated before it is given out, and a seed always gives the same.

An input is bounded twice. Its budget of values steers the choice of sizes, so it is never passed.
Its bytes depend on the values drawn, so a `Meter` counts them and stops the attempt in time. One of
the largest inputs is then begun again, with a budget that values of that length can fit.
"""

import gc
import math
from fractions import Fraction
from random import Random
from typing import NamedTuple

from judge.inputs import feasibility, named_shapes, numerals
from judge.inputs.arithmetic import Values
from judge.inputs.captions import caption
from judge.inputs.chooser import ValueChooser
from judge.inputs.description import Description, DescriptionError, Invalid, Written
from judge.inputs.feasibility import BUDGET, GaveUp, OverBudget, Stuck
from judge.inputs.fitting import Pace
from judge.inputs.generate import Writer
from judge.inputs.graphs import Numbering
from judge.inputs.levels import Reach
from judge.inputs.lookups import Missing
from judge.inputs.meter import MOST_BYTES, Full
from judge.inputs.notation import describe
from judge.inputs.roles import Roles
from judge.inputs.traits import NUMBERING, Kind, Shape, Tests
from judge.inputs.validate import validate
from judge.names import size_text

MOST_VALUES = 5_000_000
_MOST_TRIES, _MOST_WORK = 300, 600_000  # for one input; the work is in values
_LONGEST_SIZE = 100  # digits; a longer number is no measure of an input, and overflows a float
_LARGE = 50_000  # values
_MOST_CUTS = 6  # of the budget, for one input
_OVER_VALUES = (
    f"the judge makes an input of about {MOST_VALUES:,} values "
    f"or {MOST_VALUES * feasibility.LETTERS_PER_VALUE:,} letters at most"
)
_OVER_BYTES = f"the judge makes an input of {size_text(MOST_BYTES)} at most, less with long numbers"
_OVER_DIGITS = f"the judge makes a number of {numerals.MOST_DIGITS:,} digits at most"


class NotMade(DescriptionError):
    """The input that was asked for cannot be made, though others may be."""


class TooLarge(NotMade):
    """The input that was asked for is beyond the bounds on generation."""

    def __init__(self, why: str, description: Description) -> None:
        text = f"the input is too large to make: {why}; write a generator for it"
        super().__init__(text, description.items[0].line)

    def __reduce__(self) -> tuple[type[NotMade], tuple[str, int]]:
        return NotMade, (self.text, self.line)


class Made(NamedTuple):
    data: bytes
    size: int  # the value of `size_name`
    size_name: str
    text: str  # such as "a path of 200,000 nodes"
    cut: str  # why it is smaller than the rules allow, if it is

    @property
    def capped(self) -> bool:
        return bool(self.cut)


def sample(description: Description, seed: int, size: int, wide: bool = True) -> bytes:
    """A random input with sizes up to about `size`. Unless `wide`, its values are small too.

    Raises TooLarge, or another DescriptionError if the rules cannot be met.
    """
    roles, rng = Roles(description), Random(f"{seed} {size}")
    least = int(roles.needs[BUDGET])
    work, attempt, error = 0, 0, DescriptionError("", 0)
    while attempt < 3 or (attempt < _MOST_TRIES and work < _MOST_WORK):
        # Where no small input meets the rules, a larger one may.
        most = size << min(max(attempt - 10, 0) // 4, 12) if attempt % 2 else size
        reach = Reach(
            dict.fromkeys(roles.lengths, most), False, near=2 + size, wide=wide or attempt > 9
        )
        try:
            return _attempt(description, roles, None, reach, 40 + 10 * most, rng, attempt)[0]
        except Full:
            raise TooLarge(_OVER_BYTES, description) from None
        except Stuck as stuck:
            error = stuck.as_error()
        except Invalid as invalid:
            rule = invalid.rule
            error = (
                Stuck.on(rule).as_error()
                if rule
                else DescriptionError(invalid.text, description.items[0].line)
            )
        work, attempt = work + least + most, attempt + 1
    raise error


def smallest(description: Description) -> bytes:
    roles = Roles(description)
    least = Reach(dict.fromkeys(description.domains, 0), full=False, near=1)
    try:
        return _attempt(description, roles, named_shapes.LOWEST, least, 0, Random(0))[0]
    except (Stuck, Invalid):
        return min((sample(description, seed, 1) for seed in range(10)), key=len)
    except Full:  # the lowest values are long, but those near zero may be short
        return sample(description, 0, 1, wide=False)


def largest(description: Description, shape: Shape, share: float = 1.0) -> Made:
    """`share` scales the large sizes down. Raises NotMade, which names the rule or the bound."""
    roles, budget, part = Roles(description), MOST_VALUES, Fraction(share)
    for _ in range(_MOST_CUTS):
        try:
            made = _largest(description, roles, shape, part, budget)
        except Full as full:
            if not budget:
                break
            budget = max(min(full.fitting - int(roles.needs[BUDGET]), budget // 2), 0)
            continue
        except NotMade:
            if budget == MOST_VALUES:
                raise
            break
        return made if budget == MOST_VALUES else made._replace(cut=_OVER_BYTES)
    raise TooLarge(_OVER_BYTES, description)


def largest_in_worker(written: Written, shape: Shape, share: float) -> Made:
    """As `largest`, for a process that does nothing else.

    The collector of cycles is off meanwhile. It would go over millions of rows again and again.
    """
    gc.disable()
    try:
        return largest(describe(*written), shape, share)
    finally:
        gc.enable()


def may_be_large(description: Description) -> bool:
    """Whether the largest inputs may take longer to make than a process takes to start."""
    roles = Roles(description)
    return math.prod(max(roles.tops.get(name, 1), 1) for name in roles.lengths) >= _LARGE


def _largest(
    description: Description, roles: Roles, shape: Shape, part: Fraction, budget: int
) -> Made:
    """Within one budget of values. Raises Full or NotMade."""
    leading = roles.leading()
    top = roles.tops.get(leading[0], 0) if leading else 0
    scaled = [name for name in leading if roles.tops.get(name, 0) ** 2 >= top]
    tests = shape.option(Kind.TESTS)
    capped = [*scaled, *(sorted(roles.tests) if tests is not Tests.ONE else ())]
    caps = {name: max(math.floor(roles.tops.get(name, 0) * part), 1) for name in capped}
    reach, rng = Reach(caps, full=True, near=100, share=part), Random(shape.name)
    obstacle, rule, asked = "", "the rules", shape
    for attempt in range(4):
        if attempt == 3 and roles.graphs:  # the nodes may have rules that only their order meets
            shape = shape.with_choices({NUMBERING: Numbering.IN_ORDER})
        try:
            data, writer = _attempt(description, roles, shape, reach, budget, rng, attempt)
        except OverBudget:
            obstacle = _OVER_VALUES if budget == MOST_VALUES else _OVER_BYTES
            continue
        except (Stuck, Invalid) as error:
            obstacle = obstacle or (_OVER_DIGITS if roles.too_long else "")
            rule = error.args[0] if isinstance(error, Stuck) else str(error.rule or rule)
            if isinstance(error, GaveUp):
                break
            continue
        name = max(scaled, key=lambda name: writer.largest.get(name, 0), default="")
        if tests is Tests.MANY and roles.tests:
            name = min(roles.tests)
        cut = _OVER_VALUES if writer.held_back else _OVER_DIGITS if roles.too_long else ""
        text = caption(description, roles, asked, writer.largest, writer.unmet())
        size = writer.largest.get(name, 0)
        if numerals.digits(size) > _LONGEST_SIZE:
            size, name = len(data), "bytes"
        return Made(data, size, name, text, cut)
    if obstacle:
        raise TooLarge(obstacle, description)
    text = f"no large input was found that meets {rule}; lower its size, or write a generator"
    raise NotMade(text, description.items[0].line)


def _attempt(
    description: Description,
    roles: Roles,
    shape: Shape | None,
    reach: Reach,
    budget: int,
    rng: Random,
    attempt: int = 0,
) -> tuple[bytes, Writer]:
    """An input with at most `budget` values beyond the least that it needs.

    With no shape, its traits are random. Successive attempts take each `Pace` in turn.
    """
    values: Values = feasibility.allowances(description)
    needs = roles.needs
    if needs[BUDGET] > 4 * MOST_VALUES:
        raise TooLarge(f"the smallest input has over {4 * MOST_VALUES:,} values", description)
    values = {key: max(needs[key], math.ceil(most * reach.share)) for key, most in values.items()}
    values[BUDGET] = needs[BUDGET] + budget
    chooser = ValueChooser(description, roles, shape, reach, rng)
    writer = Writer(description, roles, chooser, list(Pace)[attempt % len(Pace)])
    try:
        writer.block(description.items, values, {})
    except ZeroDivisionError:
        raise Stuck("a rule that divides by zero", description.items[0].line) from None
    except Missing as missing:
        raise Stuck(f"a rule for which {missing}", description.items[0].line) from None
    except OverflowError:
        text = "a rule whose numbers are too large to work out"
        raise Stuck(text, description.items[0].line) from None
    data = "\n".join([*writer.lines, ""]).encode()
    writer.lines.clear()  # validation needs the memory
    validate(description, data)
    return data, writer
