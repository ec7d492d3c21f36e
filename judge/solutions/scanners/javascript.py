"""JavaScript: require and import."""

import re
from collections.abc import Iterator

from judge.languages import lexer, syntax
from judge.solutions.finder import Finder, Place

_EXTENSIONS = (".js", ".mjs", ".cjs")
_IMPORT = rf"\b(?:require\s*+\(|import\s*+\(?|from)\s*+({lexer.STRING})"


def uses(file: Place, main: Place, finder: Finder) -> Iterator[Place]:
    text = finder.text(file)
    if "require" not in text and "import" not in text and "from" not in text:
        return
    for statement in re.finditer(_IMPORT, lexer.masked(text, syntax.JAVASCRIPT)):
        string = text[slice(*statement.span(1))]
        is_whole = len(string) > 2 and string[0] == string[-1]  # and not the start of `a${b}`
        if is_whole and (found := resolve(string[1:-1], file, finder)):
            yield found


def resolve(name: str, file: Place, finder: Finder) -> Place | None:
    folders = [file.folder]
    if not name.startswith("."):  # node looks in node_modules for what is not its own
        folders = [Place("node_modules", library.path) for library in finder.libraries]
    names = (name, f"{name}.js", f"{name}/index.js")
    found = (finder.file(folder, one, _EXTENSIONS) for folder in folders for one in names)
    return next(filter(None, found), None)


def starts(text: str) -> bool:
    """Whether it does more than define things: a module exports them, and prints nothing."""
    code = lexer.masked(text, syntax.JAVASCRIPT)
    exports = re.search(r"\bexports?\b", code)
    return "(" in code and (not exports or bool(re.search(r"\b(console|process)\b", code)))
