"""From inputs to a description that accepts them all."""

import contextlib
import json
import re
import statistics
from collections.abc import Iterable
from typing import NamedTuple

from judge.inputs.description import Description, LineError
from judge.inputs.inference import search
from judge.inputs.inference.facts import NO_DOUBT, Doubt
from judge.inputs.inference.layout import INTEGER, Layout, Lines, Misfit, blocks
from judge.inputs.inference.wording import Wording
from judge.inputs.notation import describe
from judge.inputs.validate import validate

MOST_BYTES = 2_000_000  # of all inputs together
_TELLING_TOKENS = 2500  # enough to choose a layout by
_MOST_SEARCHED = 120_000  # tokens and lines of the smallest input
_MOST_TRIES = 4
_MOST_WORDS = 4
_OF_SAMPLES = Doubt(bound=4, permutation=4, order=14, graph=20)


class Guess(NamedTuple):
    format: str
    where: dict[str, str]
    description: Description

    def yaml(self) -> str:
        """As it stands in a spec."""
        lines = ["input:", "  format: |", *(f"    {line}" for line in self.format.splitlines())]
        rules = (f"    {name}: {_scalar(rule)}" for name, rule in self.where.items())
        return "\n".join((*lines, "  where:", *rules))


def from_samples(samples: Iterable[bytes]) -> Guess | None:
    """A draft to correct: its ranges are round, and it claims nothing that may well be chance."""
    return _guess(samples, _OF_SAMPLES)


def from_generated(inputs: Iterable[bytes]) -> Guess | None:
    """All that a generator's inputs share, except that their sizes may be smaller."""
    return _guess(inputs, NO_DOUBT)


def _guess(given: Iterable[bytes], doubt: Doubt) -> Guess | None:
    texts = sorted(set(given), key=lambda text: (len(text), text))
    if not any(map(bytes.strip, texts)) or sum(map(len, texts)) > MOST_BYTES:
        return None
    if len(texts[0].split()) + texts[0].count(b"\n") > _MOST_SEARCHED:
        return None
    inputs = [
        [[token.decode(errors="replace") for token in line.split()] for line in lines]
        for lines in (text.rstrip().split(b"\n") for text in texts)
    ]
    for layout in search.layouts(_telling(inputs))[:_MOST_TRIES]:
        if _hides_a_count(layout, inputs):
            continue
        with contextlib.suppress(Misfit, LineError):
            fit = search.read(layout, inputs)
            if sum(column.place.is_word for column in fit.columns) > _MOST_WORDS and doubt.bound:
                continue  # it is prose
            text = Wording(layout, fit, doubt)
            description = describe(text.format, text.where)
            for data in texts:
                validate(description, data)
            return Guess(text.format, text.where, description)
    return None


def _telling(inputs: list[Lines]) -> list[Lines]:
    """A few of the larger ones among those that are quick to search."""
    sizes = [sum(len(line) + 1 for line in lines) for lines in inputs]
    small = [
        lines for lines, size in zip(inputs, sizes, strict=True) if size <= _TELLING_TOKENS / 8
    ]
    if len(small) < 4:
        return inputs[: 4 if sum(sizes[:4]) <= 8 * _TELLING_TOKENS else 1]
    return small[:: -(len(small) // 12 + 1)]


def _hides_a_count(layout: Layout, inputs: list[Lines]) -> bool:
    """Whether lines that seem to run to the end are counted, by a rule that we miss."""
    is_open = not all(block.times for block in blocks(layout))
    return is_open and go_with_first_line(inputs, list(map(len, inputs)))


def go_with_first_line(inputs: list[Lines], sizes: list[int]) -> bool:
    """Whether a size of each input rises with the numbers that it starts with."""
    heads = [[int(token) for token in lines[0] if INTEGER.fullmatch(token)] for lines in inputs]
    for stop in (1, 3) if len(inputs) >= 5 else ():
        with contextlib.suppress(statistics.StatisticsError):
            if statistics.correlation([sum(head[:stop]) for head in heads], sizes) > 0.9:
                return True
    return False


def _scalar(rule: str) -> str:
    is_plain = re.fullmatch(r"-?\w[-+*\w .(),]*", rule)
    return rule if is_plain else json.dumps(rule, ensure_ascii=False)
