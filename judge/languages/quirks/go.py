"""Go, whose files name no others: those in the main file's folder are built together."""

import re

from judge.errors import CompileError
from judge.languages.quirks import Quirks
from judge.languages.sources import Draft, Place, SourceTree
from judge.languages.syntax import BLOCK, DOUBLE, SINGLE, SLASHES, Form, Syntax
from judge.text import decode

SYNTAX = Syntax((SLASHES, BLOCK, Form("string", "`", "`"), DOUBLE, SINGLE))


class Go(Quirks):
    syntax = SYNTAX
    overflow_advice = (
        "Use `int64` in place of `int32`, and convert before you multiply.",
        "Use `math/big`, or take any modulus after each step.",
    )
    main_form = "`func main() { ... }`"
    main_not_found = "function main is undeclared in the main package"

    def starts(self, text: str) -> bool:
        return bool(re.search(r"\bfunc\s++main\s*+\(", self.masked(text)))

    def compiled_with(self, main: Place, sources: list[Place], tree: SourceTree) -> list[Place]:
        beside = [file for file in sources if file.folder.key == main.folder.key]
        return self.folder_parts(beside, tree)

    def entry_point(self, draft: Draft, warnings: list[str]) -> tuple[str, str]:
        """For any package but `main`, `go build` succeeds and makes a library, which cannot run."""
        start, entry = super().entry_point(draft, warnings)
        package = re.match(r"\s*+package\s++(\w++)", self.masked(decode(draft.files[start])))
        if package and package[1] != "main":
            raise CompileError(
                f"{draft.saved_as} has `package {package[1]}`; a program needs `package main`"
            )
        return start, entry


QUIRKS = Go
