"""Generates words, in the patterns that break programs.

The first letter of the alphabet is the main one: it fills a word of one letter, and is the floor of
a maze. The second is its foil.
"""

import itertools
from enum import Enum
from random import Random

from judge.inputs import brackets, draws
from judge.inputs.description import Letters

_TAIL = 6  # The random letters after a common prefix. They are enough to tell the words apart.


class Words(Enum):
    """A pattern for the letters of a word. A member's value is what a report calls it."""

    RANDOM = "random"
    FIRST = "one letter throughout"
    LAST = "the last letter throughout"
    ALMOST = "one letter but for the last"
    BLOCKS = "one letter and then another"
    ALTERNATING = "two letters by turns"
    TWO = "of two letters"
    PERIODIC = "periodic"
    MOSTLY = "mostly one letter"  # Like the floor of a room, with a few walls.
    PALINDROME = "a palindrome"
    ODD_START = "one letter but for the first"
    ODD_MIDDLE = "one letter but for the middle"
    COMMON_PREFIX = "one letter but for a random end"
    CYCLE = "the alphabet, over and over"
    SORTED = "with sorted letters"
    FIBONACCI = "a Fibonacci word"
    SNAKE = "the rows of a winding corridor"


def word(rng: Random, pattern: Words, letters: Letters, length: int, row: int = 0) -> str:
    """`row` counts the words of this variable so far, for the patterns that fill a grid."""
    if not (letters.before or letters.after):
        found = _letters(rng, pattern, letters.middle, length, row) if length else ""
        return (
            brackets.balanced(found, letters.brackets, letters.middle)
            if letters.brackets
            else found
        )

    def fixed(places: tuple[str, ...]) -> str:
        if pattern in (Words.FIRST, Words.LAST):
            return "".join(alphabet[0 if pattern is Words.FIRST else -1] for alphabet in places)
        return "".join(map(rng.choice, places))

    length -= len(letters.before + letters.after)
    middle = _letters(rng, pattern, letters.middle, length, row) if length > 0 else ""
    return fixed(letters.before) + middle + fixed(letters.after)


def many(rng: Random, pattern: Words, alphabet: str, length: int, count: int) -> list[str]:
    """Makes many words of one length, which is not 0.

    Random words are cut from one long word. Most other patterns have only a few different words, so
    the first words are used over and over.
    """
    if pattern in (Words.RANDOM, Words.TWO, Words.MOSTLY):
        text = _letters(rng, pattern, alphabet, length * count, 0)
        return [text[start : start + length] for start in range(0, len(text), length)]
    if pattern is Words.PALINDROME:
        starts = many(rng, Words.RANDOM, alphabet, (length + 1) // 2, count)
        return [start + start[: length // 2][::-1] for start in starts]
    fresh = count if pattern is Words.COMMON_PREFIX else min(count, draws.LONG)
    first = [_letters(rng, pattern, alphabet, length, row) for row in range(fresh)]
    return list(itertools.islice(itertools.cycle(first), count))


def repeated(period: str, length: int) -> str:
    return (period * (length // len(period) + 1))[:length]


def _letters(rng: Random, pattern: Words, alphabet: str, length: int, row: int) -> str:
    main, foil, half = alphabet[0], alphabet[:2][-1], length // 2
    match pattern:
        case Words.RANDOM:
            pass
        case Words.FIRST | Words.LAST:
            return (main if pattern is Words.FIRST else alphabet[-1]) * length
        case Words.ALMOST:
            return main * (length - 1) + foil
        case Words.ODD_START:
            return foil + main * (length - 1)
        case Words.ODD_MIDDLE:
            return main * half + foil + main * (length - half - 1)
        case Words.BLOCKS:
            return main * (length - half) + foil * half
        case Words.ALTERNATING:
            return repeated(foil + main if row % 2 else main + foil, length)
        case Words.PERIODIC:
            return repeated(main * rng.randint(1, 2) + rng.choice(alphabet[1:4] or main), length)
        case Words.CYCLE:
            return repeated(alphabet, length)
        case Words.SORTED:
            return "".join(sorted(repeated(alphabet, length), key=alphabet.index))
        case Words.COMMON_PREFIX:
            return (main * length + draws.letters(rng, alphabet, _TAIL))[-length:]
        case Words.PALINDROME:
            start = draws.letters(rng, alphabet, length - half)
            return start + start[:half][::-1]
        case Words.FIBONACCI:
            short, long = main, main + foil
            while len(long) < length:
                short, long = long, long + short
            return long[:length]
        case Words.SNAKE:
            wall = foil * (length - 1)
            return (main * length, wall + main, main * length, main + wall)[row % 4]
        case Words.TWO:
            alphabet = alphabet[:2]
        case Words.MOSTLY:
            alphabet = main * 5 * len(alphabet) + alphabet
    return draws.letters(rng, alphabet, length)
