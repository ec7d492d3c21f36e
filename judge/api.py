"""The functions and the one class of the Python API. `judge.__all__` names all of it."""

import weakref
from collections.abc import Iterable, Iterator, Mapping, Sized
from os import PathLike
from pathlib import Path
from typing import Self

from judge.authoring.prepare import prepare
from judge.batch.sources import SourceJudge
from judge.errors import UsageError
from judge.formats import from_values, load
from judge.judging.executor import Executor
from judge.judging.submission import Options
from judge.languages import settings
from judge.model import Problem, Program, Report, Verdict


def load_problem(name: str | PathLike[str]) -> Problem:
    """A problem by its id in the current workspace, or by the path of a spec or a package.

    Raises UsageError if there is none, or if its spec is wrong.
    """
    return load.load(name if isinstance(name, str) else Path(name))


def make_problem(
    cases: Iterable[tuple[str | bytes, str | bytes]]
    | Mapping[str, tuple[str | bytes, str | bytes]],
    **keys: object,
) -> Problem:
    """A problem from pairs of an input and its answer, and any keys of a spec that name no file.

    The cases are named 1, 2 and so on. A mapping gives them names, such as `small/1`. Raises
    UsageError for a wrong case or key.
    """
    return from_values.load(cases, keys)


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


class Judge:
    """Judges sources that are given as text, and keeps its launchers between calls.

    Any number of threads may use it. Leaving its `with` block, or `close`, stops all that it runs.
    `jobs` is the number of runs at a time, by default one for each core. `cluster` is the address
    of a Dask scheduler, or "local". It raises UsageError on a machine that lacks the full sandbox,
    unless `allow_unconfined` is true.
    """

    def __init__(
        self, jobs: int | None = None, cluster: str | None = None, *, allow_unconfined: bool = False
    ) -> None:
        if jobs is not None and not (isinstance(jobs, int) and jobs > 0):
            raise UsageError(f"jobs must be a whole number from 1 up, or None, not {jobs!r}")
        self._judge = SourceJudge(jobs, cluster, allow_unconfined)
        weakref.finalize(self, self._judge.close_soon).atexit = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._judge.close()

    def judge_source(
        self, source: str | bytes, problem: Problem, language: str, *, all_cases: bool = False
    ) -> Report:
        """Judges one source, with its cases spread over all the jobs. It keeps no history.

        As `judge_file` does, it raises UsageError for an unknown language.
        """
        (report,) = self.judge_sources([(source, problem, language)], all_cases=all_cases)
        if report.verdict is Verdict.CE:
            settings.load(problem.workspace).languages.named(language)
        return report

    def judge_sources(
        self, sources: Iterable[tuple[str | bytes, Problem, str]], *, all_cases: bool = False
    ) -> Iterator[Report]:
        """Yields a report for each source, problem and language, in their order.

        It draws only a little ahead of the reports, so `sources` may be endless. A bad source, or
        one in an unknown language, is CE. A fault of a problem raises UsageError, after the reports
        before it. Closing the iterator stops its runs.
        """
        count = len(sources) if isinstance(sources, Sized) else None
        yield from self._judge.reports(sources, all_cases, count)
