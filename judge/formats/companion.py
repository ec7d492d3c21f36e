"""A problem as the Competitive Companion extension sends it, and as cph saves it."""

import json
from typing import Any, NamedTuple


class Parcel(NamedTuple):
    name: str
    url: str
    milliseconds: int
    megabytes: int
    tests: list[tuple[bytes, bytes]]
    interactive: bool
    batch: str
    batch_size: int


def parse(data: bytes) -> Parcel:
    """Raises ValueError."""
    try:
        sent = json.loads(data)
        batch = sent.get("batch") or {}
        parcel = Parcel(
            _text(sent["name"]).decode(),
            _text(sent.get("url") or "").decode(),
            round(sent.get("timeLimit") or 2000),
            round(sent.get("memoryLimit") or 256),
            [(_text(test["input"]), _text(test["output"])) for test in sent["tests"]],
            bool(sent.get("interactive")),
            str(batch.get("id")),
            int(batch.get("size", 1)),
        )
    except (KeyError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise ValueError(f"not a problem with a name and tests ({error!r})") from None
    if not (0 < parcel.milliseconds <= 86_400_000 and 0 < parcel.megabytes <= 1 << 20):
        raise ValueError("its limits are out of range")
    return parcel


def _text(value: Any) -> bytes:
    return str.encode(value, errors="replace").replace(b"\r\n", b"\n")
