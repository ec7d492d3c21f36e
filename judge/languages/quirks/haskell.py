"""Haskell, whose files use one another through import."""

import re
from collections.abc import Iterator

from judge.languages.quirks import Quirks
from judge.languages.sources import Place, SourceTree, Staged
from judge.languages.syntax import CHARACTER, DOUBLE, LINE_END, Form, Syntax

_SYMBOL = r"[-!#$%&*+./<=>?@\\^|~:]"
SYNTAX = Syntax(
    (
        Form("comment", f"(?<!{_SYMBOL})--++(?!{_SYMBOL})", LINE_END),  # not -->
        Form("comment", r"\{-", r"-\}", nested=r"\{-"),
        DOUBLE._replace(escape=r"\\\s++\\|\\\^?."),  # a gap between backslashes may span lines
        Form("string", rf"(?<![\w']){CHARACTER}"),  # not the end of foldl'
    )
)

_IMPORT = r"\bimport\s+(?:qualified\s+)?([A-Z][\w.']*)"


class Haskell(Quirks):
    syntax = SYNTAX
    overflow_advice = (
        "Use `Int` or `Integer` in place of `Int32`.",
        "Use `Integer` in place of `Int`, or take any modulus after each step.",
    )
    main_form = "`main = do ...`"
    main_not_found = "The IO action .main. is not defined"

    def uses(self, file: Place, main: Place, tree: SourceTree) -> Iterator[Place]:
        roots = (*tree.folders_above(main), *tree.libraries)
        if not tree.mentions_a_neighbour(file, roots):
            return
        for name in re.findall(_IMPORT, self.masked(tree.text(file))):
            if found := tree.search(roots, name.replace(".", "/") + ".hs", (".hs",)):
                yield found

    def starts(self, text: str) -> bool:
        return bool(re.search(r"(?m)^main\b", self.masked(text)))

    def search_flags(self, staged: Staged) -> list[str]:
        return [f"-i{root}" for root in staged.roots]


QUIRKS = Haskell
