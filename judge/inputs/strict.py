"""Checks that an input is spelt exactly as its format says, as a contest's validator does.

`validate` splits each line at any white space, and passes over empty lines at the end. A strict
input has one space between two values, none at either end of a line, a line feed after each line,
and just as many lines as the format reads. `validate` itself refuses `007`, `+7` and the integer
`-0`, since only a rule can tell a number from a word such as `0110`.
"""

import re

from judge.inputs.description import Description, Invalid
from judge.inputs.joined import Joined
from judge.inputs.validate import Reading
from judge.text import BYTE_ORDER_MARK

# Each is looked for in the input with a line feed before it, so that line 1 starts as others do.
_FAULTS = (
    (b"\n" + BYTE_ORDER_MARK, "starts with a byte-order mark"),
    (b"\r", "has a carriage return (CR), as if saved on Windows"),
    (b"\t", "has a tab"),
    (b"\v", "has a vertical tab"),
    (b"\f", "has a form feed"),
    (b" \n", "ends with a space"),
    (b"\n ", "starts with a space"),
    (b"  ", "has two spaces in a row"),
)
_MINUS_ZERO = re.compile(rb"\s-0(\.0+)?\s")


def check_strictly(description: Description, data: bytes, reading: Reading) -> None:
    """Raises Invalid for the first line that is not strict. `reading` is from `validate`."""
    text = b"\n" + data
    places = [(text.find(mark), fault) for mark, fault in _FAULTS]
    if _has_decimals_only(description) and (zero := _MINUS_ZERO.search(text)):
        places.append((zero.start(), f"has {zero[0].strip().decode()}, a zero with a sign"))
    faults = [(text.count(b"\n", 0, at + 1), fault) for at, fault in places if at >= 0]
    ended = data.count(b"\n")
    if not text.endswith(b"\n"):
        faults.append((ended + 1, "has no line feed at its end"))
    if ended > reading.line_count:
        faults.append((reading.line_count + 1, "is an empty line after the end of the input"))
    elif ended < reading.line_count:
        faults.append((ended + 1, "is missing; the format has an empty line there"))
    if faults:
        line, fault = min(faults, key=lambda one: one[0])
        raise Invalid(f"it {fault}", line)


def _has_decimals_only(description: Description) -> bool:
    """Whether a token such as `-0.0` in a valid input must be a decimal, and cannot be a word."""
    domains = description.domains.values()
    spellings = [word for one in domains for word in one.listed]
    spellings += [one.letters.anywhere for one in domains if one.letters]
    is_word = any("-" in letters and "0" in letters for letters in spellings)
    is_word = is_word or any(isinstance(one.choices, Joined) for one in domains)
    return any(one.digits for one in domains) and not is_word
