"""The spec's `checker` and `interactor`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from judge.errors import UsageError
from judge.files.document import Value
from judge.formats import tolerances
from judge.formats.keys import Key, Kind, Schema, Section
from judge.formats.kinds import Choice, Flag, Nested, Number, ToolProgram
from judge.model import Comparison, Tool
from judge.model.problem import ComparisonMode
from judge.model.program import ToolProtocol

# The built-in checkers that a spec names with one word, and what each accepts.
BUILT_IN: dict[ComparisonMode, str] = {
    "tokens": "The same tokens, whatever the white space. Letter case counts.",
    "exact": "The same bytes.",
    "lines": "The same tokens on the same lines. Empty lines at the end do not count.",
}


class ComparisonKeys(Section):
    tolerance = Key(Number(), "Numbers may differ by this much, absolutely or relatively.")
    absolute_tolerance = Key(
        Number(), "Numbers may differ by this amount.", otherwise="`tolerance`"
    )
    relative_tolerance = Key(
        Number(), "Numbers may differ by this share of the answer.", otherwise="`tolerance`"
    )
    ignore_case = Key(Flag(), "Whether the case of ASCII letters is ignored.", default=False)

    def comparison(self) -> Comparison:
        both = self.tolerance
        return Comparison(
            absolute=both if self.absolute_tolerance is None else self.absolute_tolerance,
            relative=both if self.relative_tolerance is None else self.relative_tolerance,
            ignore_case=self.ignore_case,
        )


class ToolKeys(Section):
    program = Key(
        ToolProgram(), "A source file, or a folder of them, in any language.", required=True
    )
    protocol = Key(
        Choice[ToolProtocol](("testlib", "kattis")),
        "How it is called, and how it answers: `testlib` or `kattis`.",
        default="testlib",
    )

    def missing(self, key: Key[Any]) -> UsageError:
        return self.whole.error(
            f"{self.whole.key} needs a program, as in {{program: ID/check.cpp}}"
        )

    def tool(self) -> Tool:
        return Tool(self.program, self.protocol)


class Checker(Kind[Comparison | Tool]):
    """The name of a built-in checker, a mapping of tolerances, or a mapping with a program."""

    def read(self, value: Value) -> Comparison | Tool:
        if not value.is_mapping:
            if "." in value.text():
                raise value.error(f"write checker: {{program: {value.text()}, protocol: testlib}}")
            return Comparison(Choice(BUILT_IN).read(value))
        if ToolKeys.declared.keys() & value.mapping().keys():
            return ToolKeys(value).tool()
        # A misspelt key may be meant for either mapping, so the hint chooses from both.
        value.mapping(ComparisonKeys.declared | ToolKeys.declared)
        return ComparisonKeys(value).comparison()

    def schema(self) -> Schema:
        words = [{"const": word, "description": accepts} for word, accepts in BUILT_IN.items()]
        return {"anyOf": [*words, Nested(ComparisonKeys).schema(), Nested(ToolKeys).schema()]}

    def spell(self, default: Comparison) -> str:
        return default.mode


def wide_tolerances(checker: Value) -> Iterator[str]:
    """Yields a note on each tolerance that is likely to be a typo."""
    for key, value in checker.mapping().items() if checker.is_mapping else ():
        if key.endswith("tolerance") and value:
            yield from tolerances.note_if_wide(key, value.text(), value)
