"""Draws many random values at once, since a call to `Random` for each is most of a large input.

Below `LONG` values, each function gives just what the methods of `Random` would. From there on the
values differ, but are as random: a column that repeats a part of itself lets wrong solutions pass.
"""

import itertools
import math
from collections.abc import Sequence
from random import Random
from typing import Any

LONG = 1000  # From so many values on, they are drawn in bulk.
_EXACT = 1 << 40  # Up to this size, one random float has enough bits to choose evenly.
_MOST_LOOSE = 900  # bits; a range that is much wider is beyond a float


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
    """Draws what sorting `uniform` would give, in half the time (Bentley and Saxe's method).

    The largest of k random fractions is distributed as the k-th root of one. The others are random
    below it, so each distance from `high` follows from the one before. A float has too few bits
    for a wide range, so there the last bits are drawn apart, which may swap close neighbours.
    """
    loose = ((high - low) // _EXACT).bit_length()
    if loose > _MOST_LOOSE:
        return sorted(uniform(rng, low, high, count))
    places, fraction, floor = range(count, 0, -1), rng.random, math.floor
    top = high - (1 << loose) + 1
    left = math.nextafter(top - low + 1, 0)
    found = [top - floor(left := left * fraction() ** (1 / k)) for k in places]
    return sorted([one + rng.getrandbits(loose) for one in found]) if loose else found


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
