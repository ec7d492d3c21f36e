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
                _confirm_attack(trials)
                if sweep and not sweep.why_not:
                    checks.check_worst(trials, _CHECKING * budget.seconds / 2)
        outcomes.append(_outcome(trials, suspects, sweep))
    return outcomes[::-1]


def _confirm_attack(trials: Trials) -> None:
    """Decides whether the worst input is slow because of its attack, by running a control.

    Colliding keys also repeat, or rise, and that alone slows many a solution with no hash table.
    """
    worst = trials.worst
    if not (worst and worst.family.shape and (control := trials.scope.control(worst.family))):
        return
    is_slow = worst.result.cpu_time > worst.result.time_limit / 2
    if not ((is_slow or worst.has_failed) and (given := trials.given(control, worst.share))):
        return
    if not (result := trials.judge(control, worst.share, given)):
        return
    if worst.has_failed and result.verdict is worst.result.verdict:
        trials.worst = worst._replace(family=control, given=given, result=result)
    elif is_slow and trials.worst is worst and 2 * result.cpu_time < worst.result.cpu_time:
        trials.worst = worst._replace(attack=worst.family.shape.attack)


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
