"""A problem as the Competitive Companion extension sends it, and as cph saves it."""

import json
from typing import Any, NamedTuple


class Stream(NamedTuple):
    """Where a solution finds its input, or leaves its output."""

    kind: str = ""  # stdin, stdout, file or regex; empty if the sender does not say
    name: str = ""  # of the file, or the pattern


class SentProblem(NamedTuple):
    name: str
    url: str
    milliseconds: int
    megabytes: int
    tests: list[tuple[bytes, bytes]]
    interactive: bool
    batch: str
    batch_size: int
    input: Stream = Stream()
    output: Stream = Stream()


def parse(data: bytes) -> SentProblem:
    """Reads the extension's JSON. Raises ValueError if it is not a problem."""
    try:
        fields = json.loads(data, parse_int=float)  # int() refuses thousands of digits
        batch = fields.get("batch") or {}
        sent = SentProblem(
            _text(fields["name"]).decode(),
            _text(fields.get("url") or "").decode(),
            round(fields.get("timeLimit") or 2000),
            round(fields.get("memoryLimit") or 256),
            [(_text(test["input"]), _text(test["output"])) for test in fields["tests"]],
            bool(fields.get("interactive")),
            str(batch.get("id")),
            int(batch.get("size", 1)),
            input=_stream(fields.get("input")),
            output=_stream(fields.get("output")),
        )
    except (KeyError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise ValueError(f"not a problem with a name and tests ({error!r})") from None
    if not (0 < sent.milliseconds <= 86_400_000 and 0 < sent.megabytes <= 1 << 20):
        raise ValueError("its limits are out of range")
    return sent


def _stream(value: Any) -> Stream:
    fields = value if isinstance(value, dict) else {}
    name = fields.get("fileName") or fields.get("pattern") or ""
    return Stream(str(fields.get("type") or ""), str(name).strip())


def _text(value: Any) -> bytes:
    """Encodes a JSON string, with LF for CRLF. Any other value is a TypeError."""
    return str.encode(value, errors="replace").replace(b"\r\n", b"\n")
