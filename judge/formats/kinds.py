"""The kinds of value that the keys of a spec and of a set share.

YAML makes a number of `title: 1984`, and a string of `1e-6`. The loader reads both as the text
that was typed, so the schemas here allow both types for a text and for a number.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection
from datetime import timedelta
from pathlib import Path
from typing import Any, TypeVar

from judge.files import figures
from judge.files.document import Value
from judge.formats import units
from judge.formats.keys import Kind, Schema, Section
from judge.model import Program
from judge.names import size_text

T = TypeVar("T")
Word = TypeVar("Word", bound=str)
SomeSection = TypeVar("SomeSection", bound=Section)


class Text(Kind[str]):
    def read(self, value: Value) -> str:
        return value.text()

    def schema(self) -> Schema:
        return {"type": ["string", "number"]}


class Number(Kind[float]):
    """A finite number. `most` only guards the arithmetic, so the schema leaves it out."""

    def __init__(self, least: float = 0, most: float = math.inf) -> None:
        self._least, self._most = least, most

    def read(self, value: Value) -> float:
        return value.number(self._least, self._least, self._most)

    def schema(self) -> Schema:
        return _number_or_text(figures.NUMBER_PATTERN) | {"minimum": self._least}

    def spell(self, default: float) -> float:
        return default


class Flag(Kind[bool]):
    def read(self, value: Value) -> bool:
        return value.flag()

    def schema(self) -> Schema:
        return {"type": "boolean"}

    def spell(self, default: bool) -> bool:
        return default


class Choice(Kind[Word]):
    """One of a few words, in either letter case. An empty item of a list is the first word."""

    def __init__(self, words: Collection[Word]) -> None:
        self._words = tuple(words)

    def read(self, value: Value) -> Word:
        return value.choice(self._words, self._words[0])

    def schema(self) -> Schema:
        return {"enum": list(self._words)}


class Arguments(Kind[tuple[str, ...]]):
    """A program's arguments: a list, or one line that is split as a shell would split it."""

    def read(self, value: Value) -> tuple[str, ...]:
        return value.words()

    def schema(self) -> Schema:
        return {"type": ["string", "number", "array", "null"]}


class ExistingPath(Kind[Path]):
    """A file or a folder, by its path from the spec's folder."""

    def read(self, value: Value) -> Path:
        path = value.path.parent / value.text().replace("\\", "/")
        try:
            return path.resolve(strict=True)
        except (OSError, RuntimeError):
            text = (
                f"{value.key} names {value.text()}, which is not there; paths start from the spec"
            )
            raise value.error(text) from None

    def schema(self) -> Schema:
        return {"type": "string"}


class ToolProgram(Kind[Program]):
    """One of the problem's own programs, such as a checker or a generator."""

    def read(self, value: Value) -> Program:
        return Program(ExistingPath().read(value), tool=True)

    def schema(self) -> Schema:
        return ExistingPath().schema()


class Parsed(Kind[T]):
    """A text in a notation of its own. `parse` raises a ValueError that says what to write."""

    def __init__(
        self, parse: Callable[[str], T], schema: Schema, spell: Callable[[T], str | float] = str
    ) -> None:
        self._parse, self._schema, self._spell = parse, schema, spell

    def read(self, value: Value) -> T:
        return value.converted(self._parse)

    def schema(self) -> Schema:
        return self._schema

    def spell(self, default: T) -> str | float:
        return self._spell(default)


class ListOf(Kind[tuple[T, ...]]):
    """A list. A lone value counts as a list of one."""

    def __init__(self, item: Kind[T]) -> None:
        self._item = item

    def read(self, value: Value) -> tuple[T, ...]:
        return tuple(map(self._item.read, value.items()))

    def schema(self) -> Schema:
        item = self._item.schema()
        return {"anyOf": [item, {"type": "array", "items": item}]}

    def is_blank(self, value: Value) -> bool:
        return not value.items()


class MappingOf(Kind[dict[str, T]]):
    """A mapping whose keys the user names, such as the groups. Their order is kept."""

    def __init__(self, entry: Kind[T]) -> None:
        self._entry = entry

    def read(self, value: Value) -> dict[str, T]:
        return {name: self._entry.read(entry) for name, entry in value.mapping().items()}

    def schema(self) -> Schema:
        return {"type": "object", "additionalProperties": self._entry.schema()}


class OrEmpty(Kind[T]):
    """For the entries of a mapping, which have no default: says what an empty one means."""

    def __init__(self, kind: Kind[T], meaning: T) -> None:
        self._kind, self._meaning = kind, meaning

    def read(self, value: Value) -> T:
        return self._kind.read(value) if value else self._meaning

    def schema(self) -> Schema:
        return {"anyOf": [self._kind.schema(), {"type": "null"}]}


class Nested(Kind[SomeSection]):
    """A mapping with declared keys of its own."""

    def __init__(self, section: type[SomeSection]) -> None:
        self._section = section

    def read(self, value: Value) -> SomeSection:
        return self._section(value)

    def schema(self) -> Schema:
        from judge.formats import schema

        return schema.of_section(self._section)


def _number_or_text(pattern: str, **bounds: Any) -> Schema:
    return {"type": ["number", "string"], "pattern": pattern, **bounds}


TIME_LIMIT = Parsed(
    units.seconds,
    _number_or_text(units.TIME_PATTERN, minimum=0.001, maximum=units.LONGEST_BARE_LIMIT),
    spell=lambda seconds: f"{seconds:g}s",
)
SIZE = Parsed(
    units.size,
    _number_or_text(units.SIZE_PATTERN, exclusiveMinimum=0, exclusiveMaximum=units.HUGE_BARE_SIZE),
    spell=lambda size: size_text(size).replace(" ", ""),
)
MINUTES = Parsed(units.minutes, _number_or_text(units.TIME_PATTERN, minimum=0), spell=int)
SPAN: Kind[timedelta] = Parsed(
    units.span, _number_or_text(units.SPAN_PATTERN, minimum=0, maximum=0)
)  # of bare numbers it takes only 0
POINTS = Number(most=1e15)  # so that no sum of points overflows
