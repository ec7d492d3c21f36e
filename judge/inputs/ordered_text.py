"""Writes a very long array of random integers in an order, without ever holding them as numbers.

Sorted numbers come in blocks that share their leading digits, the head. The trailing digits, or
tails, are drawn and written for a few model blocks only, and each block takes those of one model.
So a million numbers are two lists of a few thousand different strings, which are put in order and
joined. That takes a third as long as drawing and writing them.
"""

from random import Random

from judge.inputs import draws, numerals, sequences
from judge.inputs.sequences import Order

_LEAST_COUNT, _LEAST_RANGE, _LARGEST_END = 100_000, 1000, 10**40
_LEAST_IN_A_BLOCK = 100  # numbers; a block has up to ten times as many
_MODELS = 16


def can_write(order: Order, low: int, high: int, count: int) -> bool:
    is_worth_it = count >= _LEAST_COUNT and high - low >= _LEAST_RANGE
    return order.starts_sorted and is_worth_it and max(high, -low) <= _LARGEST_END


def write(rng: Random, order: Order, low: int, high: int, count: int) -> str:
    negative = count * max(min(high, -1) - low + 1, 0) // (high - low + 1)
    heads, tails = _rising(rng, " -", max(-high, 1), -low, negative)
    heads.reverse()
    tails.reverse()
    more_heads, more_tails = _rising(rng, " ", max(low, 0), high, count - negative)
    pieces = [""] * (2 * count)
    pieces[::2] = sequences.arranged(order, heads + more_heads, is_sorted=True)
    pieces[1::2] = sequences.arranged(order, tails + more_tails, is_sorted=True)
    pieces[0] = pieces[0].lstrip()
    return "".join(pieces)


def _rising(
    rng: Random, before: str, low: int, high: int, count: int
) -> tuple[list[str], list[str]]:
    """Returns the heads and the tails of sorted numbers from a range with no negative one.

    Each head starts with `before`. A block that the range cuts, or whose head would be 0, has its
    numbers whole as tails.
    """
    heads: list[str] = []
    tails: list[str] = []
    if not count:
        return heads, tails
    size = high - low + 1
    digits = len(str(size * _LEAST_IN_A_BLOCK // count))
    unit = numerals.power_of_ten(digits)
    most = min(count * unit // size + 1, count)
    drawn = (draws.rising(rng, 0, unit - 1, most) for _ in range(_MODELS))
    models = [[str(tail).zfill(digits) for tail in model] for model in drawn]
    for head in range(low // unit, high // unit + 1):
        first, last = max(low, head * unit), min(high, (head + 1) * unit - 1)
        share = count * (last - low + 1) // size - len(tails)
        if head and last - first + 1 == unit:
            heads += [f"{before}{head}"] * share
            tails += rng.choice(models)[:share]
        else:
            heads += [before] * share
            tails += numerals.texts(draws.rising(rng, first, last, share))
    return heads, tails
