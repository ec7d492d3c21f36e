"""Shows the bounds that no case of a problem reaches."""

from collections.abc import Iterator
from typing import Any

from judge.inputs import numerals
from judge.inputs.arithmetic import Number
from judge.inputs.unreached import Unreached
from judge.report import screen
from judge.report.screen import Cell, Line

_MOST_ROWS = 8


def lines(unreached: list[Unreached]) -> Iterator[Line]:
    """Lists them with the low ends last, since those matter least if the list is cut."""
    if not unreached:
        return
    ordered = sorted(unreached, key=lambda one: one.end == "low")
    shown = ordered if len(ordered) <= _MOST_ROWS else ordered[: _MOST_ROWS - 1]
    yield []
    yield [("  No case has", "yellow")]
    yield from (["  ", *row] for row in screen.table(map(_row, shown)))
    if more := len(ordered) - len(shown):
        yield [(f"    and {more} more, which --json lists", "dim")]


def _row(one: Unreached) -> list[Cell]:
    if one.bound is None or one.seen is None:
        return [f"`{one.name}`"]
    name = f"len({one.name})" if one.is_word else one.name
    where = f" in group {one.group}" if one.group else ""
    bound, seen = _text(one.bound, one.digits), _text(one.seen, one.digits)
    if one.formula is None:
        return [f"{name} = {bound}{where}", (f"the {one.end}est is {seen}", "dim")]
    wanted = f"= {one.formula}" if one.formula else f"at its {one.end}est"
    return [f"{name} {wanted}{where}", (f"the nearest is {seen}, where it may be {bound}", "dim")]


def _text(number: Number, digits: int) -> str:
    whole, part = divmod(int(abs(number) * 10**digits), 10**digits)
    places = f".{numerals.text(part).zfill(digits)}" if digits else ""
    return f"{'-' * (number < 0)}{numerals.shown(whole)}{places}"


def as_json(problem: str, one: Unreached) -> dict[str, Any]:
    return {
        "problem": problem,
        "group": one.group or None,
        "name": one.name,
        "end": one.end,
        "bound": _json_number(one.bound),
        "seen": _json_number(one.seen),
    }


def _json_number(number: Number | None) -> float | str | None:
    """A number that a reader of JSON would take for infinity, or refuse, is given as text."""
    if number is None:
        return None
    if abs(int(number)) > 1e300:
        return numerals.text(int(number))
    return int(number) if number.denominator == 1 else float(number)
