"""What became of each case of a `case generate` or a `case import`."""

from collections import Counter

from judge.report import screen
from judge.report.screen import Cell
from judge.workflows.author.outcomes import Outcome, Status

_STYLES = {
    Status.MADE: "green",
    Status.IMPORTED: "green",
    Status.ANSWERED: "green",
    Status.UNCHANGED: "dim",
    Status.DUPLICATE: "dim",
}
_LISTED_UP_TO = 20
# The reasons for these are a program's words, of any length, so they stand below the table.
_TOLD_APART = (Status.REFUSED, Status.SKIPPED)


def show(problem: str, outcomes: list[Outcome], as_json: bool) -> int:
    """Returns the exit status."""
    counts = Counter(outcome.status for outcome in outcomes)
    if as_json:
        screen.show_json({"problem": problem, "cases": [one._asdict() for one in outcomes]})
    else:
        rows: list[list[Cell]] = [
            [name, (status, _STYLES.get(status, "yellow")), message * (status not in _TOLD_APART)]
            for name, status, message in outcomes
            if message or counts[status] <= _LISTED_UP_TO
        ]
        total = ", ".join(f"{count:,} {status}" for status, count in counts.items())
        screen.show([*screen.table(rows), [(total, "bold")]])
    for outcome in outcomes:
        if outcome.status in _TOLD_APART:
            screen.say(f"{outcome.name}: {outcome.message}")
    if counts[Status.REFUSED]:
        return 2
    all_skipped = counts[Status.SKIPPED] and not (counts[Status.MADE] or counts[Status.UNCHANGED])
    return int(bool(counts[Status.KEPT] or counts[Status.UNREPEATABLE] or all_skipped))
