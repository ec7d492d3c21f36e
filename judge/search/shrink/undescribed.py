"""Shrinks an input that has no description, by one that is guessed from its generator's inputs."""

from collections.abc import Callable

from judge.inputs.inference import guess
from judge.search.shrink import search
from judge.search.shrink import shrinker as described

OUT_OF_TIME = "Time ran out before the shrinking did; raise --shrink-time for more."
_NOT_LEARNT = "The input's format could not be learnt; describe it as `input` to shrink it."

StillFails = Callable[[bytes], bool]


def shrink(
    data: bytes, others: list[bytes], still_fails: StillFails, validated: bool, deadline: float
) -> tuple[bytes, str]:
    """The smallest input found that `still_fails`, and what cut the search short, if anything.

    It keeps what it shares with the `others`. If `still_fails` asks a validator, the text is
    then cut further, in any way.
    """
    if found := guess.from_generated([data, *others]):
        data, finished = described.shrink(found.description, data, still_fails, deadline)
    elif not validated:
        return _with_widths(data, others, still_fails, deadline)
    if validated:
        data, finished = search.shrink(data, still_fails, deadline)
    return data, "" if finished else OUT_OF_TIME


def _with_widths(
    data: bytes, others: list[bytes], still_fails: StillFails, deadline: float
) -> tuple[bytes, str]:
    """For lists and sentences with no count, which the notation lacks: each line is given one."""
    inputs = [
        [line.split() for line in text.decode("latin-1").rstrip().split("\n")]
        for text in (data, *others)
    ]
    heads = int(len({len(lines[0]) for lines in inputs}) == 1)  # a first line of one width stays
    if heads and guess.go_with_first_line(inputs, [max(map(len, lines)) for lines in inputs]):
        return data, _NOT_LEARNT

    def counted(text: bytes) -> bytes:
        lines = text.rstrip().split(b"\n")
        rest = (b"%d %s" % (len(line.split()), line) for line in lines[heads:])
        return b"\n".join((*lines[:heads], *rest))

    def plain(text: bytes) -> bytes:
        lines = text.rstrip().split(b"\n")
        rest = (line.partition(b" ")[2] for line in lines[heads:])
        return b"\n".join((*lines[:heads], *rest, b""))

    if not (found := guess.from_generated(map(counted, (data, *others)))):
        return data, _NOT_LEARNT
    smallest, finished = described.shrink(
        found.description, counted(data), lambda text: still_fails(plain(text)), deadline
    )
    return plain(smallest), "" if finished else OUT_OF_TIME
