"""The spec's `checker` and `interactor`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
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
    "unordered-lines": "The same lines, each as often, in any order. Within a line the tokens keep "
    "their order. Empty lines do not count.",
    "unordered-tokens": "The same tokens, each as often, in any order and on any lines.",
    "regex": "Each line of the answer is a regular expression, and the output holds a match of "
    "each, in that order.",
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
        Choice[ToolProtocol](("testlib", "kattis", "cms", "function")),
        "How it is called, and how it answers: `testlib`, `kattis` or, for a checker, `cms` or "
        "[`function`](#a-checker-function).",
        default="testlib",
    )

    def missing(self, key: Key[Any]) -> UsageError:
        return self.whole.error(
            f"{self.whole.key} needs a program, as in {{program: ID/check.cpp}}"
        )

    def tool(self) -> Tool:
        path, is_function = self.program.path, self.protocol == "function"
        is_python = path.suffix == ".py" and path.is_file()
        if is_function and self.whole.key == "interactor":
            text = "only a checker can be a function; `judge new ID --interactor` starts a program"
            raise self.error(ToolKeys.protocol, text)
        if self.protocol == "cms" and self.whole.key == "interactor":
            raise self.error(ToolKeys.protocol, "only a checker can speak cms, not an interactor")
        if is_function and not is_python:
            text = f"protocol: function takes one .py file, which {path.name} is not"
            raise self.error(ToolKeys.program, text)
        if is_python and not is_function and _only_defines_check(path):
            # As a testlib program it would end with status 0, and so accept every output.
            text = f"{path.name} defines check() and never calls it; write protocol: function"
            raise self.error(ToolKeys.protocol, text)
        return Tool(self.program, self.protocol)


class Checker(Kind[Comparison | Tool]):
    """The name of a built-in checker, a mapping of tolerances, or a mapping with a program."""

    def read(self, value: Value) -> Comparison | Tool:
        if not value.is_mapping:
            if "." in value.text():
                raise value.error(f"write checker: {{program: {value.text()}, protocol: testlib}}")
            return Comparison(Choice(BUILT_IN).read(value))
        _refuse_word_in_mapping(value)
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


def _refuse_word_in_mapping(checker: Value) -> None:
    """Explains an attempt such as {type: unordered-lines, tolerance: 1e-6}, whatever its key."""
    for key, value in checker.mapping().items():
        word = value.text() if value.is_text and key not in BUILT_IN else key
        if word == "regex" and key != "program":
            raise value.error(
                "write checker: regex, with nothing else. For any letter case, start a pattern "
                r"with (?i); in place of a tolerance, leave digits open, as in 3\.14\d*"
            )
        if word in BUILT_IN and word != "tokens" and key != "program":
            raise value.error(
                f"write checker: {word}, with nothing else. A tolerance and ignore_case go only "
                "with tokens in order; for more, `judge new ID --checker` starts a checker function"
            )


def _only_defines_check(path: Path) -> bool:
    """Whether a Python file has a function `check` that nothing uses, and reads no arguments."""
    try:
        source = path.read_bytes()
        if b"def check" not in source or b"argv" in source or b"argparse" in source:
            return False
        import ast  # a real checker program seldom gets this far

        tree = ast.parse(source)
    except (OSError, SyntaxError, ValueError):  # its build will say what is wrong
        return False
    functions = (one for one in tree.body if isinstance(one, ast.FunctionDef))
    is_defined = any(one.name == "check" and not one.decorator_list for one in functions)
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    return is_defined and "check" not in names


def wide_tolerances(checker: Value) -> Iterator[str]:
    """Yields a note on each tolerance that is likely to be a typo."""
    for key, value in checker.mapping().items() if checker.is_mapping else ():
        if key.endswith("tolerance") and value:
            yield from tolerances.note_if_wide(key, value.text(), value)
