"""Events that report progress to any display. They may come from any thread."""

from collections.abc import Callable
from typing import NamedTuple

from judge.model import CaseResult


class Building(NamedTuple):
    """A submission is being compiled."""

    submission: str


class Judging(NamedTuple):
    """A submission is built, and is about to run on at most this many cases."""

    submission: str
    cases: int


class CaseJudged(NamedTuple):
    """A case has its result. These come in the report's order, and only for its cases."""

    result: CaseResult


class Stage(NamedTuple):
    """Some other piece of work begins. It has `total` steps, if that is known."""

    text: str
    total: int | None = None


class Step(NamedTuple):
    """One step of the current stage is done."""

    text: str = ""


Event = Building | Judging | CaseJudged | Stage | Step
Progress = Callable[[Event], None]


def silent(event: Event) -> None:
    """Ignores an event. It is the default for callers that show no progress."""
