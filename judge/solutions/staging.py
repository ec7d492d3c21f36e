"""Lays a solution's files out as its build will see them. Only a problem's `include` is read."""

from __future__ import annotations

import posixpath
from pathlib import Path
from typing import TYPE_CHECKING

from judge.errors import CompileError
from judge.languages import quirks
from judge.languages.sources import Draft, Place, Staged, is_notebook
from judge.languages.table import Language
from judge.model import Solution
from judge.text import is_utf16, without_mark

if TYPE_CHECKING:
    from judge.solutions.drivers import DriverSources

_LEVEL = "_up_/"  # a folder round the solution, for each `..` by which it reaches out


def stage(
    solution: Solution,
    language: Language,
    include: Path | None = None,
    driver: DriverSources | None = None,
) -> Staged:
    """The solution and the files that the problem adds to it, named as the language needs.

    Raises CompileError, or JudgingError for a driver that no solution could be built with.
    """
    if solution.fault:
        raise CompileError(solution.fault)
    own = quirks.of(language)
    main = solution.main.removeprefix(solution.folder)
    warnings = solution.warnings.splitlines()
    files = {key.removeprefix(solution.folder): text for key, text in solution.files.items()}
    for key, text in files.items():
        if key in solution.data:
            continue
        if is_utf16(text):
            if key == main or key in solution.built:
                raise CompileError(f"{key} is saved as UTF-16; save it as UTF-8")
            warnings.append(f"{key} is saved as UTF-16; save it as UTF-8")
        if is_notebook(key):
            files[key] = _notebook_code(key, text)
        else:
            files[key] = own.as_compiled(key, without_mark(text), warnings)

    given = included(include, language)
    if driver:
        from judge.solutions import joining

        return joining.stage(solution, files, given, driver, warnings)
    compiled = [main, *solution.built] if main else []
    alone = len(files) == 1 and not (given or solution.folder)
    names, unfindable = own.file_names(files, main, alone)
    if solution.folder:  # a lone file's neighbours are compiled only if the compiler asks for them
        compiled = list(dict.fromkeys([*compiled, *unfindable]))
    files = {names.get(key, key): text for key, text in files.items()} | given
    compiled = [names.get(key, key) for key in compiled]
    compiled += [key for key in given if language.owns(key) and key not in compiled]
    for token, value in solution.constants:
        files = {key: text.replace(token.encode(), value.encode()) for key, text in files.items()}

    draft = Draft(files, compiled, names.get(main, main), main, solution.entry, bool(given))
    start, main_class = own.entry_point(draft, warnings)

    staged = Staged(
        files=files,
        main=start,
        compiled=tuple(compiled),
        main_class=main_class,
        data=(*solution.data, *(key for key in given if is_data(key, language))),
        home="",
        roots=tuple(dict.fromkeys((*solution.roots, "."))) if len(files) > 1 else (),
        renamed=tuple((ours, theirs) for theirs, ours in names.items() if ours != theirs),
        warnings=tuple(warnings),
        own=tuple(key for key in files if key not in given and key not in solution.data),
        own_main=start,
    )
    return placed(staged)


def placed(staged: Staged) -> Staged:
    """Takes a layout whose paths start from the solution's folder, and gives it its `home`."""
    ups = (posixpath.normpath(key).split("/").count("..") for key in staged.files)
    home = _LEVEL * max(ups, default=0)

    def moved(key: str) -> str:
        if posixpath.isabs(key):
            raise CompileError(f"{key} lies outside the solution")
        return key and posixpath.normpath(home + key)

    return staged._replace(
        files={moved(key): text for key, text in staged.files.items()},
        main=moved(staged.main),
        compiled=tuple(map(moved, staged.compiled)),
        home=home,
        roots=tuple(map(moved, staged.roots)),
        own=tuple(map(moved, staged.own)),
        own_main=moved(staged.own_main),
        driver=tuple(map(moved, staged.driver)),
    )


def is_data(name: str, language: Language) -> bool:
    """Whether a file is for the program to read as it runs, and not for the compiler."""
    return not (language.owns(name) or name.endswith((".h", ".hpp")))


def included(include: Path | None, language: Language) -> dict[str, bytes]:
    """The files that a problem's `include` folder adds to solutions in this language."""
    for name in (language.name, *language.aliases, language.dialect_of, "default"):
        if name and include and (include / name).is_dir():
            from judge.solutions.folders import walk

            files = walk(Place(".", include / name))
            return {file.key: without_mark(file.path.read_bytes()) for file in files}
    return {}


def _notebook_code(key: str, saved: bytes) -> bytes:
    from judge.solutions import notebook

    try:
        return notebook.code(saved).encode(errors="replace")
    except ValueError as error:
        raise CompileError(f"{key} {error}") from None
