"""Times and sizes as people type them. A ValueError says what to type instead."""

import re
from datetime import datetime, timedelta

from judge.files import figures
from judge.files.figures import quoted
from judge.model import MIB

# A number and its unit, as in 2.5s, 256 MB, or each half of "1 hour and 30 minutes".
_AMOUNT = r"\+?((?:\d+(?:[.,]\d+)*\.?|\.\d+)(?:e[+-]?\d+)?)\s*([a-z]*)"
_BETWEEN_AMOUNTS = ("", ",", "and", ", and")
_CLOCK = r"(\d+):([0-5]\d)(?::([0-5]\d))?"
_MILLISECONDS = {
    **dict.fromkeys(("ms", "msec", "msecs", "millis", "millisecond", "milliseconds"), 1),
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1000),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 60_000),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3_600_000),
    **dict.fromkeys(("d", "day", "days"), 86_400_000),
    **dict.fromkeys(("w", "week", "weeks"), 604_800_000),
}
_BYTES = {
    **dict.fromkeys(("b", "byte", "bytes"), 1),
    **dict.fromkeys(("k", "kb", "ki", "kib", "kilobyte", "kilobytes"), 1 << 10),
    **dict.fromkeys(("", "m", "mb", "mi", "mib", "megabyte", "megabytes"), MIB),
    **dict.fromkeys(("g", "gb", "gi", "gib", "gigabyte", "gigabytes"), 1 << 30),
}
_DAY = 86400
_TEN_YEARS = 3660 * _DAY
LONGEST_BARE_LIMIT = 600  # seconds; a larger number with no unit is likely to mean milliseconds
HUGE_BARE_SIZE = 65536  # MiB; from here on, a number with no unit is likely to mean KB or bytes

# For a JSON Schema: the usual spellings of what the functions below read.
_WITH_UNITS = rf"([0-9.,]+ *({'|'.join(_MILLISECONDS)})(,? +(and +)?)?)+"
SPAN_PATTERN = rf"^({_WITH_UNITS}|[0-9]+(:[0-5][0-9]){{1,2}})$"
TIME_PATTERN = rf"{SPAN_PATTERN}|^[0-9.,]+ *$"
SHARE_PATTERN = r"^[0-9.,]+ *%$"
SIZE_PATTERN = r"^[0-9.,]+ *([KkMmGg]?i?[Bb]?|(kilo|mega|giga)?bytes?)$"


def seconds(text: str) -> float:
    """Reads a time limit. A typo in it would change verdicts, so what looks like one is refused."""
    if ":" in text and re.fullmatch(r"\d+:\d\d", text.strip()):
        raise ValueError(f"{quoted(text)} may be hours or minutes; write it as 90s or 1m30s")
    value = _duration(text, "s", "2, 2.5s or 1500ms")
    amount = _one_amount(text)
    if amount and amount[1] in ("", "m") and value > LONGEST_BARE_LIMIT:
        figure, unit = amount[0], "minutes" if amount[1] else "seconds"
        if figures.number(figure) / 1000 <= _DAY:
            raise ValueError(f"{figure} would be {unit}; did you mean {figure}ms?")
    return _up_to_a_day(text, value)


def budget(text: str) -> float:
    """Reads the time that a search may take, in seconds."""
    return _up_to_a_day(text, _duration(text, "s", "30, 90s or 5m"))


def span(text: str) -> timedelta:
    """Reads the length of a contest or a homework. No unit is obvious, so one must be given."""
    value = _duration(text, "s" if text == "0" else None, "2h, 1h30m or 7d")
    return timedelta(seconds=_up_to_ten_years(text, value))


def minutes(text: str) -> int:
    """Reads a penalty. 20:00 is refused, since it is unlikely to mean twenty hours."""
    if re.fullmatch(r"0*[1-9]\d*:\d\d", text.strip()):
        raise ValueError(f"{quoted(text)} may be hours or minutes; write it as 20m or 1h30m")
    value = round(_up_to_ten_years(text, _duration(text, "m", "20 or 20m")) / 60, 9)
    if not value.is_integer():
        raise ValueError(f"{quoted(text)} is not a whole number of minutes")
    return int(value)


def moment(text: str) -> datetime:
    """Reads a date and a time. Without a zone, it is this machine's time."""
    try:
        plain = re.sub(r"\s*(?:UTC|GMT)$", "Z", text)
        return datetime.fromisoformat(re.sub(r"\s+(?=[+Z-])", "", plain)).astimezone()
    except (ValueError, OverflowError):
        advice = "write it as 2027-01-10 18:00 +01:00"
        raise ValueError(f"{quoted(text)} is not a time; {advice}") from None


def share(text: str) -> float:
    """Reads a percentage, as a share of 1. A bare 10 is refused, since it may mean points."""
    if not text.endswith("%") and text != "0":
        raise ValueError(f"{quoted(text)} is not a percentage; write it as 10%")
    if not 0 <= (value := figures.number(text.removesuffix("%"))) <= 100:
        raise ValueError(f"{quoted(text)} is out of range; give 0% to 100%")
    return value / 100


def maximum_mark(text: str) -> float:
    """Reads the maximum that a sheet's marks are scaled to."""
    value = figures.number(text)
    if not 0.01 <= value <= 1e12:  # marks are written with two decimals
        raise ValueError(f"{quoted(text)} is out of range; give a maximum such as 7.5")
    return value


def size(text: str) -> int:
    """Reads a size, in bytes. A bare number is MiB, and a kilobyte is 1,024 bytes."""
    figure, unit = _one_amount(text) or ("", "")
    if not figure or unit not in _BYTES:
        raise ValueError(f"{quoted(text)} is not a size; write it as 256, 256MB or 1GiB")
    value = figures.number(figure) * _BYTES[unit]
    if not unit and HUGE_BARE_SIZE * MIB <= value <= (1 << 40) * MIB:
        raise ValueError(f"{figure} would be MiB; did you mean {figure}KB or {figure}B?")
    if not 1 <= value <= 1 << 40:
        advice = "give a size from 1B to 1024GiB, such as 256MiB"
        raise ValueError(f"{quoted(text)} is out of range; {advice}")
    return int(value)


def _one_amount(text: str) -> tuple[str, str] | None:
    """Splits a text such as 2.5s into its number and its unit, which may be empty."""
    plain = text.strip().lower()
    figure = plain.rstrip("abcdefghijklmnopqrstuvwxyz")
    if figure.isdecimal():  # the usual case, for which no pattern need be compiled
        return figure, plain[len(figure) :]
    found = re.fullmatch(_AMOUNT, plain)
    return (found[1], found[2]) if found else None


def _duration(text: str, bare_unit: str | None, examples: str) -> float:
    """The seconds in any length of time: 1500ms, 1h 30m, 2 days, or a clock's H:MM or H:MM:SS.

    Every flag and key is read here. They differ only in their range, and in `bare_unit`: the
    unit of a number that stands alone.
    """
    plain = text.strip().lower()
    amounts = []
    if amount := _one_amount(plain):
        amounts = [amount]
    elif ":" in plain and (clock := re.fullmatch(_CLOCK, plain)):
        amounts = list(zip(clock.groups("0"), "hms", strict=True))
    elif all(gap.strip() in _BETWEEN_AMOUNTS for gap in re.split(_AMOUNT, plain)[::3]):
        amounts = re.findall(_AMOUNT, plain)
    if len(amounts) == 1 and bare_unit:
        amounts = [(figure, unit or bare_unit) for figure, unit in amounts]
    if (
        not amounts
        or plain.startswith(",")
        or any(unit not in _MILLISECONDS for _, unit in amounts)
    ):
        raise ValueError(f"{quoted(text)} is not a length of time; write it as {examples}")
    return sum(_in_seconds(figures.number(figure), unit) for figure, unit in amounts)


def _in_seconds(amount: float, unit: str) -> float:
    """Converts with a single rounding, so that 1.1s and 1100ms are both exactly 1.1."""
    milliseconds = _MILLISECONDS[unit]
    return amount / 1000 if milliseconds == 1 else amount * (milliseconds // 1000)


def _up_to_a_day(text: str, value: float) -> float:
    if not 0.001 <= value <= _DAY:
        advice = "give a time from 1ms to a day, such as 2s"
        raise ValueError(f"{quoted(text)} is out of range; {advice}")
    return value


def _up_to_ten_years(text: str, value: float) -> float:
    if value > _TEN_YEARS:
        raise ValueError(f"{quoted(text)} is over ten years")
    return value
