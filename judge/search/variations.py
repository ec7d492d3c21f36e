"""Makes a new input by a small change to another. The result is still to be validated."""

import re
from random import Random

from judge.sandbox.blob import Blob

_SEARCHED_BYTES = 20_000


def with_constant(given: Blob, constants: list[int], rng: Random) -> Blob:
    """Replaces one number by one of `constants`, by a small multiple of it, or by a neighbour.

    A program that tests `year % 400` has a branch that random numbers seldom reach, and the
    constants in its source say where that is.
    """
    data = given.content()
    if not (numbers := list(re.finditer(rb"\d+", data[:_SEARCHED_BYTES]))):
        return given
    old = rng.choice(numbers)
    new = rng.choice(constants) * rng.choice((1, 1, 2, 3)) + rng.choice((0, 0, 0, 1, -1))
    return Blob.of(data[: old.start()], b"%d" % new, data[old.end() :])
