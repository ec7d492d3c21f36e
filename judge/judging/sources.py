"""A program's files as its build sees them."""

import codecs
from pathlib import Path
from typing import NamedTuple

from judge.errors import CompileError
from judge.languages import java
from judge.languages.table import Language
from judge.model import Solution
from judge.solutions.gather import read_files

UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class Sources(NamedTuple):
    files: dict[str, bytes]
    compiled: tuple[str, ...]  # those in the language itself
    main: str
    main_class: str
    data: tuple[str, ...]  # neither sources nor headers: a run finds them in its folder


def stage(solution: Solution, language: Language, include: Path | None) -> Sources:
    lone = solution.main in solution.files
    top = f"{solution.main}/"
    files = {n.removeprefix(top): t for n, t in solution.files.items() if (n + "/").startswith(top)}
    beside = {n: t for n, t in solution.files.items() if not (n + "/").startswith(top)}
    included = _included(include, language)
    if lone:
        ((name, text),) = files.items()
        if text.startswith(UTF16_MARKS):
            raise CompileError(f"{name} is saved as UTF-16; save it as UTF-8")
        files = {_staged_name(name, text, language, bool(included)): text}
    own = list(files)
    files = {name: text.removeprefix(codecs.BOM_UTF8) for name, text in (files | included).items()}
    for token, value in solution.constants:
        files = {name: text.replace(token.encode(), value.encode()) for name, text in files.items()}
    compiled = [name for name in files if language.owns(name)]  # its own come first
    compiled = compiled or (own if lone else [])
    data = tuple(
        name for name in files if name not in compiled and not name.endswith((".h", ".hpp"))
    )
    files = beside | files

    classes = {name: java.classes(files[name]).main for name in compiled if language.classes}
    main = _main([name for name, found in classes.items() if found] or compiled, solution.entry)
    return Sources(
        files, tuple(compiled), main, solution.entry or classes.get(main) or "Main", data
    )


def _included(include: Path | None, language: Language) -> dict[str, bytes]:
    for name in (language.name, *language.aliases, "default"):
        if include and (include / name).is_dir():
            return read_files(include / name)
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
