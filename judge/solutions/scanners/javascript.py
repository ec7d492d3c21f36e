"""JavaScript: require and import."""

import re
from collections.abc import Iterator

from judge.languages import STRING
from judge.solutions.finder import Finder, Place
from judge.solutions.scanners.masking import masked

_EXTENSIONS = (".js", ".mjs", ".cjs")
_IMPORT = rf"\b(?:require\s*+\(|import\s*+\(?|from)\s*+({STRING})"


def uses(file: Place, main: Place, finder: Finder) -> Iterator[Place]:
    text = finder.text(file)
    if not (finder.libraries or any(f"{quote}." in text for quote in "'\"`")):
        return  # it names no relative path, and there is nowhere to look for a bare name
    for statement in re.finditer(_IMPORT, masked(text, "javascript")):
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
    code = masked(text, "javascript")
    exports = re.search(r"\bexports?\b", code)
    return "(" in code and (not exports or bool(re.search(r"\b(console|process)\b", code)))
