"""Finds the user's modules and packages that a Python source imports."""

import itertools
import os
import re
import sys
from collections.abc import Iterator

from judge.languages import lexer
from judge.languages.quirks.python.syntax import SYNTAX
from judge.languages.sources import Place, SourceTree

_EXTENSIONS = (".py",)
_IMPORT = r"(?:\bfrom\b[ \t]*+([\w.]{1,255})[ \t]*+)?\bimport\b[ \t]*+(\([^()]*+|[^\r\n;]*+)"
_BY_NAME = r"""(?:import_module|__import__)\(\s*['"]([\w.]+)['"]"""
_ADDED_PATH = r"\bpath\.(?:append|insert)\(([^\r\n;]*+)"


def uses(file: Place, main: Place, tree: SourceTree) -> Iterator[Place]:
    modules = imports(text := tree.text(file))
    if file.path.name == "__init__.py":  # `import *` runs the modules that __all__ lists
        listed = " ".join(re.findall(r"__all__[^=\n]{0,40}=\s*[\[(]([^\])]*)", text))
        modules = itertools.chain(modules, (f".{name}" for name in re.findall(r"\w+", listed)))
    for module in modules:
        if module.partition(".")[0] not in sys.stdlib_module_names:
            yield from _resolve(module, file, main, tree)


def imports(text: str) -> Iterator[str]:
    """Every dotted name that may be a module. `from a import b` gives `a.b`."""
    if "import_" in text:
        yield from re.findall(_BY_NAME, text)
    statements = re.finditer(_IMPORT, lexer.masked(text, SYNTAX))
    for package, names in dict.fromkeys(statement.groups("") for statement in statements):
        start = package if package.endswith(".") or not package else f"{package}."
        for part in dict.fromkeys(names.strip("(").split(",")):
            yield from (start + name for name in part.split()[:1])


def _resolve(module: str, file: Place, main: Place, tree: SourceTree) -> list[Place]:
    """The files that importing a module runs: those of its packages, and its own."""
    parts = module.lstrip(".").split(".", 30)
    if dots := len(module) - len(module.lstrip(".")):
        package = file.folder / ("../" * (dots - 1) or ".")
        start = tree.file(package, "__init__.py", _EXTENSIONS)
        return [*filter(None, [start]), *_below(package, parts, tree)]
    for root in tree.once(_roots_by_name, main, tree).get(parts[0], ()):
        # A file that is named like the package that it imports does not mean itself.
        if (found := _below(root, parts, tree)) and not found[0] == main == file:
            tree.roots[root.key] = None
            return found
    return []


def _roots_by_name(main: Place, tree: SourceTree) -> dict[str, list[Place]]:
    """For each top-level module or package, the folders of the search path that may hold it."""
    roots: dict[str, list[Place]] = {}
    seen = set()
    for root in (*tree.folders_above(main), *_added_paths(main, tree), *tree.libraries):
        if os.path.isdir(root.path) and (real := os.path.realpath(root.path)) not in seen:
            seen.add(real)
            for name in {name.removesuffix(".py") for name in tree.names_in(root)}:
                roots.setdefault(name, []).append(root)
    return roots


def _added_paths(main: Place, tree: SourceTree) -> Iterator[Place]:
    """The folders that the main file puts on sys.path, taken from its own folder."""
    text = tree.text(main)
    if "sys" not in text or "path." not in text:
        return
    code = lexer.masked(text, SYNTAX, strings=False)
    for call in dict.fromkeys(re.findall(_ADDED_PATH, code)):
        ups = max(call.count("dirname(") + len(re.findall(r"\.parent\b", call)) - 1, 0)
        names = [name.strip("/") for name in re.findall(r"""['"]([^'"]+)['"]""", call)]
        yield main.folder / "/".join([".", *[".."] * ups, *names])


def _below(folder: Place, parts: list[str], tree: SourceTree) -> list[Place]:
    found = []
    for part in parts:
        if package := tree.file(folder, f"{part}/__init__.py", _EXTENSIONS):
            found.append(package)
        elif module := tree.file(folder, f"{part}.py", _EXTENSIONS):
            return [*found, module]
        elif not os.path.isdir(f"{folder.path}/{part}"):
            break
        folder /= part
    return found
