"""Tells the solutions in submissions/ID/ from the headers and modules that lie among them."""

from pathlib import Path

from judge.languages.settings import Settings
from judge.model import Expectation, Problem, Program
from judge.solutions import gather, scanners
from judge.solutions.finder import MAX_SOURCE


def whole_solutions(problem: Problem, settings: Settings) -> list[Expectation]:
    """Its expectations, less those of a file that another one uses and that cannot start."""
    expectations = problem.authoring.expectations
    if problem.path.is_dir():  # a package's solutions share nothing
        return list(expectations)
    parts = owners(list(dict.fromkeys(one.program for one in expectations)), problem, settings)
    return [one for one in expectations if one.program.path not in parts]


def owners(programs: list[Program], problem: Problem, settings: Settings) -> dict[Path, Path]:
    """For each of these that cannot start and that another one uses, that other one."""
    helpers = {one.path for one in programs if not can_start(one.path, settings)}
    found: dict[Path, Path] = {}
    # Those that can start come first. What their parts use is then known, and not read again.
    for program in sorted(programs, key=lambda one: one.path in helpers) if helpers else ():
        if program.path not in found:
            for path in gather.paths(program, problem, settings):
                if path != program.path and path in helpers:
                    found.setdefault(path, program.path)
    return found


def can_start(path: Path, settings: Settings) -> bool:
    """False only for a source that is known to start no program, or is in no language."""
    if not path.is_file() or path.stat().st_size > MAX_SOURCE:
        return True
    languages = settings.languages.for_file(path.name)
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError:
        return True  # judging it says why
    return bool(languages) and scanners.of(languages[0]).starts(text)
