"""Python: modules and packages."""

import os
import re
import sys
from collections.abc import Iterator

from judge.solutions.finder import Finder, Place

_EXTENSIONS = (".py",)
_NOISE = (
    r"""(?s)#[^\n]*|\\\r?\n|("{3}|'{3})(?:\\.|.)*?(?:\1|\Z)"""
    r"""|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?"""
)
_IMPORT = r"(?:\bfrom\b[ \t]*([\w.]+)[ \t]*)?\bimport\b[ \t]*(\([^()]*|[^\n;]*)"
_BY_NAME = r"""(?:import_module|__import__)\(\s*['"]([\w.]+)['"]"""
_ADDED_PATH = r"""(?m)^[^#\n]*\bpath\.(?:append|insert)\((.*)"""


def is_standard(module: str) -> bool:
    return module.partition(".")[0] in sys.stdlib_module_names


def uses(file: Place, main: Place, finder: Finder) -> Iterator[Place]:
    lines = (text := finder.text(file)).splitlines()
    plain = all(_is_plain_and_standard(line) for line in lines if "import" in line)
    modules = [] if plain else list(imports(text))  # most files need no patterns compiled
    if file.path.name == "__init__.py":  # `import *` runs the modules that __all__ lists
        listed = " ".join(re.findall(r"__all__[^=\n]{0,40}=\s*[\[(]([^\])]*)", text))
        modules += [f".{name}" for name in re.findall(r"\w+", listed)]
    for module in dict.fromkeys(modules):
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
    for package, names in re.findall(_IMPORT, re.sub(_NOISE, " ", text)):
        start = package if package.endswith(".") or not package else f"{package}."
        yield from (start + part.split()[0] for part in names.strip("(").split(",") if part.split())


def resolve(module: str, file: Place, main: Place, finder: Finder) -> list[Place]:
    """The files that importing a module runs: those of its packages, and its own."""
    parts = module.lstrip(".").split(".", 30)
    if dots := len(module) - len(module.lstrip(".")):
        package = file.folder / ("../" * (dots - 1) or ".")
        start = finder.file(package, "__init__.py", _EXTENSIONS)
        return [*filter(None, [start]), *_below(package, parts, finder)]
    for root in (*finder.folders_above(main), *_added_paths(main, finder), *finder.libraries):
        # A file that is named like the package that it imports does not mean itself.
        if (found := _below(root, parts, finder)) and not found[0] == main == file:
            finder.roots[root.key] = None
            return found
    return []


def _added_paths(main: Place, finder: Finder) -> Iterator[Place]:
    """The folders that the main file puts on sys.path, taken from its own folder."""
    text = finder.text(main)
    for call in re.findall(_ADDED_PATH, text) if "sys" in text and "path." in text else ():
        ups = max(call.count("dirname(") + len(re.findall(r"\.parent\b", call)) - 1, 0)
        names = [name.strip("/") for name in re.findall(r"""['"]([^'"]+)['"]""", call)]
        yield main.folder / os.path.join(".", *[".."] * ups, *names)


def _below(folder: Place, parts: list[str], finder: Finder) -> list[Place]:
    found = []
    for part in parts:
        if package := finder.file(folder, f"{part}/__init__.py", _EXTENSIONS):
            found.append(package)
        elif module := finder.file(folder, f"{part}.py", _EXTENSIONS):
            return [*found, module]
        folder /= part
    return found


def starts(text: str) -> bool:
    """Whether it does more than define things."""
    import ast
    import warnings

    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(text).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return True
    acts = (s for s in body if not isinstance(s, ast.FunctionDef | ast.ClassDef))
    return any(isinstance(node, ast.Call) for act in acts for node in ast.walk(act)) or (
        bool(body) and all(isinstance(s, ast.Import | ast.ImportFrom) for s in body)
    )
