"""Times and sizes as people type them. A ValueError says what to type instead."""

import re

from judge.model import MIB

_FIGURE = re.compile(r"\+?([0-9]+\.?[0-9]*(?:e[+-]?[0-9]+)?|\.[0-9]+)\s*([a-z]*)")
_SECONDS = {
    **dict.fromkeys(("", "s", "sec", "secs", "second", "seconds"), 1.0),
    **dict.fromkeys(("ms", "msec", "millisecond", "milliseconds"), 1000.0),
}
_BYTES = {
    **dict.fromkeys(("b", "bytes"), 1),
    **dict.fromkeys(("k", "kb", "kib", "kilobytes"), 1 << 10),
    **dict.fromkeys(("", "m", "mb", "mib", "megabytes"), MIB),
    **dict.fromkeys(("g", "gb", "gib", "gigabyte", "gigabytes"), 1 << 30),
}


def seconds(text: str) -> float:
    found = _FIGURE.fullmatch(text.strip().lower())
    if not found or found[2] not in _SECONDS:
        raise ValueError(f"{text!r} is not a time; write it as 2, 2.5s or 1500ms")
    value = float(found[1]) / _SECONDS[found[2]]
    if not found[2] and value > 600:
        raise ValueError(f"{found[1]} would be seconds; did you mean {found[1]}ms?")
    if not 0.001 <= value <= 86400:
        raise ValueError(f"{text} is out of range; give a time from 1ms to a day, such as 2s")
    return value


def size(text: str) -> int:
    found = _FIGURE.fullmatch(text.strip().lower())
    if not found or found[2] not in _BYTES:
        raise ValueError(f"{text!r} is not a size; write it as 256, 256MB or 1GiB")
    value = float(found[1]) * _BYTES[found[2]]
    if not found[2] and value >= 65536 * MIB:
        raise ValueError(f"{found[1]} would be MiB; did you mean {found[1]}KB or {found[1]}B?")
    if not 1 <= value <= 1 << 40:
        raise ValueError(f"{text} is out of range; give a size above 0, such as 256MiB")
    return int(value)
