"""Pascal, whose files use one another through `uses` and {$include}."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from judge.languages import STRING
from judge.languages.quirks import Quirks
from judge.languages.sources import Place, SourceTree, Staged
from judge.languages.syntax import SLASHES, Form, Syntax

if TYPE_CHECKING:
    from judge.languages.driving import Driving


def _forms(*, comments_nest: bool) -> tuple[Form, ...]:
    return (
        SLASHES,
        Form("string", r"\{\$", r"\}"),  # a directive is no comment, and holds no code
        Form("comment", r"\{", r"\}", nested=r"\{" if comments_nest else ""),
        Form("comment", r"\(\*", r"\*\)", nested=r"\(\*(?!\))" if comments_nest else ""),
        Form("string", "'", "'", escape="''", one_line=True),
    )


SYNTAX = Syntax(
    _forms(comments_nest=False),  # the build's mode is Delphi's, unless the source sets another
    dialect=(r"(?i)\{\$mode\s++(?:obj)?fpc", _forms(comments_nest=True)),
)

_EXTENSIONS = (".pas", ".pp", ".inc")
_INCLUDE = r"(?i)\{\$(?:i|include)\s+'?([^\s'}]+)"
# A neighbour of such a name is another solution: these units come with the compiler.
STANDARD_UNITS = ("system", "objpas", "sysutils", "math", "classes", "strutils", "strings", "crt")


class Pascal(Quirks):
    syntax = SYNTAX
    overflow_advice = (
        "Use `int64` in place of `integer` and `longint`.",
        "`int64` is too small: use long arithmetic, or take any modulus after each step.",
    )

    def uses(self, file: Place, main: Place, tree: SourceTree) -> Iterator[Place]:
        text, roots = tree.text(file), (main.folder, *tree.libraries)
        if "{$i" not in text.lower() and not tree.mentions_a_neighbour(file, roots):
            return
        code = self.masked(text)
        for string in re.finditer(STRING, code):  # a directive is masked as a string is
            directive = re.match(_INCLUDE, text[slice(*string.span())])
            if directive and (found := tree.file(file.folder, directive[1], _EXTENSIONS)):
                yield found
        clauses = re.findall(r"(?i)\buses\s([^;]*)", code)
        for unit in dict.fromkeys(re.findall(r"[\w.]+", " ".join(clauses))):
            stems = () if unit.lower() in STANDARD_UNITS else (unit, unit.lower(), unit.upper())
            for name in (stem + suffix for stem in stems for suffix in (".pp", ".pas")):
                found = tree.search(roots, name, _EXTENSIONS)
                if found and not tree.once(self.starts, tree.text(found)):
                    yield found
                    break

    def driving(self) -> Driving:
        from judge.languages.quirks.pascal.driving import PascalDriving

        return PascalDriving(self)

    def starts(self, text: str) -> bool:
        return not re.match(r"""(?i)[\s"']*+unit\b""", self.masked(text))

    def search_flags(self, staged: Staged) -> list[str]:
        return [f"-Fu{root}" for root in staged.roots]


QUIRKS = Pascal
