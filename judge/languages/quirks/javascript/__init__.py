"""JavaScript, whose files use one another through require and import."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from judge.languages import STRING, slips
from judge.languages.quirks import Quirks
from judge.languages.sources import Place, SourceTree
from judge.languages.syntax import BLOCK, DOUBLE, ESCAPE, SHEBANG, SINGLE, SLASHES, Form, Syntax

if TYPE_CHECKING:
    from judge.languages.driving import Driving

# A slash divides after a value, and opens a regular expression anywhere else. Only a parser can
# tell which a `)` or `}` is the end of. The first is taken for a value and the second is not.
_KEYWORDS = "await case delete do else in instanceof new of return throw typeof void yield"
_NAME = r"[\w$]" + "".join(rf"(?<!(?<![\w$.]){word})" for word in _KEYWORDS.split())
_REGEX = Form("string", "/", "/", escape=r"\\.|\[(?>\\.|[^]\\\r\n])*+\]?", one_line=True)
SYNTAX = Syntax(
    (
        SHEBANG,
        SLASHES,
        BLOCK,
        DOUBLE,
        SINGLE,
        Form("string", "`", "`", escape=ESCAPE, hole=r"\$\{"),
        _REGEX._replace(opening=r"/(?=[\\^]|\[[^\w\s]|\.\D)"),  # no divisor starts so
        _REGEX._replace(not_after=rf'(?:{_NAME}|[])"]|\+\+|--|\d\.)\s?'),
    )
)

_EXTENSIONS = (".js", ".mjs", ".cjs")
_IMPORT = rf"\b(?:require\s*+\(|import\s*+\(?|from)\s*+({STRING})"


class JavaScript(Quirks):
    syntax = SYNTAX
    overflow_advice = (
        "Bit operators and `Int32Array` keep only 32 bits; use `BigInt`.",
        "Use `BigInt`, and not `BigInt64Array`, which keeps only 64 bits.",
    )

    def uses(self, file: Place, main: Place, tree: SourceTree) -> Iterator[Place]:
        text = tree.text(file)
        if not (tree.libraries or any(f"{quote}." in text for quote in "'\"`")):
            return  # it names no relative path, and there is nowhere to look for a bare name
        for statement in re.finditer(_IMPORT, self.masked(text)):
            string = text[slice(*statement.span(1))]
            is_whole = len(string) > 2 and string[0] == string[-1]  # and not the start of `a${b}`
            if is_whole and (found := _resolve(string[1:-1], file, tree)):
                yield found

    def driving(self) -> Driving:
        from judge.languages.quirks.javascript.driving import JavaScriptDriving

        return JavaScriptDriving(self)

    def starts(self, text: str) -> bool:
        """Whether it does more than define things: a module exports them, and prints nothing."""
        code = self.masked(text)
        exports = re.search(r"\bexports?\b", code)
        return "(" in code and (not exports or bool(re.search(r"\b(console|process)\b", code)))

    def explain_silent_run(self, stderr: str, files: list[slips.Source]) -> str:
        return slips.uncalled_main(files[0], "function")


def _resolve(name: str, file: Place, tree: SourceTree) -> Place | None:
    folders = [file.folder]
    if not name.startswith("."):  # node looks in node_modules for what is not its own
        folders = [Place("node_modules", library.path) for library in tree.libraries]
    names = (name, f"{name}.js", f"{name}/index.js")
    found = (tree.file(folder, one, _EXTENSIONS) for folder in folders for one in names)
    return next(filter(None, found), None)


QUIRKS = JavaScript
