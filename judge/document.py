"""A YAML file as values that know their line, so that every complaint can name its place.

Scalars stay text until a reader asks for a number or a flag: `title: 1984`, a group named `01`
and `tolerance: 1e-6` all mean what they say.
"""

from __future__ import annotations

import math
import re
import shlex
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NamedTuple, TypeVar

import yaml

from judge.errors import UsageError
from judge.model import MIB
from judge.names import hint

MAX_BYTES = MIB
MAX_DEPTH = 20
MAX_VALUES = 100_000  # with every alias written out

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_SLIPS = (
    (rb"(?m)^ *\t", "indent with spaces, not tabs"),
    (rb"(?m)(^ *|:)\xc2\xa0", "it holds no-break spaces, as web pages do; type plain ones"),
    (rb"(?m)^```", "remove the ``` lines"),
)
T = TypeVar("T")
Word = TypeVar("Word", bound=str)


class Value(NamedTuple):
    """One node of a document. An absent key is a Value too, and is false."""

    node: yaml.Node | None
    path: Path
    key: str = "the file"
    line: int = 1

    def __bool__(self) -> bool:
        return self.node is not None and not self.node.tag.endswith(":null")

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.node, yaml.MappingNode)

    def error(self, text: str) -> UsageError:
        return UsageError(text, self.path, self.line)

    def text(self, default: str = "") -> str:
        if not self:
            return default
        if not isinstance(self.node, yaml.ScalarNode) or "\0" in self.node.value:
            raise self.error(f"{self.key} takes one value; put text with : or [ in quotes")
        return str(self.node.value).strip()

    def parsed(self, parse: Callable[[str], T], default: T) -> T:
        """The text as `parse` reads it. Its ValueError says what is wrong."""
        try:
            return parse(self.text()) if self else default
        except ValueError as error:
            raise self.error(f"{self.key}: {error}") from None

    def number(self, default: T, least: float = 0) -> float | T:
        if not self:
            return default
        try:
            number = float(self.text())
        except ValueError:
            number = math.nan
        if not least <= number < math.inf:
            raise self.error(f"{self.key} must be a number from {least:g} up, not {self.text()!r}")
        return number

    def choice(self, options: Collection[Word], default: Word) -> Word:
        text = self.text(default)
        for option in options:
            if option.lower() == text.lower():
                return option
        raise self.error(f"{self.key} cannot be {text!r}; {hint(text, options)}")

    def flag(self) -> bool:
        words = ("true", "yes", "on", "false", "no", "off")
        return self.choice(words, "false") in words[:3]

    def items(self) -> list[Value]:
        """A list's members. A lone value counts as a list of one."""
        if not isinstance(self.node, yaml.SequenceNode):
            return [self] if self else []
        return [self._replace(node=n, line=n.start_mark.line + 1) for n in self.node.value]

    def words(self) -> tuple[str, ...]:
        """Arguments, given as a list or as a shell would take them."""
        if isinstance(self.node, yaml.SequenceNode):
            return tuple(item.text() for item in self.items())
        return tuple(self.parsed(shlex.split, list[str]()))

    def mapping(self, known: Collection[str] | None = None) -> Fields:
        fields = Fields(self)
        if not self:
            return fields
        if not isinstance(self.node, yaml.MappingNode):
            raise self.error(
                f"{self.key} must hold `key: value` pairs, with a space after the colon"
            )
        merged: dict[str, Value] = {}
        for name, node in self.node.value:
            line = name.start_mark.line + 1
            key = Value(name, self.path, "a key", line).text(name.value)
            value = Value(node, self.path, key, line)
            if key == "<<":
                for source in value.items():
                    merged = source.mapping(known) | merged
            elif key in fields:
                raise value.error(
                    f"{key} is given twice, first on line {fields[key].line}; keep one"
                )
            elif known is not None and key not in known:
                raise value.error(f"unknown key {key}; {hint(key, known)}")
            else:
                fields[key] = value
        fields.update({key: value for key, value in merged.items() if key not in fields})
        return fields


class Fields(dict[str, Value]):
    """A mapping's values by key."""

    def __init__(self, parent: Value) -> None:
        self.parent = parent

    def __missing__(self, key: str) -> Value:
        return self.parent._replace(node=None, key=key)


def read(path: Path) -> Value:
    with path.open("rb") as file:
        return parse(file.read(MAX_BYTES + 1), path)


def parse(data: bytes, path: Path) -> Value:
    if len(data) > MAX_BYTES:
        raise UsageError("is over 1 MiB; keep statements and cases in files of their own", path, 1)
    try:
        _check_size(data, path)
        return Value(yaml.compose(data, _LOADER), path)
    except yaml.reader.ReaderError as error:
        line = data.count(b"\n", 0, error.position) + 1
        raise UsageError(f"{error.reason}; save the file as UTF-8 text", path, line) from None
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark if "scanning" in (error.context or "") else error.problem_mark
        line = mark.line + 1 if mark else 1
        causes = (mend for pattern, mend in _SLIPS if re.search(pattern, data))
        mend = next(causes, "check the indent, and quote text that holds a colon")
        raise UsageError(f"not valid YAML: {error.problem}; {mend}", path, line) from None


def _check_size(data: bytes, path: Path) -> None:
    """Refuse a document that is too deep or too large once its aliases are written out."""
    anchors: dict[str | None, tuple[int, int]] = {}  # the size and height of each
    stack: list[tuple[str | None, int]] = []  # open collections, and the count at their start
    heights = [0]
    count = 0
    for event in yaml.parse(data, _LOADER):
        size, height = 1, 0
        if isinstance(event, yaml.CollectionStartEvent):
            stack.append((event.anchor, count))
            anchors[event.anchor] = (MAX_VALUES, 0)  # an alias inside its own anchor has no end
            heights.append(0)
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = stack.pop()
            size, height = 0, heights.pop() + 1
            anchors[anchor] = (count - start, height)
        elif isinstance(event, yaml.AliasEvent):
            size, height = anchors.get(event.anchor, (1, 0))
        count += size
        heights[-1] = max(heights[-1], height)
        line = event.start_mark.line + 1 if event.start_mark else 1
        if len(stack) + height > MAX_DEPTH:
            raise UsageError(f"nests more than {MAX_DEPTH} levels deep; flatten it", path, line)
        if count > MAX_VALUES:
            text = f"holds over {MAX_VALUES:,} values with its aliases written out; use fewer"
            raise UsageError(text, path, line)
