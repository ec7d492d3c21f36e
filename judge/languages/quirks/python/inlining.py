"""Python: the modules' text goes before the main file's, with a few lines that import from it.

So each module keeps its own namespace, and runs when it is first imported, or never.
"""

import posixpath
import re
import sys
from importlib.util import decode_source

from judge.errors import CompileError
from judge.languages import STRING, lexer
from judge.languages.quirks.python.imports import imports
from judge.languages.quirks.python.syntax import SYNTAX
from judge.languages.sources import Staged

_STRINGS = rf"(?>[rRuU]?{STRING}[ \t]*+)++"
_STRING_LINES = rf"\(\s*+(?>{_STRINGS}\s*+)++\)[ \t]*+"
_DOCSTRING = rf"\s*+(?:{_STRINGS}|{_STRING_LINES})(?=[;\n]|\Z)"
_FUTURE = r"[\s;]*+from\s++__future__\s++import\s*+(?:\([^()]*+\)|[^\n;]*+)"
_OPENING = """\
# The modules that this solution imports: each one's file and text.
_BUNDLED = {}
"""
_IMPORTER = """

class _BundledImporter:
    modules = _BUNDLED

    def find_spec(self, name, path=None, target=None):
        if name in self.modules:
            is_package = self.modules[name][0].endswith("/__init__.py")
            return self.ModuleSpec(name, self, is_package=is_package)

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        module.__file__, text = self.modules[module.__name__]
        exec(compile(text, module.__file__, "exec", dont_inherit=True), vars(module))

    from importlib.machinery import ModuleSpec
    from sys import meta_path


_BundledImporter.meta_path.insert(0, _BundledImporter())

# The solution.
"""


def inline(staged: Staged) -> tuple[bytes, list[str]]:
    texts = {key: _decoded(key, staged) for key in staged.files}
    entries = []
    for name, key in sorted(_modules(staged, texts).items()):
        file = staged.shown(key) if key else f"{name.replace('.', '/')}/__init__.py"
        entries.append(f"\n_BUNDLED[{name!r}] = {file!r}, {_literal(texts.get(key, ''))}\n")
    # What comes out is UTF-8, whatever the main file declared.
    main = re.sub(
        r"\A((?:.*\n)??[ \t\f]*#.*?coding[:=][ \t]*)[-\w.]+", r"\1utf-8", texts[staged.main]
    )
    head, body = _split(main)
    return "".join((head, _OPENING, *entries, _IMPORTER, body)).encode(), []


def _decoded(key: str, staged: Staged) -> str:
    try:
        return decode_source(staged.files[key])
    except (SyntaxError, UnicodeError, LookupError):
        text = "is not in the encoding that it declares; save it as UTF-8"
        raise CompileError(f"{staged.shown(key)} {text}") from None


def _modules(staged: Staged, texts: dict[str, str]) -> dict[str, str]:
    """The file for each dotted name. It is "" for a package that is only a folder."""
    wanted = {module.partition(".")[0] for text in texts.values() for module in imports(text)}
    wanted -= sys.stdlib_module_names
    roots = dict.fromkeys((posixpath.dirname(staged.main), *staged.roots))
    places = [(root, key) for root in roots for key in texts if key.endswith(".py")]
    # A main file that is named like the library that it imports does not mean itself.
    places.sort(key=lambda place: place[1] == staged.main)
    modules: dict[str, str] = {}
    for root, key in places:
        path = posixpath.relpath(f"/{key}", f"/{root}")
        parts = path.removesuffix(".py").removesuffix("/__init__").split("/")
        if parts[0] in wanted and not path.startswith("."):
            name = ".".join(parts)
            modules[name] = modules.get(name) or key
            for count in range(1, len(parts)):
                modules.setdefault(".".join(parts[:count]), "")
    return modules


def _literal(text: str) -> str:
    """A string that reads as the module does. Its lines keep their numbers."""
    text = text if text.endswith("\n") or not text else f"{text}\n"
    if not text:
        return "''"
    quotes = '"""' if "'''" in text and '"""' not in text else "'''"
    escaped = text.replace("\\", "\\\\").replace(quotes, f"\\{quotes[0]}" * 3)
    return f"{quotes}\\\n{escaped}{quotes}"


def _split(main: str) -> tuple[str, str]:
    """Splits off what must stay at the top: a #! line, the docstring, and `from __future__`."""
    first = re.match(f"(?>{_DOCSTRING})?+(?>{_FUTURE})*+", lexer.masked(main, SYNTAX))
    if first and (end := len(first[0].rstrip())):
        return main[:end] + "\n\n", main[end:].lstrip("; \t\n")
    line, line_end, rest = main.partition("\n")
    return (line + line_end, rest) if main.startswith("#!") else ("", main)
