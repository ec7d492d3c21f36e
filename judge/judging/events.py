"""Progress, as values that any display can draw. They may come from any thread."""

from collections.abc import Callable
from typing import NamedTuple

from judge.model import CaseResult


class Building(NamedTuple):
    submission: str


class Judging(NamedTuple):
    submission: str
    cases: int


class CaseJudged(NamedTuple):
    """In the order of the report. A case that was only run ahead has none."""

    result: CaseResult


class Stage(NamedTuple):
    """A piece of other work begins, of `total` steps if that is known."""

    text: str
    total: int | None = None


class Step(NamedTuple):
    text: str = ""


Event = Building | Judging | CaseJudged | Stage | Step
Progress = Callable[[Event], None]


def silent(event: Event) -> None:
    """The progress that nobody watches."""
