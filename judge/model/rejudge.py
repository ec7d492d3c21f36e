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
        is_same_score = abs(self.new.score - self.old.score) < SCORE_SLACK
        return self.new.verdict is not self.old.verdict or not is_same_score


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
