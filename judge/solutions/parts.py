"""Tells the solutions in submissions/ID/ from the headers and modules that lie among them."""

from pathlib import Path

from judge.languages import quirks
from judge.languages.settings import Settings
from judge.languages.sources import MAX_SOURCE
from judge.model import Expectation, Problem, Program
from judge.solutions import gather
from judge.text import read_text


def whole_solutions(problem: Problem, settings: Settings) -> list[Expectation]:
    """The problem's expectations, without those for a file that is only a part of a solution."""
    expectations = problem.authoring.expectations
    if problem.path.is_dir():  # a package's solutions share nothing
        return list(expectations)
    parts = owners(list(dict.fromkeys(one.program for one in expectations)), problem, settings)
    return [one for one in expectations if one.program.path not in parts]


def owners(programs: list[Program], problem: Problem, settings: Settings) -> dict[Path, Path]:
    """Maps each program that cannot start, and that another one uses, to that other one."""
    helpers = {one.path for one in programs if not can_start(one.path, settings)}
    if problem.drivers:
        helpers -= _called_by_driver(helpers, problem, settings)
    found: dict[Path, Path] = {}
    # Those that can start come first. What their parts use is then known, and not read again.
    for program in sorted(programs, key=lambda one: one.path in helpers) if helpers else ():
        if program.path not in found:
            for path in gather.paths(program, problem, settings):
                if path != program.path and path in helpers:
                    found.setdefault(path, program.path)
    return found


def _called_by_driver(paths: set[Path], problem: Problem, settings: Settings) -> set[Path]:
    """Those that are solutions, though they start no program."""
    from judge.solutions.drivers import Drivers

    drivers = Drivers(problem, settings)
    return {
        path
        for path in paths
        for language in settings.languages.for_file(path.name)
        if drivers.provided_by(language, read_text(path))
    }


def can_start(path: Path, settings: Settings) -> bool:
    """False only for a source that is known to start no program, or is in no language."""
    if not path.is_file() or path.stat().st_size > MAX_SOURCE:
        return True
    languages = settings.languages.for_file(path.name)
    try:
        text = read_text(path)
    except OSError:
        return True  # judging it says why
    return bool(languages) and quirks.of(languages[0]).starts(text)
