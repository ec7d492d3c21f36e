"""Go, whose files name no others: those in the main file's folder are built together."""

import re

from judge.languages.quirks import Quirks
from judge.languages.sources import Place, SourceTree
from judge.languages.syntax import BLOCK, DOUBLE, SINGLE, SLASHES, Form, Syntax

SYNTAX = Syntax((SLASHES, BLOCK, Form("string", "`", "`"), DOUBLE, SINGLE))


class Go(Quirks):
    syntax = SYNTAX

    def starts(self, text: str) -> bool:
        return bool(re.search(r"\bfunc\s++main\s*+\(", self.masked(text)))

    def compiled_with(self, main: Place, sources: list[Place], tree: SourceTree) -> list[Place]:
        beside = [file for file in sources if file.folder.key == main.folder.key]
        return self.folder_parts(beside, tree)


QUIRKS = Go
