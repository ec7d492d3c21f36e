"""What `stress` found."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from judge.errors import short_path
from judge.names import count_text, size_text
from judge.report import failure, screen
from judge.report.screen import Line
from judge.sandbox.blob import Blob
from judge.search.stress import Find

_SHOWN_BYTES = 4096


def lines(find: Find, saved: Path | None) -> Iterator[Line]:
    if not find.failure:
        runs = count_text(find.runs, "run")
        yield [("No failure", "bold green"), f" in {runs}, with sizes up to {find.largest:,}"]
        return
    given, answer, output, result = find.failure
    found = f"Run {find.runs:,} fails (seed {find.seed}, size {find.size})."
    if given.size < find.original_bytes:
        found += f" Shrunk from {size_text(find.original_bytes)} to {size_text(given.size)}."
    yield [found]
    if find.hindrance:
        yield [(find.hindrance, "yellow")]
    if not find.validated:
        yield [
            (
                "Unvalidated: with no validator, check that the statement allows this input.",
                "yellow",
            )
        ]
    for title, blob in (("Input", given), ("Answer", answer), ("Output", output)):
        yield from failure.section(title, blob.read(0, _SHOWN_BYTES).decode(errors="replace"))
    yield from failure.fault(result)
    yield from failure.aftermath(result)
    if find.generated and find.generated.content() != given.content():
        start = find.generated.read(0, _SHOWN_BYTES).decode(errors="replace")
        yield from failure.section("The generator's own smallest failing input", start)
    yield []
    yield [f"Saved as {short_path(saved)}"] if saved else [("--save adds it as a case", "dim")]
    yield [screen.verdict(result.verdict), "  ", result.message.partition("\n")[0]]


def as_json(find: Find, saved: Path | None) -> dict[str, Any]:
    def text(blob: Blob) -> str:
        return blob.content().decode(errors="replace")

    found = find.failure
    return {
        "found": bool(found),
        "runs": find.runs,
        "seed": find.seed,
        "size": find.size,
        "verdict": found and found.result.verdict,
        "message": found.result.message if found else "",
        "input": found and text(found.given),
        "answer": found and text(found.answer),
        "output": found and text(found.output),
        "fault": found and found.result.fault and found.result.fault._asdict(),
        "validated": find.validated,
        "generated_input": text(find.generated) if find.generated else None,
        "saved": saved,
    }
