"""Tells the jury what a change to the set's times has done to the contest.

The times are read from a file that may be saved with a slip, such as `1h` for `2h`. Mending the
file puts the contest back, because every phase is worked out from the times as they are now. It
cannot take back what the teams have seen meanwhile. So the server notes when each phase begins and
stops, and reports two things: a phase that a save began, where the clock should have, and a phase
that has been taken back.
"""

import math
from collections.abc import Iterator

from judge.model.contest import Phase, Spell, planned_freeze
from judge.names import count_text
from judge.store.contest import ContestStore
from judge.workflows.contest.clock import date_text
from judge.workflows.contest.view import View

_BEGUN = {
    Phase.STARTED: "started the contest",
    Phase.FROZEN: "froze the scoreboard",
    Phase.ENDED: "ended the contest",
    Phase.THAWED: "thawed the scoreboard",
    Phase.REVEALED: "showed the secret cases",
}
_TAKEN_BACK = {  # a freeze is not among them: it stays, unless the jury means it to go
    Phase.STARTED: "the problems were open to the teams {}, and then the start was put off",
    Phase.ENDED: "the contest stood as ended {}, and then the end was put off; what was sent "
    "meanwhile counts by the new times, but a team may have stopped, so tell them",
    Phase.THAWED: "the scoreboard was thawed {}, so the teams have seen those results; the end "
    "was put off, and it needs another thaw after that",
    Phase.REVEALED: "the secret cases have been shown already, {}, and then work counted again",
}


class PhaseLog:
    """The spells of each phase, as the server saw them. They are stored, and outlast a restart."""

    def __init__(self, store: ContestStore) -> None:
        self._store, self._spells = store, store.spells()
        self._last: View | None = None

    def observe(self, view: View) -> None:
        """Notes the phases that have begun or stopped since the last call, by the jury's view."""
        spells = [_continued(spell, view) for spell in self._spells]
        going_on = {one.phase for one in spells if one.until is None}
        for phase in Phase:
            if view.teams and phase not in going_on and _holds(phase, view):
                spells.append(Spell(phase, view.now, None, _is_sudden(phase, self._last, view)))
        self._keep(spells)
        self._last = view

    def dismiss(self) -> None:
        """Forgets what there is to report."""
        self._keep([one._replace(is_sudden=False) for one in self._spells if one.until is None])

    @property
    def notices(self) -> list[str]:
        found, sudden = [], dict[float, list[str]]()
        for phase, since, until, is_sudden in self._spells:
            if until is None and is_sudden:
                sudden.setdefault(since, []).append(_BEGUN[phase])
            elif until is not None and phase in _TAKEN_BACK:
                span = f"from {date_text(since)} to {date_text(until)}"
                found.append(_TAKEN_BACK[phase].format(span))
        for time, effects in sudden.items():
            what = f"a change to the set on {date_text(time)} {' and '.join(effects)} at once"
            found.append(f"{what}; if that was a slip, mend the set")
        return found

    def _keep(self, spells: list[Spell]) -> None:
        if spells != self._spells:
            self._store.set_spells(spells)
            self._spells = spells


def early_freeze(view: View) -> str:
    """Says why the scoreboard is frozen from earlier than the set says, or "" if it is not."""
    planned = planned_freeze(view.set, view.timetable.end)
    if not (view.frozen and view.timetable.freeze < planned):
        return ""
    return (
        f"the scoreboard has been frozen since {date_text(view.timetable.freeze)}, though the set "
        f"now puts the freeze at {date_text(planned)}; the set's earlier times began that freeze, "
        "and it stays until you undo it on Admin"
    )


def before_the_start(view: View) -> Iterator[str]:
    """Yields a warning if work counts for nothing because the start has moved past it."""
    if early := sum(one.time < view.timetable.start for one in view.submissions):
        sent, start = count_text(early, "submission"), date_text(view.timetable.start)
        yield f"the start is now {start}, which leaves out {sent} from before it"


def _due(phase: Phase, view: View) -> float:
    """When the phase begins by this view's times, or infinity if it never does."""
    start, freeze, end, thaw = view.timetable
    times = {Phase.STARTED: start, Phase.FROZEN: freeze, Phase.ENDED: end, Phase.THAWED: thaw}
    return times.get(phase, view.cutoff if view.set.reveal else math.inf)


def _holds(phase: Phase, view: View) -> bool:
    return view.is_revealed if phase is Phase.REVEALED else view.now >= _due(phase, view)


def _is_sudden(phase: Phase, last: View | None, view: View) -> bool:
    """Tells whether a change to the set began the phase, and not the clock or an admin."""
    if not last or (phase is Phase.THAWED and view.timetable.end == last.timetable.end):
        return False
    return _due(phase, last) > view.now


def _continued(spell: Spell, view: View) -> Spell:
    """Ends a spell if its phase has been taken back.

    Secret cases that are hidden again matter only once work counts again. A freeze outlasts the
    mending of the set, and from then on `early_freeze` explains it.
    """
    due = view.cutoff if spell.phase is Phase.REVEALED else _due(spell.phase, view)
    if spell.until is None and view.now < due:
        return spell._replace(until=view.now)
    is_explained = spell.phase is Phase.FROZEN and early_freeze(view)
    return spell._replace(is_sudden=False) if is_explained else spell
