"""Generates numbers and words, in the patterns that break programs."""

from enum import Enum, auto
from random import Random

from judge.inputs.description import Letters

_EXACT = 1 << 40  # Up to this size, one random float has enough bits to choose evenly.


class Numbers(Enum):
    """A pattern for the values of an array or a column."""

    RANDOM = auto()
    SMALL = auto()  # Near zero, or near the end of the range that is nearest to zero.
    LARGE = auto()  # Near the top of the range.
    ANY_LENGTH = auto()  # As likely to have few digits as many.
    LOWEST = auto()
    HIGHEST = auto()
    ENDS = auto()  # The two ends, their neighbours, and zero.
    EQUAL = auto()
    FEW = auto()  # A few values from the whole range, which repeat.
    SORTED = auto()
    REVERSED = auto()
    ZIGZAG = auto()
    ROTATED = auto()  # Sorted, with the first moved to the end. A permutation is then one cycle.
    SPREAD = auto()  # In a line such as `l r`, the two values are as far apart as they can be.


class Words(Enum):
    """A pattern for the letters of a word."""

    RANDOM = auto()
    FIRST = auto()  # The first letter of the alphabet throughout.
    LAST = auto()
    TWO = auto()
    PERIODIC = auto()
    ALMOST = auto()  # One letter throughout, except in the last place.
    MOSTLY = auto()  # One letter with a few others among it, like the walls of a maze.
    PALINDROME = auto()


def near_zero(low: int, high: int, width: int) -> tuple[int, int]:
    """Returns the part of a range that is nearest to zero, at least `width` wide if it can be."""
    start = min(max(low, -width), max(low, high - width))
    return start, min(high, max(start + width, width))


def extent(pattern: Numbers, low: int, high: int, count: int, near: int) -> tuple[int, int]:
    """Returns the part of a range that `count` numbers of a pattern stay within."""
    match pattern:
        case Numbers.LOWEST:
            return low, min(high, low + count)
        case Numbers.HIGHEST | Numbers.LARGE:
            return max(low, high - max(near, 2 * count)), high
        case Numbers.SMALL:
            return near_zero(low, high, max(near, 2 * count))
    return low, high


def numbers(rng: Random, pattern: Numbers, low: int, high: int, count: int, near: int) -> list[int]:
    """Draws numbers to a pattern. A value within `near` of an end counts as near that end."""
    match pattern:
        case Numbers.SMALL:
            return _uniform(rng, *near_zero(low, high, near), count)
        case Numbers.LARGE:
            return _uniform(rng, max(low, high - near), high, count)
        case Numbers.ANY_LENGTH:
            widths = (1 << rng.randint(0, (high - low).bit_length()) for _ in range(count))
            return [rng.randint(*near_zero(low, high, width)) for width in widths]
        case Numbers.LOWEST | Numbers.HIGHEST:
            return [low if pattern is Numbers.LOWEST else high] * count
        case Numbers.ENDS:
            ends = (low, low, low + 1, 0, high - 1, high, high)
            return rng.choices([end for end in ends if low <= end <= high], k=count)
        case Numbers.EQUAL:
            return [rng.randint(low, high)] * count
        case Numbers.FEW:
            kinds = rng.choice((2, 3, count // 2 + 1)) if count < 100 else 5
            return rng.choices(_uniform(rng, low, high, kinds), k=count)
    return _arranged(pattern, _uniform(rng, low, high, count))


def distinct_numbers(rng: Random, pattern: Numbers, low: int, high: int, count: int) -> list[int]:
    """Draws distinct numbers, as close to a pattern as they can be. The range must hold enough."""
    match pattern:
        case Numbers.LOWEST:
            return list(range(low, low + count))
        case Numbers.HIGHEST:
            return list(range(high, high - count, -1))
        case Numbers.SMALL:
            low, high = near_zero(low, high, 2 * count)
        case Numbers.LARGE:
            low = max(low, high - 2 * count)
    if high - low < 4 * count:
        return _arranged(pattern, rng.sample(range(low, high + 1), count))
    found = dict.fromkeys([low, high][:count] if pattern is Numbers.ENDS else ())
    while len(found) < count:
        found |= dict.fromkeys(_uniform(rng, low, high, count - len(found)))
    values = list(found)
    return _arranged(pattern, rng.sample(values, count) if pattern is Numbers.ENDS else values)


def _uniform(rng: Random, low: int, high: int, count: int) -> list[int]:
    size, fraction = high - low + 1, rng.random
    if size > _EXACT:
        bits = size.bit_length() + 16
        return [low + rng.getrandbits(bits) % size for _ in range(count)]
    return [low + int(fraction() * size) for _ in range(count)]


def _arranged(pattern: Numbers, values: list[int]) -> list[int]:
    """Puts values in the order that a pattern asks for, if it asks for one."""
    if pattern in (Numbers.SORTED, Numbers.REVERSED, Numbers.ZIGZAG, Numbers.ROTATED):
        values.sort(reverse=pattern is Numbers.REVERSED)
    if pattern is Numbers.ZIGZAG:
        half = (len(values) + 1) // 2
        values[::2], values[1::2] = values[:half], values[half:][::-1]
    return values[1:] + values[:1] if pattern is Numbers.ROTATED else values


def word(rng: Random, pattern: Words, letters: Letters, length: int) -> str:
    def fixed(places: tuple[str, ...]) -> str:
        if pattern in (Words.FIRST, Words.LAST):
            return "".join(alphabet[0 if pattern is Words.FIRST else -1] for alphabet in places)
        return "".join(map(rng.choice, places))

    middle = _letters(rng, pattern, letters.middle, length - len(letters.before + letters.after))
    return fixed(letters.before) + middle + fixed(letters.after) if any(letters[1:]) else middle


def _letters(rng: Random, pattern: Words, alphabet: str, length: int) -> str:
    match pattern:
        case Words.FIRST | Words.LAST:
            return alphabet[0 if pattern is Words.FIRST else -1] * length
        case Words.TWO:
            alphabet = alphabet[:2]
        case Words.PERIODIC:
            period = alphabet[0] * rng.randint(1, 2) + "".join(
                rng.choices(alphabet[1:4] or alphabet, k=1)
            )
            return (period * (length // len(period) + 1))[:length]
        case Words.ALMOST:
            return alphabet[0] * (length - 1) + alphabet[:2][-1] if length else ""
        case Words.MOSTLY:
            alphabet = alphabet[0] * 5 * len(alphabet) + alphabet
        case Words.PALINDROME:
            half = _letters(rng, Words.RANDOM, alphabet, (length + 1) // 2)
            return half + half[: length // 2][::-1]
    return "".join(rng.choices(alphabet, k=length))
