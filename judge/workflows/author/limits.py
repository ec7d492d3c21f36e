"""Proposes time limits from the solutions that must pass and those that must be too slow."""

import math
from typing import NamedTuple

from judge.authoring.solutions import Skipped, why_not
from judge.errors import UsageError
from judge.judging.events import Progress, silent
from judge.judging.prepared import PreparedProblem
from judge.model import Case, Expectation, Group, Problem, Verdict
from judge.solutions.parts import whole_solutions
from judge.workflows.author.compare import CAP_FACTOR, measure

MARGIN = 3  # wanted on both sides of a limit
_USUAL_LEAST = 1.0


class Timed(NamedTuple):
    """A solution's time on one group."""

    submission: str
    language: str
    time: float  # of its slowest case, with its language's time factor taken out
    more_than: bool


class Proposal(NamedTuple):
    """The limit proposed for one group, with the two solutions that bound it."""

    group: str
    current: float
    must_pass: Timed  # the slowest
    must_fail: Timed | None  # the fastest
    proposed: float | None  # None where no limit parts the two


def propose(slowest_pass: float, fastest_fail: float | None) -> float | None:
    """Chooses a limit between two times, or returns None if the one that must fail is no slower.

    The limit wanted is MARGIN times the slowest solution that must pass, and at least a second. If
    that leaves less than MARGIN below the solution that must fail, the limit comes down, but not
    below the geometric mean of the two, where both margins are equal. It is then rounded to as few
    digits as keep it within 12%.
    """
    wanted = max(MARGIN * slowest_pass, _USUAL_LEAST)
    if fastest_fail is None:
        fastest_fail = math.inf
    elif fastest_fail <= slowest_pass:
        return None
    elif wanted > fastest_fail / MARGIN:
        wanted = max(fastest_fail / MARGIN, math.sqrt(slowest_pass * fastest_fail))
    rounded = (float(f"{wanted:.{digits}g}") for digits in (1, 2, 3))
    near = (t for t in rounded if slowest_pass < t < fastest_fail and abs(t / wanted - 1) < 0.12)
    return next(near, wanted)


def limits(
    prepared: PreparedProblem, progress: Progress = silent
) -> tuple[list[Proposal], list[Skipped]]:
    """Proposes a limit for the problem, and one for each group that has a limit of its own.

    A solution that must be too slow need not be so in every group. It bounds the groups in which it
    is too slow today, or else the one in which it comes nearest to that. It is not timed on a group
    that requires one that it fails.
    """
    problem = prepared.problem
    passing: list[Expectation] = []
    failing: list[Expectation] = []
    skipped = []
    for one in whole_solutions(problem, prepared.settings):
        strict = all(Verdict.TLE not in rule.permitted for rule in one.rules)
        must_pass = one.verdicts == (Verdict.AC,) and strict
        if not must_pass and one.verdicts != (Verdict.TLE,):
            continue
        if reason := one.fault or why_not(prepared, one):
            skipped.append(Skipped(problem.id, one.name, one.program.language, reason))
        else:
            (passing if must_pass else failing).append(one)

    parts = _parts(problem)
    current = {name: cases[0].limits.time for name, (cases, _) in parts.items()}

    def timed(one: Expectation, name: str, cap: float) -> Timed:
        cases = parts[name][0]
        entry = measure(prepared.using(problem.only(cases)), one, cap, progress)
        report, idle = entry.report, entry.case and entry.case.is_idle
        if not entry.case or report.verdict not in (Verdict.AC, Verdict.TLE):
            text = (
                f"gets {report.verdict}, so its time says nothing; see `judge verify {problem.id}`"
            )
            raise UsageError(text, one.program.path)
        share = entry.case.wall_time / entry.case.time_limit if idle else entry.share
        return Timed(one.name, report.language, share * current[name], entry.cut_off)

    if not passing:
        raise UsageError("has no solution that must pass, to take a limit from", problem.path)
    slowest = {
        name: max((timed(one, name, CAP_FACTOR * limit) for one in passing), key=lambda t: t.time)
        for name, limit in current.items()
    }
    too_slow: dict[str, list[Timed]] = {name: [] for name in parts}
    for one in failing:
        times: dict[str, Timed] = {}
        for name, (_, requires) in parts.items():
            if all(other in times and times[other].time <= current[other] for other in requires):
                wanted = MARGIN * max(MARGIN * slowest[name].time, _USUAL_LEAST)
                times[name] = timed(one, name, min(wanted, CAP_FACTOR * current[name]))
        # It must go on failing where it fails today; or else where it comes nearest to failing.
        over = [name for name, found in times.items() if found.time > current[name]]
        for name in over or [max(times, key=lambda name: times[name].time / current[name])]:
            too_slow[name].append(times[name])

    proposals = []
    for name in parts:
        fastest = min(too_slow[name], key=lambda found: found.time, default=None)
        proposed = propose(slowest[name].time, fastest.time if fastest else None)
        proposals.append(Proposal(name, current[name], slowest[name], fastest, proposed))
    return proposals, skipped


def _parts(problem: Problem) -> dict[str, tuple[list[Case], list[str]]]:
    """Splits the cases by the limit that they are under. Gives each part's cases, and the parts it
    requires.
    """
    groups = [m for m in problem.root.members if isinstance(m, Group) and m.limits and m.members]
    grouped = {case.name for group in groups for case in group.cases()}
    loose = [case for case in problem.cases if case.name not in grouped]
    parts: dict[str, tuple[list[Case], list[str]]] = {"": (loose, [])} if loose else {}
    for group in groups:
        parts[group.name] = list(group.cases()), [name for name in group.requires if name in parts]
    return parts
