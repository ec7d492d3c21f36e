"""The functions of the Python API. `judge.__all__` names all of it."""

from os import PathLike
from pathlib import Path

from judge.authoring.prepare import prepare
from judge.formats import load
from judge.judging.executor import Executor
from judge.judging.submission import Options
from judge.model import Problem, Program, Report


def load_problem(name: str | PathLike[str]) -> Problem:
    """A problem by its id in the current workspace, or by the path of a spec or a package.

    Raises UsageError if there is none, or if its spec is wrong.
    """
    return load.load(name if isinstance(name, str) else Path(name))


def judge_file(
    file: str | PathLike[str],
    problem: Problem | None = None,
    *,
    language: str | None = None,
    all_cases: bool = False,
    jobs: int | None = None,
) -> Report:
    """Judge a solution, as `judge submit` does, but keep no history.

    A file in submissions/ID/ needs no `problem`. Raises UsageError where the command would exit
    with status 2. Every other outcome is a verdict.
    """
    problem = problem or load.for_file(Path(file), None)
    with Executor(jobs) as executor:
        prepared = prepare(executor, problem)
        return prepared.judge(prepared.gather(Program(Path(file), language)), Options(all_cases))
