"""PHP, whose files use one another through require and include."""

import re
from collections.abc import Iterator

from judge.languages import slips
from judge.languages.quirks import Quirks
from judge.languages.sources import Draft, Place, SourceTree
from judge.languages.syntax import BLOCK, ESCAPE, LONG_DOUBLE, LONG_SINGLE, Form, Syntax

_HOLE = r"\{(?=\$)"
SYNTAX = Syntax(
    (
        Form("string", r"\A|\?>", r"<\?(?i:php|=)?"),  # the text round the code is printed
        Form("comment", r"//|#(?!\[)", r"(?=[\r\n]|\?>)"),
        BLOCK,
        Form("string", r"""<<<[ \t]*+["']?(\w++)["']?""", r"\n[ \t]*+", after_mark=r"\b"),
        LONG_DOUBLE._replace(hole=_HOLE),
        LONG_SINGLE,
        Form("string", "`", "`", escape=ESCAPE, hole=_HOLE),
    )
)

_INCLUDE = (
    r"(?i)\b(?:require|include)(?:_once)?[\s(]*+(?:(?:__DIR__|dirname\(__FILE__\))\s*\.\s*)?"
    r"""['"]/?([^'"\n]+)['"]"""
)


class Php(Quirks):
    syntax = SYNTAX

    def uses(self, file: Place, main: Place, tree: SourceTree) -> Iterator[Place]:
        text = tree.text(file)
        if "require" not in text.lower() and "include" not in text.lower():
            return
        for name in re.findall(_INCLUDE, self.masked(text, strings=False)):
            if found := tree.file(file.folder, name, (".php", ".inc")):
                yield found

    def entry_point(self, draft: Draft, warnings: list[str]) -> tuple[str, str]:
        start, main_class = super().entry_point(draft, warnings)
        if start and b"<?" not in draft.files[start]:
            cause = f"{draft.saved_as} has no <?php, so PHP prints it as text"
            warnings.append(f"{cause}; start it with <?php")
        return start, main_class

    def explain_silent_run(self, stderr: str, files: list[slips.Source]) -> str:
        return slips.uncalled_main(files[0], "function", "main();")


QUIRKS = Php
