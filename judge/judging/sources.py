"""A program's files as its build sees them."""

import codecs
from pathlib import Path
from typing import NamedTuple

from judge.errors import CompileError, UsageError
from judge.languages import java
from judge.languages.table import Language
from judge.model import MIB, Program
from judge.names import is_litter

MAX_SOURCE = 8 * MIB
UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class Sources(NamedTuple):
    files: dict[str, bytes]
    compiled: tuple[str, ...]  # those in the language itself
    main: str
    main_class: str
    data: tuple[str, ...]  # neither sources nor headers: a run finds them in its folder


def gather(program: Program, language: Language) -> Sources:
    files = read_files(program.path)
    included = _included(program, language)
    if program.path.is_file():
        ((name, text),) = files.items()
        if text.startswith(UTF16_MARKS):
            raise CompileError(f"{name} is saved as UTF-16; save it as UTF-8")
        files = {_staged_name(name, text, language, bool(included)): text}
    own = list(files)
    files = {name: text.removeprefix(codecs.BOM_UTF8) for name, text in (files | included).items()}
    for token, value in program.constants:
        files = {name: text.replace(token.encode(), value.encode()) for name, text in files.items()}
    compiled = [name for name in files if language.owns(name)]  # its own come first
    compiled = compiled or (own if program.path.is_file() else [])
    data = tuple(
        name for name in files if name not in compiled and not name.endswith((".h", ".hpp"))
    )
    files = {header.name: header.read_bytes() for header in program.headers} | files

    classes = {name: java.classes(files[name]).main for name in compiled if language.classes}
    main = _main([name for name, found in classes.items() if found] or compiled, program.entry)
    return Sources(files, tuple(compiled), main, program.entry or classes.get(main) or "Main", data)


def read_files(path: Path) -> dict[str, bytes]:
    """A file, or those of a folder, by name."""
    if path.is_dir():
        names = (file.relative_to(path) for file in sorted(path.rglob("*")) if file.is_file())
        found = {str(name): path / name for name in names if not any(map(is_litter, name.parts))}
    elif path.is_file():
        found = {path.name: path}
    else:
        raise UsageError("no such file; check the path", path)
    if sum(file.stat().st_size for file in found.values()) > MAX_SOURCE:
        raise UsageError(f"is over {MAX_SOURCE // MIB} MiB, too large for a source", path)
    return {name: file.read_bytes() for name, file in found.items()}


def _included(program: Program, language: Language) -> dict[str, bytes]:
    for name in (language.name, *language.aliases, "default"):
        if program.include and (program.include / name).is_dir():
            return read_files(program.include / name)
    return {}


def _staged_name(name: str, text: bytes, language: Language, has_company: bool) -> str:
    """A name that no compiler takes for a flag, and no interpreter for a module."""
    suffix = Path(name).suffix
    if suffix not in language.extensions:
        suffix = language.extensions[0] if language.extensions else ""
    if language.classes:
        return (java.classes(text).public or "Main") + suffix
    return name.lstrip("-@") if has_company else f"main{suffix}"


def _main(candidates: list[str], entry: str | None) -> str:
    if entry in candidates:
        return entry
    named = (name for name in candidates if Path(name).stem.strip("_").lower() == "main")
    return next(named, candidates[0] if candidates else "")
