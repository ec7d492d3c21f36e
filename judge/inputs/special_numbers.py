"""The numbers that loops over digits, bits and divisors are slowest on."""

import functools
import itertools
import math
import re
from enum import Enum

from judge.inputs import primes

_LARGEST = 1 << 130  # Larger primes are slow to find, and no program factors them.
_SIEVED = 1 << 16  # The primes that a sieve uses. Beyond its square, each survivor needs a test.
_MOST_TESTED = 256  # primes that a pool holds, if each needs a test
_MOST_SIEVED = 1 << 16
_MOST_DIVISIBLE = 10**18
_RICHEST = 16  # How many numbers with many divisors a pool holds.


class Special(Enum):
    """A kind of number. Its value is what a report calls it."""

    PRIME = "large primes"
    DIVISIBLE = "numbers with many divisors"
    ALL_ONES = "one below a power of two"
    POWER_OF_TWO = "a power of two"
    PAST_POWER = "one above a power of two"
    SQUARE = "squares of primes"


def pool(kind: Special, low: int, high: int, count: int) -> list[int]:
    """Returns up to about `count` such numbers in a range, the hardest first. It may be empty."""
    if high < 2 or (high > _LARGEST and kind in (Special.PRIME, Special.SQUARE, Special.DIVISIBLE)):
        return []
    wanted = 1 << (count - 1).bit_length()  # so that arrays of like lengths share a cached pool
    match kind:
        case Special.PRIME:
            found = _primes_up_to(high, wanted)
        case Special.SQUARE:
            roots = _primes_up_to(math.isqrt(high), min(wanted, _MOST_TESTED))
            found = [root * root for root in roots if 2 * root > roots[0]]
        case Special.DIVISIBLE:
            found = _most_divisible(min(high, _MOST_DIVISIBLE))
        case _:
            step = {Special.ALL_ONES: -1, Special.POWER_OF_TWO: 0, Special.PAST_POWER: 1}[kind]
            found = [(1 << ((high - step).bit_length() - 1)) + step]
    return [number for number in found if number >= low]


@functools.lru_cache(maxsize=64)
def _primes_up_to(high: int, count: int) -> list[int]:
    """Returns the largest primes, in falling order, by sieving a window below `high`.

    The window is wide enough to hold about `count` primes, but stays in the upper half of the
    range, so that all of them are large.
    """
    is_exact = high < _SIEVED**2
    count = min(count, _MOST_SIEVED if is_exact else _MOST_TESTED)
    start = max(high // 2, high - (count + 30) * high.bit_length(), 2)
    unmarked = bytearray(b"\1") * (high - start + 1)
    for prime in itertools.takewhile(lambda prime: prime * prime <= high, _small_primes()):
        first = max(prime * prime - start, -start % prime)
        unmarked[first::prime] = bytes(len(range(first, len(unmarked), prime)))
    survivors = (high - one.start() for one in re.finditer(b"\1", unmarked[::-1]))
    found = survivors if is_exact else filter(primes.is_prime, survivors)
    return list(itertools.islice(found, count))


@functools.cache
def _small_primes() -> list[int]:
    return primes.below(_SIEVED)


@functools.lru_cache(maxsize=64)
def _most_divisible(high: int) -> list[int]:
    """Returns the numbers with the most divisors, from those whose prime exponents never rise.

    Any other number has as many divisors as a smaller one of that form, so the record is among
    them. There are about 33,000 of them up to 1e18.
    """
    found: list[tuple[int, int]] = []  # how many divisors a number has, and the number

    def extend(number: int, divisors: int, place: int, most: int) -> None:
        found.append((divisors, number))
        for exponent in range(1, most + 1):
            if (number := number * _small_primes()[place]) > high:
                return
            extend(number, divisors * (exponent + 1), place + 1, exponent)

    extend(1, 1, 0, high.bit_length())
    richest = sorted(found, reverse=True)[:_RICHEST]
    return [number for divisors, number in richest if 4 * divisors >= 3 * richest[0][0]]
