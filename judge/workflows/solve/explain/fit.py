"""Fits time ≈ start-up + c × size^k to measured times.

Once the start-up is taken off, that is a straight line on logarithmic axes, and k is its slope.
The line is fitted by least squares, to the upper points only, since lower-order terms rule the
rest. One outlier may be left out, and a constant for a JIT compiler's warm-up may be added, but
only if that makes the fit much better. An exponent is given only if its standard error is small.
"""

import math
import statistics
from typing import NamedTuple

Point = tuple[float, float]  # a size, and the CPU time at it

_LEAST_TIME = 0.004  # below this, or below half the start-up, a time is mostly noise
_LEAST_POINTS, _ENOUGH_POINTS = 3, 6
_TIME_RANGE = 20  # only the upper points count: lower terms rule the rest
_MOST_ERROR = 0.2  # of the exponent
_LEAST_CORRELATION = 0.97
_OUTLIER = 0.2  # how far off the others' line it is, as a logarithm
_MUCH_BETTER = 3  # how many times closer a line must come, to be worth a point or a term
_BETTER = 1.5  # the same for a warm-up that shows at smaller sizes too
_REACH = 8  # how many times smaller than the fitted sizes those may be


class Fit(NamedTuple):
    points: list[Point]  # those that stand clear of the noise, less the start-up
    startup: float
    exponent: float | None = None
    scale: float = 0.0
    why_not: str = ""
    warm_up: float = 0.0  # what all but the smallest inputs cost on top of the start-up
    error: float = math.inf  # the standard error of the exponent

    def time_at(self, size: float) -> float | None:
        if self.exponent is None:
            return None
        return self.startup + self.warm_up + self.scale * math.pow(size, self.exponent)


class _Line(NamedTuple):
    """A least-squares line through points on logarithmic axes."""

    points: list[Point]
    warm_up: float
    slope: float
    intercept: float
    scatter: float  # the standard deviation of the points from it
    error: float  # of the slope
    is_sound: bool

    def miss(self, point: Point) -> float:
        return abs(math.log(point[1] / self.time_at(point[0])))

    def time_at(self, size: float) -> float:
        return self.warm_up + math.exp(self.intercept + self.slope * math.log(size))


def is_measurable(time: float, startup: float) -> bool:
    """Whether a time is far enough above the start-up to stand clear of the noise."""
    return time - startup >= max(_LEAST_TIME, startup / 2)


def fit(measured: list[Point], startup: float) -> Fit:
    net = sorted(
        (n, time - startup) for n, time in measured if n > 0 and is_measurable(time, startup)
    )
    lower = sum(time * _TIME_RANGE < net[-1][1] for _, time in net)
    points = net[max(0, min(lower, len(net) - _ENOUGH_POINTS)) :]
    if not _are_spread(points):
        return Fit(points, startup, why_not="too few sizes take a time that can be measured")
    line, smallest = _without_outlier(_line(points)), points[0][0]
    below = [(n, time - startup) for n, time in measured if smallest / _REACH <= n < smallest]
    line = _with_warm_up(line, below, startup)
    if not line.is_sound:
        return Fit(points, startup, why_not="the times follow no power of the size")
    scale = math.exp(line.intercept)
    return Fit(line.points, startup, line.slope, scale, warm_up=line.warm_up, error=line.error)


def _are_spread(points: list[Point]) -> bool:
    return (
        len({size for size, _ in points}) >= _LEAST_POINTS and points[-1][0] >= 1.8 * points[0][0]
    )


def _line(points: list[Point], warm_up: float = 0.0) -> _Line:
    xs = [math.log(size) for size, _ in points]
    ys = [math.log(time - warm_up) for _, time in points]
    slope, intercept = statistics.linear_regression(xs, ys)
    misses = (
        math.log(time / (warm_up + math.exp(intercept + slope * x)))
        for x, (_, time) in zip(xs, points, strict=True)
    )
    freedom = len(points) - (3 if warm_up else 2)
    scatter = math.sqrt(sum(miss**2 for miss in misses) / freedom)
    error = scatter / math.sqrt(len(xs) * statistics.pvariance(xs))
    is_sound = (
        slope > 1e-6
        and error <= _MOST_ERROR
        and statistics.correlation(xs, ys) >= _LEAST_CORRELATION
    )
    return _Line(points, warm_up, slope, intercept, scatter, error, is_sound)


def _without_outlier(line: _Line) -> _Line:
    """Leaves out one point that is far off the others' line, such as a run that was disturbed."""
    choices = [line]
    for at, point in enumerate(line.points if len(line.points) > _LEAST_POINTS + 1 else ()):
        if _are_spread(others := line.points[:at] + line.points[at + 1 :]):
            other = _line(others)
            if other.miss(point) > max(_OUTLIER, 2 * _MUCH_BETTER * other.scatter):
                choices.append(other)
    return min(choices, key=lambda choice: choice.scatter)


def _with_warm_up(line: _Line, below: list[Point], startup: float) -> _Line:
    """Takes a constant off every time, if that straightens the line.

    A JIT compiler does about the same work for every large input, but none for the tiny one that
    gave the start-up. The fitted points can hardly tell such a constant from a lower exponent. But
    it makes up most of the time at the sizes just `below` them, so those count in choosing it.
    """
    points = [*below, *line.points]
    if len(points) < _ENOUGH_POINTS - 1 or len(line.points) == _LEAST_POINTS:
        return line

    def misfit(one: _Line) -> float:
        """Noise is in proportion to a run's whole time, so the start-up is put back."""
        misses = ((startup + time) / (startup + one.time_at(size)) for size, time in points)
        return math.hypot(*map(math.log, misses))

    least = min(time for _, time in line.points)
    best = min((_line(line.points, least * step / 20) for step in range(1, 18)), key=misfit)
    needed = _BETTER if len(below) > 1 else _MUCH_BETTER
    return best if best.is_sound and misfit(best) * needed < misfit(line) else line
