"""Finds the values that meet a variable's conditions.

A condition may be any arithmetic, so this is a search. Two kinds are solved outright: a comparison
such as `x < y` or `abs(x - y) <= k` cuts the range, and `x % k = r` gives the range a step. The
rest is branch and bound. Interval arithmetic rules out whole stretches of what is left, and a short
stretch is tried value by value. The search gives up after a fixed number of stretches, so it may
miss a rare value, such as a large divisor.

All numbers here are in the units of a Value. For a word, they are its length.
"""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Collection, Iterator, Sequence

from judge.inputs import primes
from judge.inputs.arithmetic import Expression, Number, Values
from judge.inputs.description import Condition, Domain

# Whether some number between two ends, both included, may do. It is exact if the ends are equal.
Test = Callable[[int, int], bool]

_MIRRORED = {"<": ">", "<=": ">=", "=": "=", ">=": "<=", ">": "<"}
_SHORT_STRETCH, _MOST_STRETCHES = 16, 500
_MOST_COUNTED = 10_000


def _sides(condition: Condition) -> tuple[Expression, str, Expression] | None:
    """Turns a comparison so that the variable is on its left, if only one side has it."""
    if (sign := condition.test.sign) in _MIRRORED:
        left, right = condition.test.operands
        for own, turned, other in ((left, sign, right), (right, _MIRRORED[sign], left)):
            if condition.name not in other.names:
                return own, turned, other
    return None


def sign_of(condition: Condition) -> str:
    """Returns the sign that follows the variable, if it stands alone on one side, or else ""."""
    sides = _sides(condition)
    return sides[1] if sides and sides[0].is_just(condition.name) else ""


def _bounds(
    name: str, side: Expression, sign: str, bound: Number, values: Values
) -> Iterator[tuple[str, Number]]:
    """Yields the bounds on a variable that follow from comparing `side` with `bound`.

    Terms that are added or subtracted go over to the other side. An upper bound on a `max` holds
    for each of its operands, and `abs` is compiled as a `max`. Anything else yields nothing.
    """
    if side.is_just(name):
        yield sign, bound
    elif side.sign == "max" and sign in ("<", "<=", "="):
        for operand in (one for one in side.operands if name in one.names):
            yield from _bounds(name, operand, "<" if sign == "<" else "<=", bound, values)
    elif side.sign in ("+", "-"):
        left, right = side.operands
        if name not in right.names:
            term = right.value(values) if side.sign == "+" else -right.value(values)
            yield from _bounds(name, left, sign, bound - term, values)
        elif name not in left.names and side.sign == "+":
            yield from _bounds(name, right, sign, bound - left.value(values), values)
        elif name not in left.names:
            yield from _bounds(name, right, _MIRRORED[sign], left.value(values) - bound, values)


def _step(condition: Condition, values: Values) -> tuple[int, int]:
    """Returns the k and the r of `x % k = r`. For any other condition, they are 1 and 0."""
    if condition.test.sign == "=" and condition.test.operands[0].sign == "%":
        (own, modulus), remainder = condition.test.operands[0].operands, condition.test.operands[1]
        if own.is_just(condition.name) and condition.name not in modulus.names | remainder.names:
            return max(int(modulus.value(values)), 1), int(remainder.value(values))
    return 1, 0


def candidates(domain: Domain, values: Values, low: int, high: int) -> range:
    """Returns the part of a range that the conditions which can be solved outright allow."""
    step, remainder = 1, 0
    for condition in domain.conditions:
        with contextlib.suppress(ArithmeticError):  # It may look back at a value that is not there.
            if not (sides := _sides(condition)):
                continue
            own, sign, other = sides
            # They are listed first, since none holds if a look back fails for a later one.
            bounds = list(_bounds(condition.name, own, sign, other.value(values), values))
            for sign, bound in bounds:
                above, below = domain.scaled(bound, bound)
                low = max(low, {">": below + 1, ">=": above, "=": above}.get(sign, low))
                high = min(high, {"<": above - 1, "<=": below, "=": below}.get(sign, high))
            if not domain.digits:
                step, remainder = max((step, remainder), _step(condition, values))
    return range(low + (remainder - low) % step, high + 1, step)


def test_of(name: str, domain: Domain, values: Values) -> Test:
    """Returns the test of a variable's conditions and of its `except`."""
    tried = dict(values)

    def may_hold(low: int, high: int) -> bool:
        if low < high:
            tried[name] = domain.number(low), domain.number(high)
            return all(
                one.test.span(tried)[1] or one.unfinished and _is_waived(one, tried)
                for one in domain.conditions
            )
        tried[name] = number = domain.number(low)
        try:
            for condition in domain.conditions:
                if not condition.holds(tried):
                    return False
            return all(number != one.value(tried) for one in domain.excepted)
        except ZeroDivisionError:
            return False

    return may_hold


def _is_waived(condition: Condition, spans: Values) -> bool:
    """Whether a condition holds for want of an earlier value, which its span does not show."""
    with contextlib.suppress(ArithmeticError):
        return condition.holds({**spans, condition.name: spans[condition.name][0]})
    return False


def both(first: Test, second: Test) -> Test:
    return lambda low, high: first(low, high) and second(low, high)


def between(numbers: range, low: int, high: int) -> range:
    """Returns those of some rising numbers that lie between two ends, both included."""
    low = max(low, numbers.start)
    start = low + (numbers.start - low) % numbers.step
    return range(start, min(high + 1, numbers.stop), numbers.step)


def nearest(wanted: int, numbers: range, test: Test) -> int | None:
    """Returns the highest number up to `wanted` that passes, or else the lowest above it.

    So a higher wish never gives a lower number, and a sorted array stays sorted.
    """
    below, above = (
        between(numbers, numbers.start, wanted),
        between(numbers, wanted + 1, numbers.stop),
    )
    found = first(below[::-1], test)
    return first(above, test) if found is None else found


def first(numbers: range, test: Test) -> int | None:
    """Returns the first of some numbers that passes. If it gives up, it still tries the last."""
    if not numbers or test(numbers[0], numbers[0]):
        return numbers[0] if numbers else None
    stack = [numbers[_SHORT_STRETCH:], numbers[1:_SHORT_STRETCH]]
    for _ in range(_MOST_STRETCHES):
        if not stack:
            return None
        if not (part := stack.pop()) or not test(*sorted((part[0], part[-1]))):
            continue
        if not part[_SHORT_STRETCH:]:
            if (found := next((one for one in part if test(one, one)), None)) is not None:
                return found
        else:  # The nearer piece is at most as long as the way that the search has come.
            length = min(part.index(part[-1]) // 2, numbers.index(part[0])) + 1
            stack += (part[length:], part[:length])
    return numbers[-1] if test(numbers[-1], numbers[-1]) else None


def are_fixed(domain: Domain, known: Collection[str]) -> bool:
    """Whether a variable's conditions are the same for all its values, once some are `known`."""
    looks_back = any(one.unfinished for one in domain.conditions)
    return not looks_back and all(name in known for name in domain.condition_names)


def moved(name: str, domain: Domain, wanted: Sequence[int], values: Values) -> list[int] | None:
    """Moves each value of a column to the nearest that meets its fixed conditions, if any does.

    Distinct values keep their order and stay distinct. From the highest, each goes below the one
    before; any that find no room there push the others up again.
    """
    plain = domain._replace(excepted=())
    numbers, test = candidates(plain, values, *domain.ends(values)), test_of(name, plain, values)
    found: dict[int, int] = {}
    limit = numbers.stop
    for value in sorted(set(wanted), reverse=True):
        is_known = not domain.distinct and limit <= value and found
        lower = (
            limit
            if is_known
            else first(
                between(numbers, numbers.start, min(value, limit - domain.distinct))[::-1], test
            )
        )
        found[value] = limit = numbers.start - 1 if lower is None else lower
    limit = numbers.start - domain.distinct
    for value in reversed(found):
        if found[value] < limit + domain.distinct:
            if (
                higher := first(between(numbers, limit + domain.distinct, numbers.stop), test)
            ) is None:
                return None
            found[value] = higher
        limit = found[value]
    return [found[value] for value in wanted]


def on_its_own(domain: Domain) -> Domain:
    """Returns a domain with only the conditions that use nothing but the variable itself."""
    own = tuple(one for one in domain.conditions if one.test.names == {one.name})
    return domain._replace(conditions=own, excepted=())


@functools.lru_cache(maxsize=256)
def most_values(domain: Domain, low: int, high: int) -> int:
    """Bounds from above how many values of a range meet the conditions of `on_its_own`."""
    if not (numbers := candidates(domain, {}, low, high)):
        return 0
    is_prime = any(
        one.test.sign == "prime" and one.test.operands[0].is_just(one.name)
        for one in domain.conditions
    )
    if is_prime and numbers[_MOST_COUNTED:] and high < primes.MOST_SIEVED and not domain.digits:
        return primes.count_among(between(numbers, 0, high))
    if numbers[_MOST_COUNTED:] or not domain.conditions or max(high, -low) >> 64:
        return numbers.index(numbers[-1]) + 1
    test = test_of(domain.conditions[0].name, domain, {})
    return sum(test(number, number) for number in numbers)
