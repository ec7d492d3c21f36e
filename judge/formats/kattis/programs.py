"""The programs in a package."""

import re
from pathlib import Path

from judge.formats.native import with_headers
from judge.model import Program

Constants = tuple[tuple[str, str], ...]

_VALID_NAME = re.compile(r"[a-zA-Z0-9_].*(?<!~)")
_PYTHON_2 = re.compile(rb"\A#![^\n]*(python2|pypy2)|(?m:^[ \t]*print +[\w\"'])|= *raw_input\(")
_NOT_PROGRAMS = (".h", ".hpp", ".md", ".txt", ".yaml")


def entries(folder: Path) -> list[Path]:
    """What a folder holds, in the format's order, less what the format says to ignore."""
    found = folder.iterdir() if folder.is_dir() else ()
    named = (path for path in found if _VALID_NAME.fullmatch(path.name))
    return sorted(path for path in named if path.name not in ("__pycache__", "__MACOSX"))


def programs_in(folder: Path) -> list[Path]:
    return [path for path in entries(folder) if path.is_dir() or path.suffix not in _NOT_PROGRAMS]


def tool(path: Path, constants: Constants) -> Program:
    """A validator or a grader."""
    if not path.is_dir():
        return with_headers(path)._replace(constants=constants)
    if (path / "build").is_file() or (path / "run").is_file():
        return Program(path, "scripts", constants=constants)
    if len(inside := programs_in(path)) == 1 and inside[0].is_dir():
        return tool(inside[0], constants)
    return Program(path, headers=with_headers(path).headers, constants=constants)


def python_sources(path: Path) -> list[bytes]:
    files = path.rglob("*.py") if path.is_dir() else [path]
    return [file.read_bytes() for file in files if file.suffix == ".py"]


def is_python_2(path: Path) -> bool:
    def compiles(source: bytes) -> bool:
        try:
            return bool(compile(source, path, "exec"))
        except (SyntaxError, ValueError):
            return False

    found = [(_PYTHON_2.search(source), source) for source in python_sources(path)]
    return any(hit and (b"print" not in hit[0] or not compiles(source)) for hit, source in found)
