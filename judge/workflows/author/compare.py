"""Times solutions against each other, one run at a time."""

import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from judge.authoring.solutions import Skipped, why_not
from judge.errors import UsageError
from judge.judging.events import Progress, silent
from judge.judging.prepared import PreparedProblem
from judge.judging.submission import Options
from judge.model import CaseResult, Expectation, Problem, Program, Report, Verdict
from judge.solutions.parts import whole_solutions

CAP_FACTOR = 10  # the default cap, in time limits
_REPEATS = 5
_REPEAT_SECONDS = 5  # a case is repeated only while all its runs fit in this


class Entry(NamedTuple):
    """A solution under one language, measured on the case that brings it nearest its limit."""

    report: Report
    case: CaseResult | None = None
    times: tuple[float, ...] = ()
    ratio: float | None = None  # to the fastest right solution, on the same case

    @property
    def time(self) -> float:
        return statistics.median(self.times or [0.0])

    @property
    def share(self) -> float:
        """The median time, as a share of the case's time limit."""
        return self.time / self.case.time_limit if self.case else 0.0

    @property
    def cut_off(self) -> bool:
        return bool(self.case and self.case.is_cut_off)


class Standings(NamedTuple):
    problem: Problem
    cap: float
    entries: list[Entry]  # the fastest first
    skipped: list[Skipped]


def compare(
    prepared: PreparedProblem,
    files: list[Path],
    cap: float | None,
    progress: Progress = silent,
) -> Standings:
    """Times `files`, or else all of the problem's solutions, and ranks them.

    A file is timed under each language that can run it, such as CPython and PyPy. A run may go on
    past the time limit, up to `cap` seconds, to show how far over the limit it is.
    """
    problem = prepared.problem
    cap = cap or CAP_FACTOR * problem.limits.time
    entries, skipped = [], []
    for one in _entrants(prepared, files):
        if reason := why_not(prepared, one):
            skipped.append(Skipped(problem.id, one.name, one.program.language, reason))
        else:
            entries.append(measure(prepared, one, cap, progress))
    if not (entries or skipped):
        raise UsageError(f"has no solutions; put some in submissions/{problem.id}/", problem.path)
    entries = [entry._replace(ratio=_ratio(entry, entries)) for entry in entries]
    entries.sort(
        key=lambda entry: (
            not entry.case,
            entry.report.verdict is Verdict.TLE,
            entry.cut_off,
            entry.share,
        )
    )
    return Standings(problem, cap, entries, skipped)


def measure(prepared: PreparedProblem, one: Expectation, cap: float, progress: Progress) -> Entry:
    """Judges a solution on every case, and then repeats its slowest case for a median.

    The slowest case is the one that takes the largest share of its own limit. A run that was
    stopped or sat idle is not repeated, since its time says nothing more.
    """
    options = Options(every_case=True, jobs=1, cap=cap, give_up=lambda result: result.is_cut_off)
    prepared = prepared.for_jury(one.program)
    problem, solution = prepared.problem, prepared.gather(one.program)
    report = prepared.judge(solution, options, progress).named(one.name)
    if not report.cases:
        return Entry(report)
    hardest = max(report.cases, key=lambda c: (c.is_cut_off, c.is_idle, c.cpu_time / c.time_limit))
    alone = problem.only([case for case in problem.cases if case.name == hardest.name])
    times = [hardest.cpu_time]
    whole = not (hardest.stopped or hardest.is_idle)
    while whole and len(times) < _REPEATS and sum(times) + times[0] <= _REPEAT_SECONDS:
        times.append(prepared.using(alone).judge(solution, options, progress).cpu_time)
    return Entry(report, hardest, tuple(times))


def _entrants(prepared: PreparedProblem, files: list[Path]) -> Iterator[Expectation]:
    """Yields each solution to be timed, once for each language that can run it."""
    solutions = whole_solutions(prepared.problem, prepared.settings)
    known = {one.program.path.resolve(): one for one in solutions if not one.fault}
    by_name = {one.name: one for one in known.values()}
    for file in files:
        if not (file.exists() or str(file) in by_name):
            raise UsageError("no such file; check the path", file)
    chosen = [
        known.get(file.resolve(), Expectation(str(file), Program(file)))
        if file.exists()
        else by_name[str(file)]
        for file in files
    ]
    for one in chosen or known.values():
        allowed = prepared.for_jury(one.program).allowed
        takers = prepared.languages.for_file(one.program.path.name)
        languages = [language.name for language in takers if language in allowed]
        for name in languages if languages and not one.skip else [one.program.language]:
            yield one._replace(program=one.program._replace(language=name))


def _ratio(entry: Entry, entries: list[Entry]) -> float | None:
    """The entry's time over that of the fastest accepted solution on the same case."""
    if not entry.case:
        return None
    right = [other for other in entries if other.report.verdict is Verdict.AC] or entries
    times = [
        other.time if case is other.case else case.cpu_time
        for other in right
        for case in other.report.cases
        if case.name == entry.case.name and case.cpu_time > 0
    ]
    return entry.time / min(times) if times else None
