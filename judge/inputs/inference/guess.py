"""Turns example inputs into a description that accepts them all, or else into None."""

import contextlib
import json
import re
import statistics
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from judge.inputs import shapes
from judge.inputs.description import Description, LineError
from judge.inputs.inference import costs, line_forms, search, writing
from judge.inputs.inference.claims import Claim, Stated
from judge.inputs.inference.layout import INTEGER, Input, Layout, Mismatch, repeats
from judge.inputs.inference.line_forms import Expectations, Format
from judge.inputs.inference.properties import Source
from judge.inputs.inference.statement import markup, phrases
from judge.inputs.inference.statement.matching import StatementReader
from judge.inputs.inference.structure import Structure
from judge.inputs.notation import describe
from judge.inputs.validate import validate
from judge.names import clipped
from judge.text import decode_output

MOST_BYTES = 2_000_000  # Of all the inputs together.
_MOST_LAYOUTS = 4  # How many of the likeliest layouts are tried on all the inputs.
_MOST_COMPARED = 30  # How many of them are compared with the statement.
_LONGEST_COMMENT = 200
_MOST_WORDS = 4  # A draft with more word variables than this has mistaken prose for a format.

# The size of an input is its count of tokens and lines.
_SMALL_SIZE = 312
_MOST_SEARCHED_TOGETHER = 20_000
_MOST_SEARCHED_ALONE = 120_000


class Guess(NamedTuple):
    format: str
    where: dict[str, str]
    description: Description
    guesses: dict[str, str]  # For each rule that has a guess in it: `WHOLE`, or the guessed parts.
    is_format_stated: bool = False  # The statement gives these very lines.
    # Sentences of the statement that restrict the input, and that no rule comes from.
    unread: tuple[str, ...] = ()
    contradicted: tuple[str, ...] = ()  # Those with a claim that had to be dropped.

    @property
    def is_all_guessed(self) -> bool:
        """Whether no statement had anything to say about the input, even a sentence left unread."""
        has_stated_rule = any(self.guesses.get(name) != writing.WHOLE for name in self.where)
        return not (self.is_format_stated or has_stated_rule or self.unread or self.contradicted)

    def yaml(self) -> str:
        """Writes the guess as the `input` key of a spec, with a comment on each guessed part."""
        lines = ["input:", "  format: |" + ("" if self.is_format_stated else " # guess")]
        lines += [*(f"    {line}" for line in self.format.splitlines()), "  where:"]
        for name, rule in self.where.items():
            part = self.guesses.get(name)
            comment = " # guess" if part == writing.WHOLE else f" # guess: {part}" if part else ""
            lines.append(f"    {name}: {_yaml_scalar(rule)}{comment}")
        for title, sentences in (
            ("Not described:", self.unread),
            ("Left out, as it does not fit the cases or the other rules:", self.contradicted),
        ):
            lines += (f"  # {title} {_comment(sentence)}" for sentence in sentences)
        return "\n".join(lines)


def from_samples(
    samples: Iterable[bytes],
    statement: StatementReader | None = None,
    most_bytes: int = MOST_BYTES,
) -> Guess | None:
    """Drafts a description for a person to correct.

    Apart from the usual `relations`, it guesses nothing that may well be chance.
    """
    return _guess(samples, Source.SAMPLES, statement, most_bytes)


def from_generated(inputs: Iterable[bytes]) -> Guess | None:
    """Describes all that a generator's inputs share, except that their sizes may be smaller."""
    return _guess(inputs, Source.GENERATOR, None, MOST_BYTES)


def _guess(
    examples: Iterable[bytes], source: Source, statement: StatementReader | None, most_bytes: int
) -> Guess | None:
    texts = sorted(set(examples), key=lambda text: (len(text), text))
    if not any(map(bytes.strip, texts)) or sum(map(len, texts)) > most_bytes:
        return None
    inputs = [
        [list(map(decode_output, line.split())) for line in text.rstrip().split(b"\n")]
        for text in texts
    ]
    for layout, expected in _candidates(inputs, statement):
        with contextlib.suppress(Mismatch, LineError):
            format = line_forms.read(layout, inputs, expected)
            words = {column.variable[:2] for column in format.columns if column.variable.is_word}
            if source is Source.SAMPLES and len(words) > _MOST_WORDS and not expected:
                continue
            structure = Structure(format, source)
            if statement:
                return _with_statement(structure, texts, statement, expected)
            return _checked(writing.write(structure, Stated()), texts)
    return None


def _candidates(
    inputs: list[Input], statement: StatementReader | None
) -> Iterator[tuple[Layout, Expectations]]:
    """Yields the statement's own layouts, and then the likeliest that the search finds."""
    yield from statement.layouts() if statement else ()
    if sum(len(line) + 1 for line in inputs[0]) > _MOST_SEARCHED_ALONE:
        return
    small = _worth_searching(inputs)
    layouts = search.likely_layouts(small)
    if statement:

        def price(format: Format) -> float:
            return format.bits - costs.AS_STATED * statement.match(format).score

        layouts = sorted(
            layouts[:_MOST_COMPARED], key=lambda one: price(line_forms.read(one, small))
        )
    yield from ((one, {}) for one in layouts[:_MOST_LAYOUTS] if not _misses_a_count(one, inputs))


def _checked(written: writing.Written, texts: list[bytes]) -> Guess:
    """Raises LineError unless the description accepts every text."""
    description = describe(written.format, written.where)
    for text in texts:
        validate(description, text)
    return Guess(written.format, written.where, description, written.guesses)


def _with_statement(
    structure: Structure, texts: list[bytes], statement: StatementReader, expected: Expectations
) -> Guess:
    """Takes all the statement's claims if it can, or else each one that fits those before it.

    Claims fit if the examples meet them, and inputs can still be generated. Raises LineError.
    """
    match = statement.match(structure.format)

    def attempt(claims: Iterable[Claim]) -> tuple[Guess, set[str]]:
        written = writing.write(structure, Stated(match.names(), tuple(claims)))
        guess = _checked(written, texts)
        if written.quotes:
            shapes.smallest(guess.description)
        return guess, written.quotes

    claims = phrases.claims(statement, match, structure)
    dropped: list[Claim] = []
    try:
        guess, used = attempt(claims)
    except LineError:
        guess, used = attempt(())
        for count, claim in enumerate(claims, 1):
            try:
                guess, used = attempt(one for one in claims[:count] if one not in dropped)
            except LineError:
                dropped.append(claim)
    contradicted = tuple(dict.fromkeys(claim.quote for claim in dropped))
    unread = (one for one in phrases.promises(statement) if one not in {*used, *contradicted})
    return guess._replace(
        is_format_stated=bool(expected) and line_forms.is_as_expected(structure.format, expected),
        unread=tuple(map(markup.readable, unread)),
        contradicted=tuple(map(markup.readable, contradicted)),
    )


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
    is_plain = re.fullmatch(r"-?\w[-+*/^\w .(),]*", rule)
    return rule if is_plain else json.dumps(rule, ensure_ascii=False)


def _comment(sentence: str) -> str:
    return clipped("".join(filter(str.isprintable, sentence)), _LONGEST_COMMENT)
