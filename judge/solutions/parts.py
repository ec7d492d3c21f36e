"""Tells the solutions in submissions/ID/ from the headers and modules that lie among them."""

from judge.languages.settings import Settings
from judge.model import Expectation, Problem
from judge.solutions import gather, scanners


def whole_solutions(problem: Problem, settings: Settings) -> list[Expectation]:
    """Its expectations, less those of a file that another one uses and that cannot start."""
    expectations = problem.authoring.expectations
    if problem.path.is_dir():  # a package's solutions share nothing
        return list(expectations)
    programs = {one.program for one in expectations}
    used = {
        path
        for program in programs
        for path in gather.paths(program, problem, settings)
        if path != program.path
    }

    def is_part(one: Expectation) -> bool:
        if (path := one.program.path) not in used:
            return False
        languages = settings.languages.for_file(path.name)
        text = path.read_bytes().decode(errors="replace")
        return not (languages and scanners.of(languages[0]).starts(text))

    return [one for one in expectations if not is_part(one)]
