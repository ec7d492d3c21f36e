"""The solution that a call with no file means: the one that was saved last."""

import functools
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from judge.errors import UsageError, short_path, warn
from judge.languages.settings import Settings
from judge.model import Problem, Program, Verdict
from judge.names import is_litter
from judge.solutions import parts

_REFERENCE, _FAILING = "the reference", "expected to fail"


def sources(folder: Path, settings: Settings, language: str | None = None) -> list[Path]:
    """The files of a folder that are in a language, or in this one; the last saved first."""
    known = settings.languages
    languages = [known.named(language)] if language else list(known.values())
    files = [
        file
        for file in (sorted(folder.iterdir()) if folder.is_dir() else ())
        if not is_litter(file.name) and file.is_file()
        if any(one.owns(file.name) for one in languages)
    ]
    return sorted(files, key=lambda file: -file.stat().st_mtime_ns)


def choose(
    folder: Path,
    problem: Problem,
    settings: Settings,
    *,
    language: str | None,
    tools: Mapping[Path, str],
) -> Path:
    """The last saved solution. It tells the user which that is, and which later files it skips.

    `tools` are the programs that the command's flags name, each with its role.
    """
    files = sources(folder, settings, language)
    roles = {os.path.realpath(path): role for path, role in (_roles(problem) | dict(tools)).items()}
    left: dict[Path, str] = {}

    @functools.cache
    def owners() -> dict[Path, Path]:
        return parts.owners([Program(file) for file in files], problem, settings)

    def why_unfit(file: Path) -> str:
        if not file.stat().st_size:
            return "empty"
        if len(files) > 1 and not parts.can_start(file, settings) and file in owners():
            return f"a part of {owners()[file].name}"
        return ""

    for file in files:
        if not (role := roles.get(os.path.realpath(file)) or why_unfit(file)):
            return _take(file, "saved last", left)
        left[file] = role
    for file, role in left.items():
        if role in (_REFERENCE, _FAILING) and os.path.realpath(file) not in map(
            os.path.realpath, tools
        ):
            return _take(file, f"{role}: there is no other solution", {})
    lines = [f"no solution is in {short_path(folder)}/; name the FILE"]
    raise UsageError("\n  ".join(lines + [f"{file.name} is {role}" for file, role in left.items()]))


def _take(file: Path, reason: str, left: dict[Path, str]) -> Path:
    for other, role in left.items():
        warn(f"Leaving {other.name}: it is {role}")
    warn(f"Taking {os.path.relpath(file)}, {reason}")
    return file


def _roles(problem: Problem) -> dict[Path, str]:
    """The programs that are known to be something other than an attempt at the problem."""
    authoring = problem.authoring
    programs: dict[str, Sequence[Program | None]] = {
        _FAILING: [one.program for one in authoring.expectations if Verdict.AC not in one.verdicts],
        _REFERENCE: [
            authoring.reference,
            *(one.program for one in authoring.expectations if one.is_brute_force),
        ],
        "a generator": [authoring.generator, *(one.generator for one in authoring.recipes)],
        "the validator": [tool.program for tool in authoring.validators],
        "the checker or the interactor": [tool.program for tool in problem.referees],
    }
    return {one.path: role for role, named in programs.items() for one in named if one}
