"""The spec's `input`, and each group's `where`, as text with its line numbers.

Only the commands that use the description parse it, with `judge.inputs`.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from judge.errors import UsageError
from judge.files.document import Value
from judge.formats.keys import Key, Kind, Schema, Section
from judge.formats.kinds import Flag
from judge.model import InputText
from judge.model.authoring import Entry


class Format(Kind[tuple[str, int]]):
    """A text whose line breaks matter, and the line of the spec on which it starts."""

    def read(self, value: Value) -> tuple[str, int]:
        value.text()  # refuses a list or a mapping
        if value.node.is_folded:
            raise value.error("write `format: |`, or YAML joins its lines into one")
        return value.node.content, value.node.line + value.node.is_block

    def schema(self) -> Schema:
        return {"type": "string"}


class Where(Kind[tuple[Entry, ...]]):
    """A rule for each name of the format.

    In a flow mapping, such as `{k: 1..min(n, 9)}`, YAML ends the value at the comma, and takes
    `9)` for a key with no value. Such a key is joined to the rule before it again.
    """

    def read(self, value: Value) -> tuple[Entry, ...]:
        entries: list[Entry] = []
        for key, rule in value.mapping().items():
            if not rule and entries and entries[-1][1].count("(") > entries[-1][1].count(")"):
                name, start, line = entries.pop()
                entries.append((name, f"{start}, {key}", line))
            elif not rule and ":" in key:
                raise rule.error(f"put a space after the colon of {key}")
            elif rule.is_list:
                raise rule.error(f'{key} takes a range, such as 1..9, or a word: "[a-z]{{1..9}}"')
            else:
                entries.append((key, rule.text(), rule.line))
        return tuple(entries)

    def schema(self) -> Schema:
        return {"type": "object", "additionalProperties": {"type": ["string", "number", "null"]}}


class InputKeys(Section):
    not_a_mapping = "input takes `format` and `where`; for a file's name, see `files`"

    format = Key(
        Format(),
        "A [line for each line](inputs.md#format) of the input: `n`, `a[n]`, `n-1: u v`.",
        required=True,
    )
    where = Key(
        Where(),
        "A [rule for each name](inputs.md#where) of the format: `1..2e5`, `1..n distinct`, "
        "`tree n`.",
        default=(),
    )
    strict = Key(
        Flag(),
        "Whether an input's [white space must be exact](inputs.md#white-space).",
        default=False,
    )

    def missing(self, key: Key[Any]) -> UsageError:
        return self.error(key, "input needs a `format`, with a line for each line of the input")

    def with_groups(self, wheres: Mapping[str, tuple[Entry, ...] | None]) -> InputText:
        """`wheres` has every group of the spec, with None for one that has no `where`."""
        own = {name: where for name, where in wheres.items() if where is not None}
        return InputText(*self.format, self.where, own, tuple(wheres), self.strict)
