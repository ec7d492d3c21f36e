"""Compares an output with the answer, and describes the first difference."""

import re

from judge.judging.compare import Spot, first_difference
from judge.judging.rules import Ruling
from judge.model import Comparison, Difference, Verdict
from judge.names import common_prefix
from judge.sandbox.blob import Blob

_WIDTH = 60  # bytes shown of a token or a line
_WINDOW = 4096  # bytes read on each side of a difference
_AROUND = 2  # lines shown on each side of it
_INVISIBLE = "\xa0|\u200b|\ufeff".encode()
_PUNCTUATION = b".,:;!?"
_ACCEPTED = Ruling(Verdict.AC)
_NAMES = {"\n": "a line break", " ": "a space", "\r": "a carriage return", "\t": "a tab"}


def compare(output: Blob, answer: Blob, how: Comparison, start: int = 0) -> Ruling:
    """Judges the output from the offset `start` on. Its lines keep their numbers."""
    judged = Blob.filled(output.chunks(start)) if start else output
    if not (spots := first_difference(judged, answer, how)):
        return _ACCEPTED
    from judge.judging import hints, overflow  # only a wrong answer needs them

    ours, theirs = spots
    # Of two long tokens that start alike, show the part where they differ.
    shared = len(common_prefix([ours.token or b"", theirs.token or b""]))
    skip = shared - _WIDTH // 4 if shared > _WIDTH // 2 else 0
    got, expected = _token(ours, skip), _token(theirs, skip)
    line, output_lines = _context(output, start + ours.offset + skip)
    answer_line, answer_lines = _context(answer, theirs.offset + skip)
    wrapped = overflow.between(ours.token or b"", theirs.token or b"")

    if got is None:
        ended = "the output ends" if output.size else "printed nothing"
        message = f"line {answer_line}: expected {_quoted(expected)}, but {ended}"
    else:
        message = f"line {line}: expected {_quoted(expected)}, got {_quoted(got)}"
        remark = _remark(ours.token or b"", theirs.token or b"", how)
        message += wrapped.remark if wrapped else remark
    if hint := hints.for_comparison(judged, answer, how, ours.token or b"", theirs.token or b""):
        message += f"\n{hint}"
    found = Difference(line, answer_line, got, expected, output_lines, answer_lines)
    return Ruling(Verdict.WA, message, difference=found, overflow=wrapped)


def _remark(got: bytes, expected: bytes, how: Comparison) -> str:
    """Says why two tokens that look alike were not accepted, or returns ""."""
    from judge.judging import tolerance

    if got.lower() == expected.lower():
        return " (only the letter case differs)"
    if re.search(_INVISIBLE, got + expected):
        return " (one holds a no-break or invisible space, as text from a web page does)"
    if got.rstrip(_PUNCTUATION) == expected.rstrip(_PUNCTUATION) != b"":
        return " (only the punctuation differs)"
    if (distance := tolerance.gap(got, expected)) is None:
        return ""
    integers = tolerance.both_integers(got, expected)
    if how.absolute is None and how.relative is None:
        if not (distance or integers):
            return " (the value agrees, but is written in another way)"
        return "" if integers else f" (off by {distance:.2g}, and the checker has no tolerance)"
    if integers and how.exact_integers:
        return " (two integers get no tolerance)"
    return f" (off by {distance:.2g}, more than the tolerance)"


def _quoted(token: str | None) -> str:
    return "the end of the output" if token is None else _NAMES.get(token, f"'{token}'")


def _token(spot: Spot, skip: int) -> str | None:
    return None if spot.token is None else _clipped(spot.token, skip)


def _clipped(text: bytes, skip: int = 0) -> str:
    shown = text[skip : skip + _WIDTH].decode(errors="backslashreplace")
    return ("…" if skip else "") + shown + ("…" if len(text) > skip + _WIDTH else "")


def _context(file: Blob, offset: int) -> tuple[int, dict[int, str]]:
    """Returns the number of the line at an offset, and that line with its neighbours."""
    number, left = 1, offset
    for chunk in file.chunks():
        number += chunk.count(b"\n", 0, left)
        if (left := left - len(chunk)) <= 0:
            break
    start = max(0, offset - _WINDOW)
    *above, head = file.read(start, offset - start).split(b"\n")
    tail, *below = file.read(offset, _WINDOW).removesuffix(b"\n").split(b"\n")
    above = above[bool(start) :][-_AROUND:]  # the window may begin inside the first of them
    lines = dict(enumerate(map(_clipped, above), number - len(above)))
    if head or offset < file.size:
        lines[number] = _clipped(head + tail, max(0, len(head) - _WIDTH // 3))
    return number, lines | dict(enumerate(map(_clipped, below[:_AROUND]), number + 1))
