"""Generates the values of an array or a column, in the patterns and orders that break programs."""

import itertools
import math
from enum import Enum
from random import Random

from judge.inputs import draws
from judge.inputs.draws import uniform


class Numbers(Enum):
    """Which values an array or a column holds. A member's value is what a report calls it."""

    RANDOM = "random"
    LOWEST = "all at the lowest"
    HIGHEST = "all at the highest"
    SMALL = "small"  # Near zero, or near the end of the range that is nearest to zero.
    LARGE = "near the highest"
    EQUAL = "all equal"
    FEW = "a few that repeat"
    CONSECUTIVE = "consecutive"
    ENDS = "at the ends of the range"  # The two ends, their neighbours, and zero.
    SOME = "some that repeat"  # As many kinds as the root of their count.
    ANY_LENGTH = "of every length"
    LOWER_HALF = "in the lower half of the range"
    UPPER_HALF = "in the upper half of the range"
    NEAR_ROOT = "near the root of the highest"
    EVENLY_SPACED = "evenly spaced"
    ROUND = "multiples of a large power of two"
    ONE_HIGH = "small but for one"
    ONE_LOW = "near the highest but for one"
    SPREAD = "as far apart as they can be"  # In a line such as `l r`; `ValueChooser` resolves it.

    @property
    def repeats_values(self) -> bool:
        return self in (Numbers.EQUAL, Numbers.FEW, Numbers.SOME, Numbers.ENDS)


class Order(Enum):
    """How those values are arranged."""

    AS_DRAWN = "in no order"
    SORTED = "sorted"
    REVERSED = "in falling order"
    ORGAN_PIPE = "rising and then falling"
    ZIGZAG = "low and high by turns"
    VALLEY = "falling and then rising"
    ROTATED = "sorted but for the last"  # A permutation is then one cycle.
    SAWTOOTH = "in many sorted runs"
    TWICE = "with the first half repeated"
    MIRRORED = "with the first half mirrored"

    @property
    def repeats_values(self) -> bool:
        return self in (Order.TWICE, Order.MIRRORED)

    @property
    def starts_sorted(self) -> bool:
        """Whether it is made from the sorted values, so that their order as drawn is lost."""
        return not (self is Order.AS_DRAWN or self.repeats_values)


def near_zero(low: int, high: int, width: int) -> tuple[int, int]:
    """Returns the part of a range that is nearest to zero, at least `width` wide if it can be."""
    start = min(max(low, -width), max(low, high - width))
    return start, min(high, max(start + width, width))


def extent(pattern: object, low: int, high: int, count: int, near: int) -> tuple[int, int]:
    """Returns the part of a range that `count` numbers of a pattern stay within."""
    match pattern:
        case Numbers.LOWEST:
            return low, min(high, low + count)
        case Numbers.HIGHEST | Numbers.LARGE:
            return max(low, high - max(near, 2 * count)), high
        case Numbers.SMALL:
            return near_zero(low, high, max(near, 2 * count))
    return low, high


def numbers(rng: Random, pattern: Numbers, low: int, high: int, count: int, near: int) -> list[int]:
    """Draws numbers to a pattern. A value within `near` of an end counts as near that end."""
    match pattern:
        case Numbers.RANDOM:
            return uniform(rng, low, high, count)
        case Numbers.LOWEST | Numbers.HIGHEST:
            return [low if pattern is Numbers.LOWEST else high] * count
        case Numbers.SMALL:
            return uniform(rng, *near_zero(low, high, near), count)
        case Numbers.LARGE:
            return uniform(rng, max(low, high - near), high, count)
        case Numbers.LOWER_HALF:
            return uniform(rng, low, (low + high) // 2, count)
        case Numbers.UPPER_HALF:
            return uniform(rng, (low + high + 1) // 2, high, count)
        case Numbers.NEAR_ROOT:
            root = min(max(low, math.isqrt(max(high, 0))), high)
            return uniform(rng, root, min(high, root + abs(root) // 4), count)
        case Numbers.ANY_LENGTH:
            widths = (1 << rng.randint(0, (high - low).bit_length()) for _ in range(count))
            return [rng.randint(*near_zero(low, high, width)) for width in widths]
        case Numbers.ENDS:
            ends = (low, low, low + 1, 0, high - 1, high, high)
            return draws.choices(rng, [end for end in ends if low <= end <= high], count)
        case Numbers.EQUAL:
            return [rng.randint(low, high)] * count
        case Numbers.FEW:
            kinds = rng.choice((2, 3, count // 2 + 1)) if count < 100 else 5
            return draws.choices(rng, uniform(rng, low, high, kinds), count)
        case Numbers.SOME:
            return draws.choices(rng, uniform(rng, low, high, math.isqrt(count) + 1), count)
        case Numbers.CONSECUTIVE:
            start = max(low, min(0, high - count + 1))
            return drawn_from(rng, range(start, min(high + 1, start + count)), count)
        case Numbers.EVENLY_SPACED:
            step = max((high - low) // max(count, 1), 1)
            return drawn_from(rng, range(low, min(high + 1, low + step * count), step), count)
        case Numbers.ROUND:
            step = 1 << max(((high - low) // (count + 1)).bit_length() - 1, 0)
            return drawn_from(rng, multiples(step, low, high, count), count)
        case Numbers.ONE_HIGH:
            return [*numbers(rng, Numbers.SMALL, low, high, count, near)[1:], high][:count]
        case Numbers.ONE_LOW:
            return [*numbers(rng, Numbers.LARGE, low, high, count, near)[1:], low][:count]
    return uniform(rng, low, high, count)


def multiples(step: int, low: int, high: int, count: int) -> range:
    """Returns up to `count` multiples of a step in a range, from the first that is not negative."""
    first = -(-max(low, min(0, high - step * count)) // step) * step
    return range(first, min(high + 1, first + step * count), step)


def drawn_from(rng: Random, pool: list[int] | range, count: int) -> list[int]:
    """Takes the first values of a pool, over and over if it is short, and shuffles them."""
    values = list(itertools.islice(itertools.cycle(pool), count))
    if len(pool) > 1:
        draws.shuffle(rng, values)
    return values


def rising(rng: Random, low: int, high: int, count: int, distinct: bool) -> list[int]:
    """Draws random numbers in sorted order."""
    if distinct and high - low + 1 == count:
        return list(range(low, high + 1))
    found = draws.rising(rng, low, high, count)
    return sorted(made_distinct(rng, found, low, high, count)) if distinct else found


def distinct_numbers(
    rng: Random, pattern: Numbers, low: int, high: int, count: int, near: int
) -> list[int]:
    """Draws distinct numbers, as close to a pattern as they can be. The range must hold enough."""
    match pattern:
        case Numbers.LOWEST:
            return list(range(low, low + count))
        case Numbers.HIGHEST:
            return list(range(high, high - count, -1))
        case Numbers.SMALL:
            return made_distinct(rng, [], *near_zero(low, high, 2 * count), count)
        case Numbers.LARGE:
            return made_distinct(rng, [], max(low, high - 2 * count), high, count)
        case Numbers.RANDOM:
            return made_distinct(rng, [], low, high, count)
    values = made_distinct(rng, numbers(rng, pattern, low, high, count, near), low, high, count)
    return rng.sample(values, count)


def made_distinct(rng: Random, values: list[int], low: int, high: int, count: int) -> list[int]:
    """Drops the repeats among `values`, and adds random numbers until there are `count`."""
    found = dict.fromkeys(values)
    if high - low < 4 * count:
        free = [number for number in range(low, high + 1) if number not in found]
        if count < draws.LONG:
            return [*found, *rng.sample(free, count - len(found))]
        draws.shuffle(rng, free)
        return [*found, *free[: count - len(found)]]
    while len(found) < count:
        found |= dict.fromkeys(uniform(rng, low, high, count - len(found)))
    return list(found)


def arranged(order: Order, values: list[int], is_sorted: bool = False) -> list[int]:
    """Puts values in an order. It may change the list that it is given."""
    half = (len(values) + 1) // 2
    if order.starts_sorted and not is_sorted:
        values.sort()
    if order in (Order.REVERSED, Order.VALLEY):
        values.reverse()
    match order:
        case Order.TWICE | Order.MIRRORED:
            again = values[: len(values) - half]
            return values[:half] + (again if order is Order.TWICE else again[::-1])
        case Order.ZIGZAG:
            values[::2], values[1::2] = values[:half], values[half:][::-1]
        case Order.ORGAN_PIPE | Order.VALLEY:
            return values[::2] + values[1::2][::-1]
        case Order.ROTATED:
            return values[1:] + values[:1]
        case Order.SAWTOOTH:
            runs = math.isqrt(len(values))
            return [value for run in range(runs) for value in values[run::runs]]
    return values
