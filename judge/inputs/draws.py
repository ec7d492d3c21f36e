"""Draws many random values at once, since a call to `Random` for each is most of a large input.

Below `LONG` values, each function gives just what the methods of `Random` would.
"""

import itertools
import math
import operator
from collections.abc import Sequence
from random import Random
from typing import Any

LONG = 1000  # From so many values on, they are drawn in bulk.
_EXACT = 1 << 40  # Up to this size, one random float has enough bits to choose evenly.
_NARROWEST_PART = 16


def uniform(rng: Random, low: int, high: int, count: int) -> list[int]:
    size, times = high - low + 1, itertools.repeat(None, count)
    if size > _EXACT:
        bits, random_bits = size.bit_length() + 16, rng.getrandbits
        return [low + random_bits(bits) % size for _ in times]
    scale, fraction, floor = float(size), rng.random, math.floor
    return [low + floor(fraction() * scale) for _ in times]


def uniform_between(rng: Random, lows: Sequence[int], highs: Sequence[int]) -> list[int]:
    ranges, fraction, floor = zip(lows, highs, strict=True), rng.random, math.floor
    if max(highs) - min(lows) >= _EXACT:
        return [rng.randint(low, high) for low, high in ranges]
    return [low + floor(fraction() * (high - low + 1)) for low, high in ranges]


def rising(rng: Random, low: int, high: int, count: int) -> list[int]:
    """Draws sorted numbers from all over a range, in a tenth of the time that sorting would take.

    The range is cut into equal parts, which may share their ends. Random numbers are drawn and
    sorted for one part only. Each part then takes the steps between those, in another order.
    """
    size = high - low + 1
    parts = min(math.isqrt(count) // 4, size // _NARROWEST_PART)
    if parts < 2:
        return sorted(uniform(rng, low, high, count))
    width, each = -(-size // parts), -(-count // parts)
    model = sorted(uniform(rng, 0, width - 1, each))
    first, steps = model[0], tuple(map(operator.sub, model[1:], model))
    reordered = operator.itemgetter(*rng.sample(range(len(steps)), len(steps)))
    found: list[int] = []
    for part in range(parts):
        start = low + part * (size - width) // (parts - 1) + first
        found += itertools.accumulate(steps := reordered(steps), initial=start)
    del found[count:]
    return found


def shuffle(rng: Random, values: list[Any]) -> None:
    """The shuffle of Fisher and Yates. For a long list, each place comes from one random float."""
    if len(values) < LONG:
        rng.shuffle(values)
        return
    fraction, floor = rng.random, math.floor
    for last in range(len(values) - 1, 0, -1):
        other = floor(fraction() * (last + 1))
        values[last], values[other] = values[other], values[last]


def choices(rng: Random, pool: Sequence[int], count: int) -> list[int]:
    if count < LONG:
        return rng.choices(pool, k=count)
    if (size := len(pool)) > 256:
        return [pool[bits % size] for bits in memoryview(rng.randbytes(4 * count)).cast("I")]
    return [pool[place] for place in _random_bytes(rng, bytes(range(size)), count)]


def letters(rng: Random, alphabet: str, count: int) -> str:
    if count < LONG or len(alphabet) > 256 or not alphabet.isascii():
        return "".join(rng.choices(alphabet, k=count))
    return _random_bytes(rng, alphabet.encode(), count).decode()


def _random_bytes(rng: Random, pool: bytes, count: int) -> bytes:
    """Draws from a pool of up to 256 bytes, by looking random bytes up in copies of it.

    A byte that points past the last whole copy is dropped, so that the choice stays even.
    """
    copies = pool * (256 // len(pool))
    table, dropped, found = copies.ljust(256), bytes(range(len(copies), 256)), b""
    while missing := count - len(found):
        found += rng.randbytes(missing).translate(table, dropped)
    return found
