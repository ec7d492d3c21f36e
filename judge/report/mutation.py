"""Shows what `mutate` found."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from judge import text
from judge.errors import short_path
from judge.names import clipped, count_text, size_text
from judge.report import screen
from judge.report.screen import Cell, Line
from judge.workflows.author.mutation.killers import Killer
from judge.workflows.author.mutation.mutate import Mutation

_SHOWN_BYTES = 200
_SHOWN_NAMES = 8


def as_json(done: Mutation, saved: list[Path]) -> dict[str, Any]:
    survivors = [
        {
            "line": mutant.line,
            "change": mutant.change,
            "input": killer and text.decode(killer.given.content()),
        }
        for mutant, killer in done.survivors
    ]
    counts = {"mutants": done.killed + len(survivors), "killed": done.killed}
    return counts | {
        "survivors": survivors,
        "unjudged": done.unjudged,
        "left_out": done.left_out._asdict(),
        "saved": saved,
    }


def lines(done: Mutation, saved: list[Path]) -> Iterator[Line]:
    killable = [(mutant, killer) for mutant, killer in done.survivors if killer]
    unkilled = [mutant for mutant, killer in done.survivors if not killer]
    if killable:
        yield [(f"No case catches these slips in {done.file}", "bold")]
        rows: list[list[Cell]] = [
            [(f"line {m.line}", "dim"), m.change, _killer_cell(k)] for m, k in killable
        ]
        yield from (*screen.table(rows), [])
    if unkilled:
        title = f"Possibly equivalent; tried on {count_text(done.searched or 0, 'more input')}"
        if done.searched is None:
            title = (
                "These survive. With an `input` or a `generator`, the judge would look for cases"
            )
        yield [(title, "bold")]
        yield from (*screen.table([(f"line {m.line}", "dim"), m.change] for m in unkilled), [])
    for path in saved:
        yield [f"Saved {short_path(path)}"]
    if done.left_out.mutants:
        count, names = count_text(done.left_out.mutants, "mutant"), done.left_out.names
        more = f" and {len(names) - _SHOWN_NAMES:,} more" if len(names) > _SHOWN_NAMES else ""
        yield [f"Left out {count} of unused code: {', '.join(names[:_SHOWN_NAMES])}{more}"]
    if done.unjudged:
        yield [(f"{count_text(done.unjudged, 'more mutant')} not judged; raise --budget", "yellow")]
    total = count_text(done.killed + len(done.survivors), "mutant")
    advice = (
        f"; --save adds {count_text(len(done.needed), 'case')}" if killable and not saved else ""
    )
    yield [
        (f"The cases {'killed' if saved else 'kill'} {done.killed:,} of {total}", "bold"),
        advice,
    ]


def _killer_cell(killer: Killer) -> Cell:
    if killer.given.size > _SHOWN_BYTES:
        return f"fails on an input of {size_text(killer.given.size)}"
    return f"fails on {clipped(text.decode(killer.given.content()).strip(), 40)}"
