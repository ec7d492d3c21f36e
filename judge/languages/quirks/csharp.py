"""C#, whose files name no others: those of a folder are built together."""

import re

from judge.languages.quirks import Quirks
from judge.languages.sources import Place, SourceTree
from judge.languages.syntax import BLOCK, DOUBLE, LINE_END, SINGLE, SLASHES, Form, Syntax

_HOLES = Form("string", "", '"', hole=r"\{", hole_ends="}:")  # a format follows the colon
SYNTAX = Syntax(
    (
        SLASHES,
        BLOCK,
        Form("string", r'("{3,}+)', r'(?<!")(?=""")', after_mark=""),
        _HOLES._replace(opening=r'\$@"|@\$"', escape=r'""|\{\{'),
        _HOLES._replace(opening=r'\$"(?!"")', escape=r"\\.|\{\{", one_line=True),
        Form("string", '@"', '"', escape='""'),
        DOUBLE,
        SINGLE,
        Form("string", r"#[ \t]*+(?:region|endregion|error|warning)\b", LINE_END),  # free text
    )
)

_MAIN = r"\bstatic\s(?:\s++|[\w<>.]){1,80}?\bMain\s*+\("


class CSharp(Quirks):
    syntax = SYNTAX
    overflow_advice = (
        "Use `long`, and widen before you multiply: `(long)a * b`.",
        "Use `BigInteger`, or take any modulus after each step.",
    )
    main_form = "`static void Main() { ... }`, in a class"
    main_not_found = "error CS5001"

    def starts(self, text: str) -> bool:
        return bool(re.search(_MAIN, self.masked(text)))

    def compiled_with(self, main: Place, sources: list[Place], tree: SourceTree) -> list[Place]:
        return self.folder_parts(sources, tree)


QUIRKS = CSharp
