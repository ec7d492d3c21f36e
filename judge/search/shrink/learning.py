"""Learns a structure to shrink by, from a generator's inputs, where the spec describes none.

The guessed description says all that those inputs have in common, except that its sizes may be
smaller. Shrinking by it therefore keeps a permutation a permutation, with no validator to ask.
"""

from collections.abc import Callable
from typing import NamedTuple

from judge import text
from judge.inputs.description import Description
from judge.inputs.inference import guess


def _unchanged(data: bytes) -> bytes:
    return data


class Structure(NamedTuple):
    """A description, and how to rewrite an input into the form that it describes, and back."""

    description: Description | None
    to_described: Callable[[bytes], bytes] = _unchanged
    from_described: Callable[[bytes], bytes] = _unchanged


def learn(examples: list[bytes]) -> Structure | None:
    """Returns a description that every example meets as it stands, if one can be guessed."""
    found = guess.from_generated(examples)
    return Structure(found.description) if found else None


def learn_with_line_widths(examples: list[bytes]) -> Structure | None:
    """As `learn`, for lists and sentences that have no count before them.

    The guesser only knows arrays whose length is written down. So each line gets its number of
    tokens put before it, and loses it again before the input is run. A first line that always has
    the same width is a header, and stays as it is. If the width of the other lines rises with the
    header's numbers, they have a count after all, by some rule that was not recognised. Cutting
    them would break that rule, so nothing is learnt.
    """
    inputs = [
        [line.split() for line in text.decode(data).rstrip().split("\n")] for data in examples
    ]
    headers = int(len({len(lines[0]) for lines in inputs}) == 1)
    if headers and guess.first_line_predicts(inputs, [max(map(len, lines)) for lines in inputs]):
        return None

    def add_widths(data: bytes) -> bytes:
        lines = data.rstrip().split(b"\n")
        counted = (b"%d %s" % (len(line.split()), line) for line in lines[headers:])
        return b"\n".join((*lines[:headers], *counted))

    def remove_widths(data: bytes) -> bytes:
        lines = data.rstrip().split(b"\n")
        plain = (line.partition(b" ")[2] for line in lines[headers:])
        return b"\n".join((*lines[:headers], *plain, b""))

    found = guess.from_generated(map(add_widths, examples))
    return Structure(found.description, add_widths, remove_widths) if found else None
