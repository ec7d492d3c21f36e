"""Fits time ≈ start-up + c × size^k."""

import math
import statistics
from typing import NamedTuple

Point = tuple[float, float]  # a size, and the CPU time at it

_LEAST_TIME = 0.004  # below this, or below half the start-up, a time is mostly noise
_LEAST_POINTS = 3
_TIME_RANGE = 60  # only the upper points count: lower terms rule the rest
_MOST_ERROR = 0.2  # of the exponent
_LEAST_CORRELATION = 0.97


class Fit(NamedTuple):
    points: list[Point]  # those that stand clear of the noise, less the start-up
    startup: float
    exponent: float | None = None
    scale: float = 0.0
    why_not: str = ""

    def time_at(self, size: float) -> float | None:
        if self.exponent is None:
            return None
        return self.startup + self.scale * math.pow(size, self.exponent)


def is_measurable(time: float, startup: float) -> bool:
    return time - startup >= max(_LEAST_TIME, startup / 2)


def fit(measured: list[Point], startup: float) -> Fit:
    net = sorted(
        (n, time - startup) for n, time in measured if n > 0 and is_measurable(time, startup)
    )
    top = max((time for _, time in net), default=0)
    points = [point for point in net if point[1] * _TIME_RANGE >= top]
    points = points if len(points) >= _LEAST_POINTS else net
    if len({size for size, _ in points}) < _LEAST_POINTS or points[-1][0] < 1.8 * points[0][0]:
        return Fit(points, startup, why_not="too few sizes take a time that can be measured")
    xs, ys = ([math.log(point[axis]) for point in points] for axis in (0, 1))
    slope, intercept = statistics.linear_regression(xs, ys)
    misses = sum((y - intercept - slope * x) ** 2 for x, y in zip(xs, ys, strict=True))
    error = math.sqrt(misses / (len(xs) - 2) / (len(xs) * statistics.pvariance(xs)))
    if slope <= 0 or error > _MOST_ERROR or statistics.correlation(xs, ys) < _LEAST_CORRELATION:
        return Fit(points, startup, why_not="the times follow no power of the size")
    return Fit(points, startup, slope, math.exp(intercept))
