"""JavaScript: require and import."""

import re
from collections.abc import Iterator

from judge.solutions.finder import Finder, Place

_EXTENSIONS = (".js", ".mjs", ".cjs")
_NOISE = r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?"""
_IMPORT = r"""\b(?:require\s*\(|import\s*\(?|from)\s*['"`]([^'"`\n]+)['"`]"""


def uses(file: Place, main: Place, finder: Finder) -> Iterator[Place]:
    for name in re.findall(f"(?s){_IMPORT}|{_NOISE}", finder.text(file)):
        if name and (found := resolve(name, file, finder)):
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
    code = re.sub(f"(?s){_NOISE}", " ", text)
    exports = re.search(r"\bexports?\b", code)
    return "(" in code and (not exports or bool(re.search(r"\b(console|process)\b", code)))
