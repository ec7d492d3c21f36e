"""The two searches that the passes are made of: for items to remove, and for a lower number.

Neither knows what an input is. A pass gives each a function that tries one change, and that
returns whether the input still failed and so was replaced.
"""

from collections.abc import Callable

SHORT_LIST = 24  # a list of up to this many items is cheap to search thoroughly
_SHORT_STRETCH = 4


def cut_stretches(
    length: Callable[[], int], try_without: Callable[[int, int], bool], header: int = 0
) -> None:
    """Removes stretches of a list, the long ones first, as delta debugging does.

    `try_without(start, end)` tries the input without those items, and `length()` is how many there
    are now. The list is tiled with stretches of one size, and then the size is halved, so a fault
    that needs a few items out of n is isolated in about log n runs for each. After a success the
    same position is tried again, since other items have moved into it.

    Tiles miss items that can only go together and that straddle a boundary. So the last sizes are
    4, 3, 2 and 1, and in a short list they are tried at every offset. The tiles start after the
    first `header` items, which are unlikely to be dispensable.
    """
    size = length()
    while size:
        start = 0 if _is_short(size, length()) else header
        while start + size <= length():
            if not try_without(start, start + size):
                start += 1 if _is_short(size, length()) else size
        size = size // 2 if size > _SHORT_STRETCH else size - 1


def _is_short(stretch: int, length: int) -> bool:
    return stretch <= _SHORT_STRETCH and length <= SHORT_LIST


def lower_number(value: int, target: int, try_value: Callable[[int], bool]) -> None:
    """Moves a number as near to `target` as it can go while the input still fails.

    Most numbers do not matter, so the target and its two neighbours are tried first. Of those that
    do matter, most must be exactly what they are: if neither half the distance nor one or two less
    will do, the number is left alone, at a cost of six runs. (Two less keeps its parity.)

    Otherwise the failure probably starts at a threshold, such as an overflow, and bisection finds
    it. While the two ends are far apart the exponent is bisected instead of the value, so that a
    number with thousands of digits does not take thousands of runs to come down.
    """
    if value < 0 and try_value(-value):
        value = -value
    direction = 1 if value > target else -1

    def fails_at(distance: int) -> bool:
        return try_value(target + direction * distance)

    distance = abs(value - target)
    if any(map(fails_at, range(min(distance, 3)))) or distance <= 3:
        return
    failing = next(filter(fails_at, (distance // 2, distance - 1, distance - 2)), None)
    passing = 2
    while failing is not None and failing - passing > 1:
        if failing < 16 * passing:
            middle = (passing + failing) // 2
        else:
            middle = passing << (failing // passing).bit_length() // 2
        passing, failing = (passing, middle) if fails_at(middle) else (middle, failing)
