"""Lays out a solution's growth as a chart, which a template draws as SVG.

Both axes are logarithmic. A power of the size is then a straight line, and a projection that is a
hundred times the largest measurement still leaves those readable.
"""

import math
from typing import NamedTuple

from judge.workflows.solve.explain.fit import Fit, Point

_LEAST_TICKS, _MOST_TICKS = 3, 6
_MARGIN = 0.06  # of an axis, at each end


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int


class Chart(NamedTuple):
    """Everything is in the picture's own coordinates."""

    box: Box
    points: list[Point]
    line: list[Point]  # the two ends of the fit, if there is one
    projection: Point | None
    limit: float | None  # the height of the time limit, unless that is far off
    sizes: list[tuple[float, str]]  # the ticks
    times: list[tuple[float, str]]


class _Axis:
    def __init__(self, values: list[float], start: int, end: int) -> None:
        low, high = math.log10(min(values)), math.log10(max(values))
        margin = max(_MARGIN * (high - low), (1 - high + low) / 2)  # it spans a decade at least
        self._low, self._high, self._start, self._end = low - margin, high + margin, start, end

    def at(self, value: float) -> float:
        share = (math.log10(value) - self._low) / (self._high - self._low)
        return round(self._start + share * (self._end - self._start), 1)

    def ticks(self) -> list[float]:
        """The powers of ten or, if those are too few, their doubles and halves as well."""
        powers = range(math.floor(self._low), math.ceil(self._high) + 1)
        for steps in ((1,), (1, 2, 5)):
            values = (step * 10.0**power for power in powers for step in steps)
            found = [value for value in values if self._low <= math.log10(value) <= self._high]
            if len(found) >= _LEAST_TICKS:
                break
        return found[:: math.ceil(len(found) / _MOST_TICKS)]


def of(fit: Fit, projection: Point | None, time_limit: float) -> Chart | None:
    """Returns None if fewer than two sizes took a time that could be measured."""
    points = [(size, time) for size, time in fit.points if size > 0 and time > 0]
    if len(points) < 2:
        return None
    every = [*points, *filter(None, [projection])]
    sizes, times = [size for size, _ in every], [time for _, time in every]
    line = []
    if fit.exponent is not None:
        ends = min(sizes), max(sizes)
        line = [(size, fit.warm_up + fit.scale * math.pow(size, fit.exponent)) for size in ends]
    shows_limit = min(times) / 10 < time_limit < 100 * max(times)
    box = Box(54, 10, 348, 200)
    across = _Axis(sizes, box.left, box.right)
    up = _Axis(
        [*times, *(time for _, time in line), *[time_limit] * shows_limit], box.bottom, box.top
    )

    def place(point: Point) -> Point:
        return across.at(point[0]), up.at(point[1])

    return Chart(
        box,
        points=list(map(place, points)),
        line=list(map(place, line)),
        projection=projection and place(projection),
        limit=up.at(time_limit) if shows_limit else None,
        sizes=[(across.at(size), _short(size)) for size in across.ticks()],
        times=[(up.at(t), f"{t * 1000:g} ms" if t < 1 else f"{_short(t)} s") for t in up.ticks()],
    )


def _short(value: float) -> str:
    for power, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if power <= value < 1000 * power:
            return f"{value / power:g}{letter}"
    return f"{value:g}"
