"""An input as rows of tokens. Lines are split at single spaces, so joining them loses nothing."""

import re

Row = list[bytes]
Rows = list[Row]
Site = tuple[int, int]  # a row and a column

_INTEGER = re.compile(rb"0|-?[1-9][0-9]{0,30}")


def parse(data: bytes) -> Rows:
    return [line.split(b" ") for line in data.removesuffix(b"\n").split(b"\n")]


def unparse(rows: Rows) -> bytes:
    return b"".join(b" ".join(row) + b"\n" for row in rows)


def integer(token: bytes) -> int | None:
    """Returns a token's number. One with a leading zero, or a very long one, counts as a word."""
    return int(token) if _INTEGER.fullmatch(token) else None


def width(row: Row) -> int:
    """Returns how many tokens a row has, without the empty ones that extra spaces make."""
    return len(row) - row.count(b"")


def with_numbers(rows: Rows, numbers: dict[Site, int]) -> Rows:
    """Returns a copy in which those sites hold those numbers."""
    result = list(rows)
    for (r, c), number in numbers.items():
        result[r] = [*result[r][:c], b"%d" % number, *result[r][c + 1 :]]
    return result
