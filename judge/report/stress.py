"""Shows what `stress` found."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from judge import text
from judge.errors import short_path
from judge.model import Verdict
from judge.names import count_text, size_text
from judge.report import failure, screen
from judge.report.screen import Line
from judge.sandbox.blob import Blob
from judge.search.changes import Change
from judge.search.shrink.failures import Hindrance
from judge.search.stress import Counterexample, StressResult
from judge.workflows.solve.stress import Find

_SHOWN_BYTES = 4096
_HINDRANCES = {
    Hindrance.OUT_OF_TIME: "Time ran out before the shrinking did; raise --shrink-time for more.",
    Hindrance.UNKNOWN_FORMAT: (
        "The input's format could not be learnt; describe it as `input` to shrink it."
    ),
}
_CHANGES = {
    Change.NUMBER: "a number from the sources",
    Change.WORD: "a word from the sources",
    Change.PROGRESSION: "a progression",
    Change.POWER: "a power",
    Change.NUDGE: "a number changed",
    Change.LETTER: "a word changed",
}
_HOW_TO_REPEAT = "The same command finds it again, until you edit the programs or the cases."
_UNVALIDATED = "Unvalidated: with no validator, check that the statement allows this input."


def lines(find: Find, saved: Path | None) -> Iterator[Line]:
    search, shrunk = find.search, find.shrunk
    if not (shrunk and (found := search.counterexample)):
        yield from _what_was_tried(search)
        return
    given, answer, output, result = shrunk.failure
    summary = f"Run {search.runs:,} fails ({_origin(found)})."
    if given.size < (original := found.failure.given.size):
        summary += f" Shrunk from {size_text(original)} to {size_text(given.size)}."
    yield [summary]
    if found.variation:
        yield [(_HOW_TO_REPEAT, "dim")]
    if shrunk.hindrance:
        yield [(_HINDRANCES[shrunk.hindrance], "yellow")]
    if not find.validated:
        yield [(_UNVALIDATED, "yellow")]
    for title, blob in (("Input", given), ("Answer", answer), ("Output", output)):
        yield from failure.section(title, _start(blob))
    yield from failure.fault(result)
    yield from failure.aftermath(result)
    if not find.validated and shrunk.uncut.content() != given.content():
        yield from failure.section(
            "The generator's own smallest failing input", _start(shrunk.uncut)
        )
    yield []
    yield [f"Saved as {short_path(saved)}"] if saved else [("--save adds it as a case", "dim")]
    yield [screen.verdict(result.verdict), "  ", result.message.partition("\n")[0]]


def _what_was_tried(search: StressResult) -> Iterator[Line]:
    passed, runs = ("No failure", "bold green"), count_text(search.runs, "run")
    if search.all_inputs:
        yield [passed, f" in {runs}: every valid input was tried, {search.all_inputs:,} in all"]
        return
    yield [passed, f" in {runs}, with sizes up to {search.largest_size:,}"]
    if search.variations:
        kinds = "such as a constant from the sources or a progression"
        yield [(f"{search.variations:,} of the inputs had small changes, {kinds}.", "dim")]
    if search.runs_for_all:
        yield [f"There are few enough inputs to try them all, with --runs {search.runs_for_all}."]


def _origin(found: Counterexample) -> str:
    """Names a seed and a size only if they are where the input came from."""
    if found.enumerated:
        return "while trying every input"
    start = f"seed {found.seed}, size {found.size}"
    if not (variation := found.variation):
        return start
    changes = " and ".join(_CHANGES[change] for change in dict.fromkeys(variation.changes))
    return f"{f'case {variation.case}' if variation.case else start}, with {changes}"


def _kind_of_origin(found: Counterexample) -> str:
    if found.variation:
        return "changed-case" if found.variation.case else "changed"
    return "enumerated" if found.enumerated else "random"


def as_json(find: Find, saved: Path | None) -> dict[str, Any]:
    origin, shrunk = find.search.counterexample, find.shrunk
    found = shrunk.failure if shrunk else None
    return {
        "found": bool(found),
        "runs": find.search.runs,
        "seed": origin.seed if origin else None,
        "size": origin.size if origin else None,
        "origin": _kind_of_origin(origin) if origin else None,
        "exhaustive": bool(find.search.all_inputs),
        "verdict": found and found.result.verdict,
        "message": found.result.message if found else "",
        "input": found and _whole(found.given),
        "answer": found and _whole(found.answer),
        "output": found and _whole(found.output),
        "fault": found and found.result.fault and found.result.fault._asdict(),
        "validated": find.validated,
        "generated_input": _whole(shrunk.uncut) if shrunk and not find.validated else None,
        "saved": saved,
    }


def compile_error_as_json(message: str) -> dict[str, Any]:
    """Has the keys of `as_json`, for a solution that never ran."""
    return as_json(Find(StressResult(0, 0)), None) | {"verdict": Verdict.CE, "message": message}


def _start(blob: Blob) -> str:
    return text.decode_output(blob.read(0, _SHOWN_BYTES))


def _whole(blob: Blob) -> str:
    return text.decode_output(blob.content())
