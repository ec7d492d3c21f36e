"""An input as rows of tokens. Splitting at single spaces loses nothing."""

import re

Rows = list[list[str]]
Site = tuple[int, int]  # a row and a column

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,30}")


def parse(text: str) -> Rows:
    return [line.split(" ") for line in text.removesuffix("\n").split("\n")]


def unparse(rows: Rows) -> str:
    return "".join(" ".join(row) + "\n" for row in rows)


def integer(token: str) -> int | None:
    return int(token) if _INTEGER.fullmatch(token) else None


def width(row: list[str]) -> int:
    """How many tokens a row has, trailing spaces apart."""
    return len(row) - row.count("")


def changed(rows: Rows, tokens: dict[Site, str]) -> Rows:
    result = list(rows)
    for (r, c), token in tokens.items():
        result[r] = [*result[r][:c], token, *result[r][c + 1 :]]
    return result
