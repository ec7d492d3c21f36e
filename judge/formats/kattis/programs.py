"""The programs in a package."""

import ast
import re
import warnings
from pathlib import Path

from judge.model import Program
from judge.model.authoring import Constants

_MAY_BE_PYTHON_2 = rb"\b(?:raw_input|xrange|(?:print|exec)\b(?![ \t]*+\())"
_VALID_NAME = re.compile(r"[a-zA-Z0-9_].*(?<!~)")
_NOT_PROGRAMS = (".h", ".hpp", ".md", ".txt", ".yaml")


def entries(folder: Path) -> list[Path]:
    """Lists a folder in the format's order, without the names that the format says to ignore."""
    found = folder.iterdir() if folder.is_dir() else ()
    named = (path for path in found if _VALID_NAME.fullmatch(path.name))
    return sorted(path for path in named if path.name not in ("__pycache__", "__MACOSX"))


def programs_in(folder: Path) -> list[Path]:
    return [path for path in entries(folder) if path.is_dir() or path.suffix not in _NOT_PROGRAMS]


def tool(path: Path, constants: Constants) -> Program:
    """The program of a validator or a grader. One with `build` or `run` scripts is run by them."""
    if (path / "build").is_file() or (path / "run").is_file():
        return Program(path, "scripts", tool=True, constants=constants)
    if len(inside := programs_in(path)) == 1 and inside[0].is_dir():
        return tool(inside[0], constants)
    return Program(path, tool=True, constants=constants)


def python_sources(path: Path) -> list[bytes]:
    files = path.rglob("*.py") if path.is_dir() else [path]
    return [file.read_bytes() for file in files if file.suffix == ".py"]


def is_python_2(path: Path) -> bool:
    return any(map(_is_python_2, python_sources(path)))


def _is_python_2(source: bytes) -> bool:
    """Decides by the #! line, or else by whether the source needs Python 2.

    It does if Python 3 rejects a `print` or `exec` statement in it, or if it calls `raw_input` or
    `xrange` and never assigns that name.
    """
    if stated := re.match(rb"#![^\n]*(?:python|pypy)([23])", source):
        return stated[1] == b"2"
    if not re.search(_MAY_BE_PYTHON_2, source):
        return False  # parsing takes hundreds of bytes of memory for each of the source's
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return "Missing parentheses" in str(error)
    names = [node for node in nodes if isinstance(node, ast.Name)]
    bound = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    called = {n.func.id for n in nodes if isinstance(n, ast.Call) and isinstance(n.func, ast.Name)}
    return bool((called - bound) & {"raw_input", "xrange"})
