"""Guesses what a family costs at full size, from its runs on smaller inputs.

Most of a small run is work that any input causes, such as reading it. That is the *usual* cost, and
its figure at full size is known from one run of the plainest input. What matters is a family's
*excess* over it. After one run the excess is taken to grow quadratically, which is hopeful, so that
a faint signal earns a second run at a larger size. From two runs its growth is worked out. So a
family whose excess grows fast outranks one that is slower now but grows linearly.

A projection only decides what to run next. It is never shown, and never gives a verdict.
"""

import math
from collections.abc import Mapping

_ASSUMED_POWER, _LEAST_POWER, _MOST_POWER = 2.0, 1.0, 5.0


def at_full_size(costs: Mapping[float, float], usual: Mapping[float, float], noise: float) -> float:
    """`costs` and `usual` are by share of the largest size. `usual` has those shares, and 1.

    `noise` is how much of an excess may be chance, and is not counted.
    """
    *smaller, share = sorted(costs)
    if share == 1:
        return costs[1]
    excess = costs[share] - usual[share]
    if excess <= noise:
        return usual[1] * costs[share] / usual[share] if usual[share] > 0 else usual[1]
    power = _ASSUMED_POWER
    if smaller and (before := costs[smaller[-1]] - usual[smaller[-1]]) > 0:
        power = math.log(excess / before, share / smaller[-1])
    return usual[1] + (excess - noise) / math.pow(share, min(max(power, _LEAST_POWER), _MOST_POWER))


def by_power(costs: Mapping[float, float]) -> float:
    """Extends the costs at the two largest shares below 1, by a power that is at least linear."""
    known = sorted((share, cost) for share, cost in costs.items() if share < 1 and cost > 0)
    if not known:
        return 0.0
    (smaller, before), (share, cost) = known[-2:][0], known[-1]
    power = math.log(cost / before, share / smaller) if smaller < share else _LEAST_POWER
    return cost / math.pow(share, min(max(power, _LEAST_POWER), _MOST_POWER))
