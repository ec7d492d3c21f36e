"""A problem as the Competitive Companion extension sends it, and as cph saves it."""

import json
from typing import Any, NamedTuple


class SentProblem(NamedTuple):
    name: str
    url: str
    milliseconds: int
    megabytes: int
    tests: list[tuple[bytes, bytes]]
    interactive: bool
    batch: str
    batch_size: int


def parse(data: bytes) -> SentProblem:
    """Raises ValueError."""
    try:
        fields = json.loads(data)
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
        )
    except (KeyError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise ValueError(f"not a problem with a name and tests ({error!r})") from None
    if not (0 < sent.milliseconds <= 86_400_000 and 0 < sent.megabytes <= 1 << 20):
        raise ValueError("its limits are out of range")
    return sent


def _text(value: Any) -> bytes:
    return str.encode(value, errors="replace").replace(b"\r\n", b"\n")
