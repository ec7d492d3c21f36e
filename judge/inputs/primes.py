"""Tests whether a number is prime, and counts or lists the primes in a range."""

import functools
import itertools
import math

_LARGEST = 10**100  # A larger number is too slow to test, and a prime is too slow to find.
MOST_SIEVED = 1 << 24
_WITNESSES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41)
_PRODUCT = math.prod(_WITNESSES)
_FOUR_WILL_DO = 3_215_031_751  # The least number that the first four witnesses take for a prime.


def is_prime(number: int) -> bool:
    """The Miller-Rabin test, which is exact below 3e24. Raises OverflowError above 1e100."""
    if number < 2 or math.gcd(number, _PRODUCT) > 1:
        return number in _WITNESSES
    if number > _LARGEST:
        raise OverflowError
    twos = ((number - 1) & (1 - number)).bit_length() - 1
    for witness in _WITNESSES[:4] if number < _FOUR_WILL_DO else _WITNESSES:
        power = pow(witness, (number - 1) >> twos, number)
        if power != 1 and all(pow(power, 1 << step, number) != number - 1 for step in range(twos)):
            return False
    return True


def count_among(numbers: range) -> int:
    """Counts the primes among some rising numbers, which must be from 0 to `MOST_SIEVED`."""
    return _sieve(numbers.stop.bit_length())[numbers.start : numbers.stop : numbers.step].count(1)


def below(limit: int) -> list[int]:
    """Lists the primes below a limit, which must be at most `MOST_SIEVED`."""
    return list(itertools.compress(range(limit), _sieve((limit - 1).bit_length())))


@functools.cache
def _sieve(bits: int) -> bytearray:
    """The sieve of Eratosthenes, with a 1 for each prime that has at most so many bits."""
    size = 2 + (1 << bits)
    sieve = bytearray(b"\0\0".ljust(size, b"\1"))
    for number in range(math.isqrt(size) + 1):
        if sieve[number]:
            sieve[number * number :: number] = bytes(len(range(number * number, size, number)))
    return sieve
