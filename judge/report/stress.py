"""Shows what `stress` found."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from judge.errors import short_path
from judge.model import Verdict
from judge.names import count_text, size_text
from judge.report import failure, screen
from judge.report.screen import Line
from judge.sandbox.blob import Blob
from judge.search.changes import Change
from judge.search.oracle import Checks
from judge.search.shrink.outcome import Hindrance
from judge.search.stress import Counterexample, StressResult
from judge.text import decode_output
from judge.workflows.solve.stress import Find

_SHOWN_BYTES = 4096
_HINDRANCES = {
    Hindrance.OUT_OF_TIME: "Time ran out before the shrinking did; raise --shrink-time for more.",
    Hindrance.UNKNOWN_FORMAT: (
        "The input's format could not be learnt; describe it as `input` to shrink it."
    ),
    Hindrance.NO_REFERENCE: "It is not shrunk, since a smaller input needs an answer.",
    Hindrance.SLOW_REFERENCE: (
        "It is not shrunk: the reference cannot answer it, and none of the parts that were tried "
        "within --shrink-time fails."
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
_UNCHECKED = {
    Checks.RUN: (
        "No output was checked: with no reference, only crashes and broken limits are found."
    ),
    Checks.CHECKER: (
        "With no reference, the checker judged each output with an empty answer. Whatever needs "
        "the jury's answer, such as whether an output is the best one, was not checked."
    ),
}
_MAY_NEED_ANSWER = "If the checker needs the answer to this input, its rejection may be mistaken."
_GUESSED_BOUNDS = (
    "The description has guesses, and a fault may lie beyond them: put the statement's bounds "
    "into the spec."
)
_GUESSED_RULES = "The description has guesses: check that the statement allows this input."
_HOW_TO_REPEAT = "The same command finds it again, until you edit the programs or the cases."
_UNVALIDATED = "Unvalidated: with no validator, check that the statement allows this input."


def lines(find: Find, saved: Path | None) -> Iterator[Line]:
    yield from remarks(find)
    if not (shrunk := find.shrunk):
        return
    _, _, _, result, why_no_answer = shrunk.failure
    for title, start in texts(find).items():
        yield from failure.section(title, start)
    yield from failure.fault(result)
    yield from failure.aftermath(result)
    if hints := result.message.partition("\n")[2]:
        yield []
        for hint in failure.excerpt(hints, indent=""):
            yield from screen.prose(hint)
    yield []
    if find.search.counterexample or saved or find.is_changed:
        yield from _saving(saved, why_no_answer)
    yield [screen.verdict(result.verdict), "  ", result.message.partition("\n")[0]]


def remarks(find: Find) -> Iterator[Line]:
    """Says what was tried, what was found, and what went unchecked."""
    if not (shrunk := find.shrunk):
        yield from _cases_passed(find.cases) if find.cases else _what_was_tried(find.search)
        yield from _gaps(find)
        if find.is_guessed:
            yield from screen.prose([(_GUESSED_BOUNDS, "yellow")])
        if find.advice:
            yield [("`judge explain` tries the largest inputs against the limits.", "dim")]
        return
    given, _, _, result, why_no_answer = shrunk.failure
    found = find.search.counterexample
    yield from _summary(find, given.size)
    if found and found.variation:
        yield [(_HOW_TO_REPEAT, "dim")]
    if shrunk.hindrance:
        yield from screen.prose([(_HINDRANCES[shrunk.hindrance], "yellow")])
    if not find.validated and (found or find.is_changed):
        yield [(_UNVALIDATED, "yellow")]
    if find.is_guessed:
        yield [(_GUESSED_RULES, "yellow")]
    if why_no_answer and result.verdict is Verdict.WA and find.checks is Checks.CHECKER:
        yield [(_MAY_NEED_ANSWER, "yellow")]
    yield from _gaps(find)


def texts(find: Find) -> dict[str, str]:
    """Returns the starts of the failure's input, answer and output, by their titles."""
    if not (shrunk := find.shrunk):
        return {}
    given, answer, output, _, why_no_answer = shrunk.failure
    blobs = {"Input": given, **({} if why_no_answer else {"Answer": answer}), "Output": output}
    is_unvalidated = find.search.counterexample and not find.validated
    if is_unvalidated and shrunk.uncut.content() != given.content():
        blobs["The generator's own smallest failing input"] = shrunk.uncut
    return {title: _start(blob) for title, blob in blobs.items()}


def _summary(find: Find, size: int) -> Iterator[Line]:
    summary = ""
    if find.cases:
        summary = f"Case {find.cases[0]} fails."
    if found := find.search.counterexample:
        if find.cases:
            text = "The reference can answer no part of it that fails, so other inputs were tried."
            yield from screen.prose([f"{summary} {text} Their fault may be another."])
        summary = f"Run {find.search.runs:,} fails ({_origin(found)})."
    if find.original and size < find.original.size:
        summary += f" Shrunk from {size_text(find.original.size)} to {size_text(size)}."
    elif find.is_changed:
        summary += " Shrunk to simpler values."
    yield [summary]


def _gaps(find: Find) -> Iterator[Line]:
    """Says what went unchecked for want of a reference, and how to get one."""
    if find.checks in _UNCHECKED:
        yield from screen.prose([(_UNCHECKED[find.checks], "yellow")])
    if find.advice:
        yield from screen.prose([(f"For a reference, {find.advice}.", "dim")])


def _saving(saved: Path | None, why_no_answer: str) -> Iterator[Line]:
    if not why_no_answer:
        text = f"Saved as {short_path(saved)}" if saved else "--save adds it as a case"
        yield [text] if saved else [(text, "dim")]
    elif saved:
        text = f"The input is in {short_path(saved)}, and is no case: {why_no_answer}."
        yield from screen.prose([(text, "yellow")])
    else:
        yield from screen.prose([(f"--save keeps it outside the cases: {why_no_answer}.", "dim")])


def _cases_passed(names: tuple[str, ...]) -> Iterator[Line]:
    which = f"case {names[0]}" if len(names) == 1 else f"all {len(names):,} cases"
    yield [("No failure", "bold green"), f": it passes {which}, so there is nothing to shrink"]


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
    found, is_generated = shrunk.failure if shrunk else None, origin and not find.validated
    return {
        "found": bool(found),
        "runs": find.search.runs,
        "seed": origin.seed if origin else None,
        "size": origin.size if origin else None,
        "origin": _kind_of_origin(origin) if origin else "case" if found else None,
        "case": find.cases[0] if find.cases and found else None,
        "checked": find.checks,
        "unchecked": _UNCHECKED.get(find.checks),
        "exhaustive": bool(find.search.all_inputs),
        "verdict": found and found.result.verdict,
        "message": found.result.message if found else "",
        "input": found and _whole(found.given),
        "answer": _whole(found.answer) if found and not found.why_no_answer else None,
        "why_no_answer": (found and found.why_no_answer) or None,
        "output": found and _whole(found.output),
        "fault": found and found.result.fault and found.result.fault._asdict(),
        "validated": find.validated,
        "generated_input": _whole(shrunk.uncut) if shrunk and is_generated else None,
        "saved": saved,
    }


def compile_error_as_json(message: str) -> dict[str, Any]:
    """Has the keys of `as_json`, for a solution that never ran."""
    return as_json(Find(StressResult(0, 0)), None) | {"verdict": Verdict.CE, "message": message}


def _start(blob: Blob) -> str:
    return decode_output(blob.read(0, _SHOWN_BYTES)) + "…" * (blob.size > _SHOWN_BYTES)


def _whole(blob: Blob) -> str:
    return decode_output(blob.content())
