"""Generates distinct points: rounds of a repeat that differ in several values taken together."""

from collections.abc import Mapping
from random import Random

from judge.inputs.arithmetic import Values
from judge.inputs.description import INDEX, Domain, Points, Value
from judge.inputs.feasibility import Stuck
from judge.inputs.meter import Meter

_TRIES = 30  # For each point, on average.
_TRIES_TO_WIDEN = 4


def spread(
    rng: Random,
    meter: Meter,
    points: Points,
    domains: Mapping[str, Domain],
    drawn: Mapping[str, list[Value]],
    count: int,
    values: Values,
    counter: str,
) -> dict[str, list[Value]]:
    """Returns a column for each of the names, such that no point occurs twice.

    It starts from the columns that were already `drawn` to a pattern. A point that is taken moves
    to a random place nearby, so the pattern survives as far as it can. The distance doubles after
    every few failures, and stays that wide for later points. Raises Stuck when the tries run out.
    """
    found: dict[tuple[int, ...], None] = {}
    values, tries, width = dict(values), _TRIES * (count + 10), 1
    has_index = INDEX not in domains

    def near(index: int, reach: int) -> tuple[int, ...] | None:
        """Draws a point within `reach` of the drawn one. Returns None if it breaks a rule."""
        point = []
        for name in points.names:
            low, high = (domain := domains[name]).ends(values)
            if name in drawn:
                value = int(drawn[name][index])
                low, high = max(low, value - reach), min(high, value + reach)
            if low > high:
                return None
            point.append(rng.randint(low, high))
            values[name] = domain.number(point[-1])
            if domain.is_excepted(point[-1], values):
                return None
            if not all(one.holds(values) for one in domain.conditions):
                return None
        return tuple(point)

    for index in range(count):
        if has_index:
            values[INDEX] = index + 1
        if counter:
            values[counter] = index + 1
        point, failed = near(index, 0), 0
        while point is None or point in found:
            if (failed := failed + 1) > tries:
                raise Stuck.on(points.rule)
            if failed % _TRIES_TO_WIDEN == 0:
                width = min(2 * width, 4 * count)
            point = near(index, width)
        found[point], tries = None, tries - failed
        for name, value in zip(points.names, point, strict=True):
            if name not in drawn:
                meter.numbers(domains[name], value, value)
    return {name: [point[place] for point in found] for place, name in enumerate(points.names)}
