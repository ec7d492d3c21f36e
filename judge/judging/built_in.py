"""Judges an output with the built-in checker that a case names."""

from pathlib import Path

from judge.judging import difference
from judge.judging.compare import first_difference
from judge.judging.rules import Ruling
from judge.model import Comparison, Verdict
from judge.model.problem import UNORDERED
from judge.sandbox.blob import Blob

_KEPT_IN_MEMORY = 4 << 20  # bytes of the scratch file


def compare(
    output: Blob, answer: Blob, how: Comparison, start: int = 0, file: Path | None = None
) -> Ruling:
    """Judges the output from the offset `start` on. `file` is the answer's, for an error in it."""
    if how.mode == "regex":
        from judge.judging import regex_checker

        return regex_checker.check(output, answer, file)  # it never gets a `start`
    if how.mode in UNORDERED:
        return _in_any_order(output, answer, UNORDERED[how.mode], start)
    return difference.compare(output, answer, how, start)


def _in_any_order(output: Blob, answer: Blob, noun: str, start: int) -> Ruling:
    """Most right outputs have the answer's own order, which is much quicker to see."""
    in_order = Comparison("lines" if noun == "line" else "tokens")
    if not start and not first_difference(output, answer, in_order):
        return Ruling(Verdict.AC)
    import tempfile

    from judge.judging.standalone import unordered

    size = max(output.size, answer.size)
    with tempfile.SpooledTemporaryFile(_KEPT_IN_MEMORY) as scratch:
        message = unordered.mismatch(output.chunks(start), answer.chunks(), noun, size, scratch)
    if message and not output.size:
        message = f"printed nothing; {message}"
    return Ruling(Verdict.WA, message) if message else Ruling(Verdict.AC)
