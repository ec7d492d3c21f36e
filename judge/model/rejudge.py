"""The record of a rejudge: what it covered, and what it changed."""

from typing import NamedTuple

from judge.model.contest import Judgement
from judge.model.verdict import SCORE_SLACK


class Rejudged(NamedTuple):
    """One submission in a rejudge. Both judgements are the judge's own, whatever the jury ruled."""

    submission: int
    old: Judgement
    new: Judgement | None = None  # None while it waits; after a failure, `old` with an `error`

    @property
    def has_changed(self) -> bool:
        if not self.new:
            return False
        is_same = self.new.verdict is self.old.verdict and self._has_same_score
        return not is_same or self.earns_other_groups

    @property
    def earns_other_groups(self) -> bool:
        """Whether the same score now comes from other groups. Under IOI rules that moves ranks."""
        return bool(self.new and self._has_same_score and _earned(self.new) != _earned(self.old))

    @property
    def _has_same_score(self) -> bool:
        return bool(self.new and abs(self.new.score - self.old.score) < SCORE_SLACK)


def _earned(judgement: Judgement) -> dict[str, float]:
    return {group.name: group.score for group in judgement.groups if group.name and group.score}


class Place(NamedTuple):
    """Where a team stands."""

    rank: int
    score: float
    time: int  # in minutes, with the penalties


class Move(NamedTuple):
    team: str  # an account's id
    old: Place
    new: Place


class Rejudge(NamedTuple):
    id: int
    time: float
    admin: str  # the name of who asked for it
    subject: str  # in words, as in "problem A"
    total: int = 0  # submissions
    waiting: int = 0
    moves: tuple[Move, ...] | None = None  # as they were at its end; None until then
