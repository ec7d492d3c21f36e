"""Lays a solution's files out as its build will see them. Only a problem's `include` is read."""

import codecs
import posixpath
import re
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from judge.errors import CompileError
from judge.languages.table import Language
from judge.model import Solution
from judge.solutions.finder import Place

UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_DECLARED_ENCODING = (
    rb"(?:[ \t\f]*(?:#.*|\r)?\n)?[ \t\f]*#.*?coding[:=][ \t]*(?!(?i:utf.?8))[-\w.]+"
)
_LONGEST_PATH = 900  # leaves room for the build's own folder, on any system
_LEVEL = "_up_/"  # a folder round the solution, for each `..` by which it reaches out


class Staged(NamedTuple):
    """Paths start from the build's folder."""

    files: dict[str, bytes]
    main: str
    compiled: tuple[str, ...]  # what {sources} stands for
    main_class: str
    data: tuple[str, ...]  # from `home`: the files that each run finds in its working folder
    home: str  # the solution's own folder: "", or a path that ends in /
    roots: tuple[str, ...]  # where to look for what is included or imported by name
    renamed: tuple[tuple[str, str], ...]  # our name for a file, and the user's
    warnings: tuple[str, ...]
    own: tuple[str, ...]  # the solution's sources, without the problem's files


def stage(solution: Solution, language: Language, include: Path | None = None) -> Staged:
    """Raises CompileError."""
    if solution.fault:
        raise CompileError(solution.fault)
    main = solution.main.removeprefix(solution.folder)
    warnings = solution.warnings.splitlines()
    saved = {key.removeprefix(solution.folder): text for key, text in solution.files.items()}
    files = {}
    for key, text in saved.items():
        if key not in solution.data and text.startswith(UTF16_MARKS):
            if key == main or key in solution.built:
                raise CompileError(f"{key} is saved as UTF-16; save it as UTF-8")
            warnings.append(f"{key} is saved as UTF-16; save it as UTF-8")
        files[key] = text if key in solution.data else _readable(key, text, language, warnings)

    given = included(include, language)
    compiled = [main, *solution.built] if main else []
    alone = len(files) == 1 and not (given or solution.folder)
    if language.classes:
        names, unnamed = _by_class(files, main, language, alone)
        # javac takes a lone file's neighbours by itself, where it finds a use for them.
        compiled = list(dict.fromkeys([*compiled, *unnamed])) if solution.folder else compiled
    else:
        names = {main: _main_name(main, files, language, alone)} if main else {}
    files = {names.get(key, key): text for key, text in files.items()} | given
    compiled = [names.get(key, key) for key in compiled]
    compiled += [key for key in given if language.owns(key) and key not in compiled]
    for token, value in solution.constants:
        files = {key: text.replace(token.encode(), value.encode()) for key, text in files.items()}

    start, main_class = names.get(main, main), solution.entry or "Main"
    if language.classes:
        start, found = _main_class(files, compiled, PurePosixPath(main).stem, warnings)
        main_class = solution.entry or found
    elif given:  # a problem's driver starts the program, if it is named so
        drivers = (k for k in compiled if k == solution.entry or _stem(k).strip("_") == "main")
        start = min(drivers, key=lambda key: key != solution.entry, default=start)
    if language.scanner == "kotlin":
        from judge.solutions.scanners import kotlin

        starters = (kotlin.main_class(key, files[key]) for key in (start, *compiled) if key)
        main_class = next(filter(None, starters), "MainKt")
    if language.scanner == "php" and start and b"<?" not in files[start]:
        warnings.append(f"{main} has no <?php, so PHP prints it as text; start it with <?php")

    home = _LEVEL * max((posixpath.normpath(k).split("/").count("..") for k in files), default=0)

    def placed(key: str) -> str:
        if posixpath.isabs(key):
            raise CompileError(f"{key} lies outside the solution")
        return posixpath.normpath(home + key)

    return Staged(
        files={placed(key): text for key, text in files.items()},
        main=start and placed(start),
        compiled=tuple(map(placed, compiled)),
        main_class=main_class,
        data=(*solution.data, *(key for key in given if is_data(key, language))),
        home=home,
        roots=tuple(map(placed, dict.fromkeys((*solution.roots, ".")))) if len(files) > 1 else (),
        renamed=tuple((ours, theirs) for theirs, ours in names.items() if ours != theirs),
        warnings=tuple(warnings),
        own=tuple(placed(key) for key in files if key not in given and key not in solution.data),
    )


def is_data(name: str, language: Language) -> bool:
    return not (language.owns(name) or name.endswith((".h", ".hpp")))


def _stem(key: str) -> str:
    return PurePosixPath(key).stem.lower()


def _readable(key: str, text: bytes, language: Language, warnings: list[str]) -> bytes:
    """A source as its compiler can read it."""
    if key.lower().endswith(".ipynb"):
        from judge.solutions import notebook

        try:
            return notebook.code(text).encode(errors="replace")
        except ValueError as error:
            raise CompileError(f"{key} {error}") from None
    text = text.removeprefix(codecs.BOM_UTF8)
    if key.endswith(".ctd") and language.scanner == "python":
        return _from_checktestdata(key, text)
    if text.isascii() or not _needs_utf8(text, language):
        return text
    if (mended := text.decode(errors="replace").encode()) != text:
        warnings.append(f"{key} is not UTF-8, so some bytes were replaced; save it as UTF-8")
    return mended


def _from_checktestdata(key: str, text: bytes) -> bytes:
    from checktestdata import parser, tokenizer

    try:
        code: str = parser.parse(tokenizer.tokenize(text)).python_code(standalone=True)
    except parser.ParserException as error:
        raise CompileError(f"{key}:{error.token.line}: {error}") from None
    except Exception as error:  # it has no one class for a slip
        raise CompileError(f"{key}: {error}") from None
    return code.encode()


def _needs_utf8(text: bytes, language: Language) -> bool:
    if language.scanner == "python":
        return not re.match(_DECLARED_ENCODING, text)
    return language.scanner == "java" and not re.search(
        r"(?i)-encoding (?!utf)", " ".join(language.build)
    )


def included(include: Path | None, language: Language) -> dict[str, bytes]:
    for name in (language.name, *language.aliases, language.dialect_of, "default"):
        if name and include and (include / name).is_dir():
            from judge.solutions.project import walk

            files = walk(Place(".", include / name))
            return {f.key: f.path.read_bytes().removeprefix(codecs.BOM_UTF8) for f in files}
    return {}


def _main_name(main: str, files: dict[str, bytes], language: Language, alone: bool) -> str:
    """A name that no compiler takes for a flag, and no interpreter for a standard module."""
    path = PurePosixPath(main)
    suffix = path.suffix
    if suffix not in language.extensions or suffix == ".ipynb":
        suffix = language.extensions[0] if language.extensions else ""
    if alone:
        return f"main{suffix}"
    stem = path.stem.lstrip("-@") or "main"
    if language.scanner == "python":
        from judge.solutions.scanners.python import is_standard

        stem += "_" if is_standard(stem) else ""
    while (name := str(path.with_name(stem + suffix))) != main and name in files:
        stem += "_"
    return name


def _by_class(
    files: dict[str, bytes], main: str, language: Language, alone: bool
) -> tuple[dict[str, str], list[str]]:
    """Where javac looks for each source; and those that it cannot find by their name alone."""
    from judge.solutions.scanners import java

    names: dict[str, str] = {}
    taken, unnamed = set(), []
    for key in sorted(files, key=lambda key: key != main):
        if key == main or language.owns(key):
            found, stem = java.classes(files[key].decode(errors="replace")), PurePosixPath(key).stem
            name = found.public or (stem if not alone and stem.isidentifier() else "Main")
            folders = [] if alone else found.package.split(".")
            wanted = posixpath.join(*folders, name + (*language.extensions, "")[0])
            if len(wanted) > _LONGEST_PATH or any(len(p.encode()) > 255 for p in wanted.split("/")):
                raise CompileError(f"{key} has a class or package name too long to name a file")
            names[key] = key if wanted in taken else wanted
            taken.add(names[key])
            # A class that is not its file's namesake is found only in a file that is given.
            if found.top != (name,) and not (found.mains and name in found.top):
                unnamed.append(key)
    return names, unnamed


def _main_class(
    files: dict[str, bytes], compiled: list[str], named: str, warnings: list[str]
) -> tuple[str, str]:
    """The file to start from, and its class."""
    from judge.solutions.scanners import java

    found = {key: java.classes(files[key].decode(errors="replace")) for key in compiled}
    starters = [key for key in compiled if found[key].mains]
    if not starters:
        return (*compiled, "")[0], "Main"
    key = min(starters, key=lambda key: _stem(key) != "main" and key != compiled[0])
    classes = found[key]
    chosen = classes.main(named) or PurePosixPath(key).stem
    if len(set(classes.mains)) > 1 and not {named, classes.public, "Main"} & set(classes.mains):
        advice = "name the file after the right one"
        warnings.append(
            f"{' and '.join(classes.mains)} have a main, and {chosen} was run; {advice}"
        )
    return key, chosen
