"""Reads from disk the problem, the set or the solution that a command line names.

A user may type only the start of a problem's id. If several ids start so, a command that changes
nothing takes the likeliest (`pick=True`), and a command that writes stops and lists them.
"""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from judge.errors import UsageError
from judge.formats import load, workspace
from judge.formats.native import Outline
from judge.languages import settings
from judge.model import Problem, Program
from judge.report import screen

if TYPE_CHECKING:
    from judge.model.problem_set import ProblemSet


class LimitFlags(NamedTuple):
    """What --time-limit and --memory-limit say. None leaves the problem's own limit."""

    seconds: float | None = None
    memory: int | None = None


NO_LIMIT_FLAGS = LimitFlags()


class Target(NamedTuple):
    """A solution, and where its problem is to be found."""

    program: Program
    problem_name: str | None  # a whole id or a path; with None, the solution's folder decides
    cases: Path | None  # a folder of cases, in place of the problem's own

    def load_problem(
        self, limits: LimitFlags = NO_LIMIT_FLAGS, *, spec_optional: bool = False
    ) -> Problem:
        """With `spec_optional`, a solution that belongs to no problem gets an empty one."""
        problem = load.for_file(self.program.path, self.problem_name, self.cases, spec_optional)
        return announce_and_limit(problem, limits)


def find_target(
    file: Path | None,
    problem_name: str | None,
    language: str | None,
    *,
    cases: Path | None = None,
    tools: Mapping[str, Path | None] | None = None,
    pick: bool = True,
) -> Target:
    """Completes the problem's id and, if no file was named, takes the solution saved last.

    `tools` holds the programs that other flags name, by their role. None of them is a solution.
    """
    if problem_name is not None:
        problem_name = load.full_name(problem_name, pick=pick, file=file)
    file = file or _last_saved(problem_name, language, tools or {})
    return Target(Program(file, language), problem_name, cases)


def load_problem(
    name: str | None, limits: LimitFlags = NO_LIMIT_FLAGS, *, pick: bool = False
) -> Problem:
    """Reads the problem of this name or, with no name, the one whose folder the user is in."""
    return announce_and_limit(load.load(_whole_name(name, pick)), limits)


def load_outline(name: str | None) -> Outline:
    """As `load_problem`, for a command that does not need the cases."""
    outline = load.outline(_whole_name(name, pick=False))
    announce_and_limit(outline.problem)
    return outline


def load_set(name: str, limits: LimitFlags) -> "ProblemSet":
    """Reads the set of this name. A problem's name gives a set that holds only that problem."""
    from judge.formats import sets
    from judge.model.problem_set import ProblemSet

    if not (path := sets.find(name)):
        return ProblemSet.of(load_problem(name, limits))
    found = sets.read(path)
    problems = tuple(announce_and_limit(problem, limits) for problem in found.problems)
    return found._replace(problems=problems)


def announce_and_limit(problem: Problem, limits: LimitFlags = NO_LIMIT_FLAGS) -> Problem:
    """Prints the notes that loading left on a problem, and returns it under the flags' limits."""
    for note in problem.notes:
        screen.say(f"note: {note}")
    return problem.with_limits(limits.seconds, limits.memory)


def _whole_name(name: str | None, pick: bool) -> str:
    if name is not None:
        name = load.full_name(name, pick=pick)
    return _given_or_current(name, "too few arguments: start with the problem's ID")


def _given_or_current(name: str | None, advice: str) -> str:
    if not (found := workspace.current() if name is None else name):
        raise UsageError(f"{advice}, or run this inside submissions/ID/")
    return found


def _last_saved(
    problem_name: str | None, language: str | None, tools: Mapping[str, Path | None]
) -> Path:
    from judge.solutions import last_saved

    problem = load.load(_given_or_current(problem_name, "name a FILE, or a problem with -p ID"))
    if not (problem.workspace and problem.authoring.case_folder):
        raise UsageError("is a package, so name the FILE to judge", problem.path)
    folder = problem.workspace / "submissions" / problem.id
    file = last_saved.choose(
        Path.cwd() if Path.cwd().is_relative_to(folder) else folder,
        problem,
        settings.load(problem.workspace),
        language=language,
        tools={path: f"the {role}" for role, path in tools.items() if path},
    )
    return Path(os.path.relpath(file))
