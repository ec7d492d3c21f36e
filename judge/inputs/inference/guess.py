"""Turns example inputs into a description that accepts them all, or else into None."""

import contextlib
import json
import re
import statistics
from collections.abc import Iterable
from typing import NamedTuple

from judge.inputs.description import Description, LineError
from judge.inputs.inference import line_forms, search, writing
from judge.inputs.inference.layout import INTEGER, Input, Layout, Mismatch, repeats
from judge.inputs.inference.properties import Source
from judge.inputs.inference.structure import Structure
from judge.inputs.notation import describe
from judge.inputs.validate import validate
from judge.text import decode_output

MOST_BYTES = 2_000_000  # Of all the inputs together.
_MOST_LAYOUTS = 4  # How many of the likeliest layouts are tried on all the inputs.
_MOST_WORDS = 4  # A draft with more word variables than this has mistaken prose for a format.

# The size of an input is its count of tokens and lines.
_SMALL_SIZE = 312
_MOST_SEARCHED_TOGETHER = 20_000
_MOST_SEARCHED_ALONE = 120_000


class Guess(NamedTuple):
    format: str
    where: dict[str, str]
    description: Description

    def yaml(self) -> str:
        """Writes the guess as the `input` key of a spec."""
        lines = ["input:", "  format: |", *(f"    {line}" for line in self.format.splitlines())]
        rules = (f"    {name}: {_yaml_scalar(rule)}" for name, rule in self.where.items())
        return "\n".join((*lines, "  where:", *rules))


def from_samples(samples: Iterable[bytes]) -> Guess | None:
    """Drafts a description for a person to correct. It claims nothing that may well be chance."""
    return _guess(samples, Source.SAMPLES)


def from_generated(inputs: Iterable[bytes]) -> Guess | None:
    """Describes all that a generator's inputs share, except that their sizes may be smaller."""
    return _guess(inputs, Source.GENERATOR)


def _guess(examples: Iterable[bytes], source: Source) -> Guess | None:
    texts = sorted(set(examples), key=lambda text: (len(text), text))
    if not any(map(bytes.strip, texts)) or sum(map(len, texts)) > MOST_BYTES:
        return None
    if len(texts[0].split()) + texts[0].count(b"\n") > _MOST_SEARCHED_ALONE:
        return None
    inputs = [
        [list(map(decode_output, line.split())) for line in text.rstrip().split(b"\n")]
        for text in texts
    ]
    for layout in search.likely_layouts(_worth_searching(inputs))[:_MOST_LAYOUTS]:
        if _misses_a_count(layout, inputs):
            continue
        with contextlib.suppress(Mismatch, LineError):
            format = line_forms.read(layout, inputs)
            words = sum(column.variable.is_word for column in format.columns)
            if source is Source.SAMPLES and words > _MOST_WORDS:
                continue
            format_text, where = writing.write(Structure(format, source))
            description = describe(format_text, where)
            for text in texts:
                validate(description, text)
            return Guess(format_text, where, description)
    return None


def _worth_searching(inputs: list[Input]) -> list[Input]:
    """Picks up to twelve small inputs, which are quick to search, or else the smallest few."""
    sizes = [sum(len(line) + 1 for line in lines) for lines in inputs]
    small = [lines for lines, size in zip(inputs, sizes, strict=True) if size <= _SMALL_SIZE]
    if len(small) < 4:
        return inputs[: 4 if sum(sizes[:4]) <= _MOST_SEARCHED_TOGETHER else 1]
    return small[:: -(len(small) // 12 + 1)]


def _misses_a_count(layout: Layout, inputs: list[Input]) -> bool:
    """Whether lines that seem to run to the end have a count that the search lacks, such as n*m."""
    runs_to_the_end = not all(repeat.times for repeat in repeats(layout))
    return runs_to_the_end and first_line_predicts(inputs, list(map(len, inputs)))


def first_line_predicts(inputs: list[Input], sizes: list[int]) -> bool:
    """Whether the sizes, one for each input, correlate with the numbers on its first line.

    It tries the first number and the sum of the first three, and needs five inputs to say yes.
    """
    heads = [[int(token) for token in lines[0] if INTEGER.fullmatch(token)] for lines in inputs]
    for stop in (1, 3) if len(inputs) >= 5 else ():
        with contextlib.suppress(statistics.StatisticsError):
            if statistics.correlation([sum(head[:stop]) for head in heads], sizes) > 0.9:
                return True
    return False


def _yaml_scalar(rule: str) -> str:
    is_plain = re.fullmatch(r"-?\w[-+*\w .(),]*", rule)
    return rule if is_plain else json.dumps(rule, ensure_ascii=False)
