"""Looks for the worst input of each scope. It needs no answers, and checks none."""

import functools
from collections.abc import Iterable
from typing import NamedTuple

from judge.judging.events import Progress
from judge.workflows.solve.explain import checks, hints
from judge.workflows.solve.explain.checks import Sweep
from judge.workflows.solve.explain.climb import Climb
from judge.workflows.solve.explain.families import Family, Scope
from judge.workflows.solve.explain.stopwatch import Budget, Stopwatch
from judge.workflows.solve.explain.trials import Trial, Trials

_CHECKING = 0.5  # of a scope's budget, for the debug build


class Outcome(NamedTuple):
    """What the search of one scope found, and what it left out. Families are given by name."""

    group: str
    worst: Trial | None
    hungriest: Trial | None
    tried: int  # how many inputs were run
    largest: int  # how many of those were of full size
    suspects: int  # how many smaller inputs looked too slow, and were not followed up
    screened: list[str]  # the named families that were run only on a smaller input
    untried: list[str]
    skipped: dict[str, str]  # why a family's input could not be used
    capped: dict[str, str]  # why its input was smaller than the rules allow
    sweep: Sweep | None  # what the debug build ran, if it was asked for


def search(
    watch: Stopwatch,
    scopes: list[Scope],
    seconds: float,
    progress: Progress,
    *,
    needs_answer: bool,
    debug: bool,
) -> list[Outcome]:
    """`needs_answer` is as for `Trials`. With `debug`, the largest inputs get the checks first."""
    whole = Budget(watch, seconds)
    solution_hints = functools.cache(lambda: hints.of(watch.prepared, watch.solution))
    outcomes: list[Outcome] = []
    for place, scope in reversed(list(enumerate(scopes))):  # the last is likely the largest
        trials, sweep, suspects = Trials(watch, scope, needs_answer, progress), None, 0
        if not outcomes or whole.left > 0:
            budget = Budget(watch, max(whole.left, 0.1) * (0.6 if place else 1))
            if debug:
                sweep = checks.sweep(trials, Budget(watch, _CHECKING * budget.seconds), progress)
            if not trials.has_failure:
                climb = Climb(trials, solution_hints, Budget(watch, budget.left), progress)
                climb.run()
                suspects = len(climb.unsettled())
                if sweep and not sweep.why_not:
                    checks.check_worst(trials, _CHECKING * budget.seconds / 2)
        outcomes.append(_outcome(trials, suspects, sweep))
    return outcomes[::-1]


def _outcome(trials: Trials, suspects: int, sweep: Sweep | None) -> Outcome:
    def names(families: Iterable[Family]) -> list[str]:
        return list(dict.fromkeys(family.name for family in families))

    named = trials.scope.named
    waiting = [one for one in named if one not in trials.settled and not trials.has_failure]
    worst = [trials.worst.family] if trials.worst else []
    return Outcome(
        group=trials.scope.group,
        worst=trials.worst,
        hungriest=trials.hungriest,
        tried=len(trials.tried),
        largest=len(trials.largest),
        suspects=0 if trials.has_failure else suspects,
        screened=names(one for one in waiting if one in trials.screened),
        untried=names(one for one in waiting if one not in trials.screened),
        skipped={one.name: trials.skipped[one] for one in named if one in trials.skipped},
        capped={one.name: trials.capped[one] for one in (*named, *worst) if one in trials.capped},
        sweep=sweep,
    )
