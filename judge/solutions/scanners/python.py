"""Python: modules and packages."""

import itertools
import keyword
import os
import re
import sys
from collections.abc import Iterator

from judge.solutions.finder import Finder, Place
from judge.solutions.scanners.masking import masked

_EXTENSIONS = (".py",)
_IMPORT = r"(?:\bfrom\b[ \t]*+([\w.]{1,255})[ \t]*+)?\bimport\b[ \t]*+(\([^()]*+|[^\r\n;]*+)"
_BY_NAME = r"""(?:import_module|__import__)\(\s*['"]([\w.]+)['"]"""
_ADDED_PATH = r"\bpath\.(?:append|insert)\(([^\r\n;]*+)"
_STATEMENT_LANDMARK = r"(?P<opening>[(\[{])|(?P<closing>[)\]}])|[\r\n](?=\S)"
# Python 2's print counts as a call. The name in a definition is matched, so that it does not.
_CALL = r"\b(def|class)\s++\w++|(?:\b(\w++)|[)\]])[ \t]*+\(|\bprint\b"
_DEFINITION = r"@|(?:async|def|class)\b"
_ASSIGNMENT_OR_DOCSTRING = r"""[^=:]*+[=:]|\w{0,2}"|\.\.\."""


def is_standard(module: str) -> bool:
    return module.partition(".")[0] in sys.stdlib_module_names


def uses(file: Place, main: Place, finder: Finder) -> Iterator[Place]:
    lines = (text := finder.text(file)).splitlines()
    plain = all(_is_plain_and_standard(line) for line in lines if "import" in line)
    modules = () if plain else imports(text)  # most files need no patterns compiled
    if file.path.name == "__init__.py":  # `import *` runs the modules that __all__ lists
        listed = " ".join(re.findall(r"__all__[^=\n]{0,40}=\s*[\[(]([^\])]*)", text))
        modules = itertools.chain(modules, (f".{name}" for name in re.findall(r"\w+", listed)))
    for module in modules:
        if not is_standard(module):
            yield from resolve(module, file, main, finder)


def _is_plain_and_standard(line: str) -> bool:
    first, _, rest = line.strip().partition(" ")
    names = rest.split(",") if first == "import" else [rest]
    modules = (name.strip().partition(" ")[0] for name in names)
    is_plain = first in ("import", "from") and line.count("import") == 1 and "\\" not in line
    return is_plain and all(map(is_standard, modules))


def imports(text: str) -> Iterator[str]:
    """Every dotted name that may be a module. `from a import b` gives `a.b`."""
    if "import_" in text:
        yield from re.findall(_BY_NAME, text)
    statements = re.finditer(_IMPORT, masked(text, "python"))
    for package, names in dict.fromkeys(statement.groups("") for statement in statements):
        start = package if package.endswith(".") or not package else f"{package}."
        for part in dict.fromkeys(names.strip("(").split(",")):
            yield from (start + name for name in part.split()[:1])


def resolve(module: str, file: Place, main: Place, finder: Finder) -> list[Place]:
    """The files that importing a module runs: those of its packages, and its own."""
    parts = module.lstrip(".").split(".", 30)
    if dots := len(module) - len(module.lstrip(".")):
        package = file.folder / ("../" * (dots - 1) or ".")
        start = finder.file(package, "__init__.py", _EXTENSIONS)
        return [*filter(None, [start]), *_below(package, parts, finder)]
    for root in finder.once(_roots_by_name, main, finder).get(parts[0], ()):
        # A file that is named like the package that it imports does not mean itself.
        if (found := _below(root, parts, finder)) and not found[0] == main == file:
            finder.roots[root.key] = None
            return found
    return []


def _roots_by_name(main: Place, finder: Finder) -> dict[str, list[Place]]:
    """For each top-level module or package, the folders of the search path that may hold it."""
    roots: dict[str, list[Place]] = {}
    seen = set()
    for root in (*finder.folders_above(main), *_added_paths(main, finder), *finder.libraries):
        if os.path.isdir(root.path) and (real := os.path.realpath(root.path)) not in seen:
            seen.add(real)
            for name in {name.removesuffix(".py") for name in finder.names_in(root)}:
                roots.setdefault(name, []).append(root)
    return roots


def _added_paths(main: Place, finder: Finder) -> Iterator[Place]:
    """The folders that the main file puts on sys.path, taken from its own folder."""
    text = finder.text(main)
    if "sys" not in text or "path." not in text:
        return
    code = masked(text, "python", strings=False)
    for call in dict.fromkeys(re.findall(_ADDED_PATH, code)):
        ups = max(call.count("dirname(") + len(re.findall(r"\.parent\b", call)) - 1, 0)
        names = [name.strip("/") for name in re.findall(r"""['"]([^'"]+)['"]""", call)]
        yield main.folder / "/".join([".", *[".."] * ups, *names])


def _below(folder: Place, parts: list[str], finder: Finder) -> list[Place]:
    found = []
    for part in parts:
        if package := finder.file(folder, f"{part}/__init__.py", _EXTENSIONS):
            found.append(package)
        elif module := finder.file(folder, f"{part}.py", _EXTENSIONS):
            return [*found, module]
        elif not os.path.isdir(f"{folder.path}/{part}"):
            break
        folder /= part
    return found


def starts(text: str) -> bool:
    """Whether it does more than define things, or only imports them, or is plainly broken.

    Python's own parser is not asked: it takes hundreds of bytes of memory for each byte of a
    source, and fails on deep nesting.
    """
    has_import = has_other = False
    for statement in _top_level_statements(masked(text, "python")):
        if statement is None or _acts(statement):
            return True
        if re.match(r"(?:import|from)\b", statement):
            has_import = True
        elif statement.strip():
            has_other = True
    return has_import and not has_other


def _top_level_statements(code: str) -> Iterator[str | None]:
    """Each with the block under it. The last is None if the brackets do not balance."""
    start = depth = 0
    for found in re.finditer(_STATEMENT_LANDMARK, code):
        if found.lastgroup:
            depth += 1 if found["opening"] else -1
        elif not depth:
            yield code[start : found.end()]
            start = found.end()
    yield None if depth else code[start:]


def _acts(statement: str) -> bool:
    """Whether a top-level statement calls something, or is no Python at all."""
    if not statement.strip() or re.match(_DEFINITION, statement):
        return False
    if any(not keyword.iskeyword(call[1] or call[2]) for call in re.finditer(_CALL, statement)):
        return True
    first_word = re.split(r"\W", statement, maxsplit=1)[0]
    return not (keyword.iskeyword(first_word) or re.match(_ASSIGNMENT_OR_DOCSTRING, statement))
