"""Shows the result of `limits`."""

from collections.abc import Iterator
from typing import Any

from judge.report import screen
from judge.report.screen import Cell, Line
from judge.workflows.author.limits import Proposal, Timed

_THIN = 1.5  # a limit within this factor of a solution's time is pointed out


def lines(problem: str, proposal: Proposal) -> Iterator[Line]:
    name = f"{problem}/{proposal.group}".rstrip("/")
    limit, low, high = proposal.proposed, proposal.must_pass, proposal.must_fail
    now = (f" (now {proposal.current:g} s)", "dim")
    if limit is None:
        yield [
            (name, "bold"),
            "  ",
            ("no limit separates these two; add harder cases", "red"),
            now,
        ]
    else:
        yield [(name, "bold"), "  proposed ", (f"{limit:g} s", "bold green"), now]
    rows = [_row("slowest that must pass", low, limit and limit / max(low.time, 1e-6), "under")]
    if high:
        rows.append(_row("fastest that must not", high, limit and high.time / limit, "over"))
    yield from screen.table(rows, right=(2,))
    yield []


def as_json(proposal: Proposal) -> dict[str, Any]:
    sides = {"must_pass": proposal.must_pass, "must_fail": proposal.must_fail}
    return proposal._asdict() | {key: side and side._asdict() for key, side in sides.items()}


def _row(title: str, timed: Timed, margin: float | None, side: str) -> list[Cell]:
    more = "more than " if timed.more_than else ""
    row: list[Cell] = [(title, "dim"), f"{timed.submission} ({timed.language})"]
    row.append(more + screen.seconds(timed.time))
    if margin:
        thin = margin < _THIN
        row.append(
            (
                f"{more}{margin:,.1f}× {side}" + (": a thin margin" if thin else ""),
                ("yellow" if thin else ""),
            )
        )
    return row
