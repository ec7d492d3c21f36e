"""A YAML file as values that know their line, so that every complaint can name its place.

Scalars stay text until a reader asks for a number or a flag: `title: 1984`, a group named `01`
and `tolerance: 1e-6` all mean what they say.
"""

import math
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from judge.errors import UsageError
from judge.files import cache, figures
from judge.model import MIB
from judge.names import hint

MAX_BYTES = MIB
_TREE_FORMAT = 2

T = TypeVar("T")
Word = TypeVar("Word", bound=str)


class Node(NamedTuple):
    """A YAML node in the form that `yaml_tree` makes and the cache keeps."""

    kind: str  # null, text, list or mapping
    line: int
    content: Any  # text, nodes, or pairs of nodes
    is_block: bool = False  # its text starts on the next line
    is_folded: bool = False  # YAML has joined its lines


_NOTHING = Node("null", 1, "")


class Value(NamedTuple):
    """One node of a document. An absent key is a Value too, and is false."""

    node: Node
    path: Path
    key: str = "the file"
    line: int = 1

    def __bool__(self) -> bool:
        return self.node.kind != "null"

    @property
    def is_mapping(self) -> bool:
        return self.node.kind == "mapping"

    @property
    def is_list(self) -> bool:
        return self.node.kind == "list"

    @property
    def is_text(self) -> bool:
        return self.node.kind == "text"

    def error(self, text: str) -> UsageError:
        return UsageError(text, self.path, self.line)

    def text(self, default: str = "") -> str:
        if not self:
            return default
        if not self.is_text or "\0" in self.node.content:
            raise self.error(f"{self.key} takes one value; put text with : or [ in quotes")
        return str(self.node.content).strip()

    def converted(self, parse: Callable[[str], T]) -> T:
        """The text as `parse` reads it. A ValueError from `parse` is given this key and line."""
        try:
            return parse(self.text())
        except ValueError as error:
            raise self.error(f"{self.key}: {error}") from None

    def parsed(self, parse: Callable[[str], T], default: T) -> T:
        """As `converted`, for a key that may be left out."""
        return self.converted(parse) if self else default

    def number(self, default: T, least: float = 0, most: float = math.inf) -> float | T:
        if not self:
            return default
        number = self.converted(figures.number)
        if not least <= number <= most:
            bounds = f"from {least:g} " + ("up" if most == math.inf else f"to {most:g}")
            raise self.error(
                f"{self.key} must be a number {bounds}, not {figures.quoted(self.text())}"
            )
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

    def items(self) -> list["Value"]:
        """A list's members. A lone value counts as a list of one."""
        if not self.is_list:
            return [self] if self else []
        return [self._replace(node=Node(*node), line=node[1]) for node in self.node.content]

    def words(self) -> tuple[str, ...]:
        """Arguments, given as a list or as a shell would take them."""
        if self.is_list:
            return tuple(item.text() for item in self.items())
        if self.text().isascii() and not any(mark in self.text() for mark in "'\"\\"):
            return tuple(self.text().split())
        import shlex  # which is slow, both to load and to run

        return tuple(self.converted(shlex.split))

    def mapping(self, known: Collection[str] | None = None) -> "Fields":
        """A mapping's values by key. With `known`, any other key is an error.

        YAML's merge key, `<<`, is applied. The mapping's own keys win over merged ones, and an
        earlier source wins over a later one.
        """
        fields = Fields(self)
        if not self:
            return fields
        if not self.is_mapping:
            raise self.error(
                f"{self.key} must hold `key: value` pairs, with a space after the colon"
            )
        merged: dict[str, Value] = {}
        for pair in self.node.content:
            name, node = (Node(*part) for part in pair)
            key = Value(name, self.path, "a key", name.line).text(name.content)
            value = Value(node, self.path, key, name.line)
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
    """A mapping's values by key. An absent key gives an empty Value at the mapping's line."""

    def __init__(self, parent: Value) -> None:
        self.parent = parent

    def __missing__(self, key: str) -> Value:
        return self.parent._replace(node=_NOTHING, key=key)


def of(values: Mapping[str, object], path: Path) -> Value:
    """Python's values as a document that has no lines. `path` is for its errors."""

    def node(value: object) -> Node:
        if isinstance(value, Mapping):
            return Node("mapping", 0, [(node(key), node(item)) for key, item in value.items()])
        if isinstance(value, list | tuple | set | frozenset):
            return Node("list", 0, [node(item) for item in value])
        return Node("null", 0, "") if value is None else Node("text", 0, str(value))

    return Value(node(values), path, line=0)


def read(path: Path, optional: bool = False) -> Value:
    if optional and not path.is_file():
        return Value(_NOTHING, path)
    with path.open("rb") as file:
        return parse(file.read(MAX_BYTES + 1), path)


def parse(data: bytes, path: Path) -> Value:
    if len(data) > MAX_BYTES:
        raise UsageError("is over 1 MiB; keep statements and cases in files of their own", path, 1)

    def parsed() -> Any:
        from judge.files.yaml_tree import tree

        return tree(data, path)

    # Importing the parser would add a tenth to the wait for a small run, so its work is cached.
    root = cache.remember(cache.digest("yaml", _TREE_FORMAT, data), parsed)
    return Value(Node(*root) if root else _NOTHING, path)
