"""Reads a program's sources from disk, by the one rule that every command shares."""

import contextlib
import os
from pathlib import Path

from judge.errors import JudgeError, UsageError
from judge.languages import quirks
from judge.languages.settings import Settings
from judge.model import Problem, Program, Solution
from judge.solutions.finder import Finder


def gather(program: Program, problem: Problem, settings: Settings) -> Solution:
    """Raises UsageError if it is missing or too large, and Unsupported for an unknown language."""
    return _gather(program, problem, settings, Finder(program, problem, settings))


def paths(program: Program, problem: Problem, settings: Settings) -> list[Path]:
    """The files that `gather` reads, or as many as are known where it fails."""
    finder = Finder(program, problem, settings)
    with contextlib.suppress(JudgeError, OSError):
        _gather(program, problem, settings, finder)
    found = [Path(os.path.abspath(file.path)) for file in finder.taken.values()]
    return list(dict.fromkeys(found)) or [finder.path]


def from_format_1(
    main: str, files: dict[str, bytes], language: str, problem: Problem, settings: Settings
) -> Solution:
    """A source from the history's first format: a file with its headers, or a whole folder."""
    from judge.solutions import format_1

    return format_1.solution(main, files, language, settings.languages)


def _gather(program: Program, problem: Problem, settings: Settings, finder: Finder) -> Solution:
    if finder.is_folder:
        from judge.solutions.project import Project

        draft = Project(program, problem, settings, finder).solution()
    elif finder.path.is_file():
        draft = _lone_file(program, problem, settings, finder)
    else:
        raise UsageError("no such file; check the path", program.path)
    prefix = f"{finder.path.name}/" if finder.is_folder else ""
    return draft._replace(
        files={prefix + key: finder.read(file) for key, file in finder.taken.items()},
        main=draft.main and prefix + draft.main,
        folder=prefix,
        roots=tuple(finder.roots),
        entry=program.entry or "",
        constants=program.constants,
        warnings="\n".join(finder.warnings),
    )


def _lone_file(program: Program, problem: Problem, settings: Settings, finder: Finder) -> Solution:
    main = finder.top / finder.path.name
    language = settings.languages.choose(program, [main.key])
    if problem.limits_languages and not (program.language or program.tool):
        from judge.languages import allowed

        language = (*allowed.for_file(main.key, problem, settings.languages), language)[0]
    draft = Solution(main.key, language.name, main.key)
    if finder.sent and finder.path.is_symlink() and not finder.allows(finder.path):
        return draft._replace(fault=f"{main.key} is a link to a file that is no source")
    finder.take_with_uses([main], main, quirks.of(language))
    return draft
