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
from judge.search.shrink.failures import Hindrance
from judge.search.stress import StressResult
from judge.workflows.solve.stress import Find

_SHOWN_BYTES = 4096
_HINDRANCES = {
    Hindrance.OUT_OF_TIME: "Time ran out before the shrinking did; raise --shrink-time for more.",
    Hindrance.UNKNOWN_FORMAT: (
        "The input's format could not be learnt; describe it as `input` to shrink it."
    ),
}
_UNVALIDATED = "Unvalidated: with no validator, check that the statement allows this input."


def lines(find: Find, saved: Path | None) -> Iterator[Line]:
    search, shrunk = find.search, find.shrunk
    if not (shrunk and (found := search.counterexample)):
        runs = count_text(search.runs, "run")
        yield [
            ("No failure", "bold green"),
            f" in {runs}, with sizes up to {search.largest_size:,}",
        ]
        return
    given, answer, output, result = shrunk.failure
    summary = f"Run {search.runs:,} fails (seed {found.seed}, size {found.size})."
    if given.size < (original := found.failure.given.size):
        summary += f" Shrunk from {size_text(original)} to {size_text(given.size)}."
    yield [summary]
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


def as_json(find: Find, saved: Path | None) -> dict[str, Any]:
    origin, shrunk = find.search.counterexample, find.shrunk
    found = shrunk.failure if shrunk else None
    return {
        "found": bool(found),
        "runs": find.search.runs,
        "seed": origin.seed if origin else None,
        "size": origin.size if origin else None,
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
