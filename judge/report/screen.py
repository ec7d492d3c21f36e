"""Lines of styled text: coloured by rich on a terminal, plain in a pipe.

Much of this text comes from submissions. So all of it passes through `safe`, which disarms control
characters, and none of it is parsed as markup.
"""

import json
import os
import re
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, TextIO

from judge.model import Verdict
from judge.names import safe

if TYPE_CHECKING:
    from rich.console import Console

Span = str | tuple[str, str]  # text, or text and its style
Line = Sequence[Span]
Cell = Span | list[Span]

_COLOURS = {Verdict.AC: "green", Verdict.WA: "red", Verdict.JE: "magenta", Verdict.RE: "red"}
_EIGHTHS = " ▏▎▍▌▋▊▉█"


def one_line(text: str) -> str:
    return safe(text).replace("\n", "\\n").expandtabs(4)


@cache
def console(stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(highlight=False, markup=False, emoji=False, stderr=stderr)


def plain(lines: Iterable[Line]) -> str:
    texts = ("".join(one_line(_styled(span)[0]) for span in line) for line in lines)
    return "".join(text.rstrip() + "\n" for text in texts)


def show(lines: Iterable[Line], stream: TextIO | None = None) -> None:
    if not (stream := stream or sys.stdout).isatty():
        print(plain(lines), end="", file=stream, flush=True)
        return
    from rich.text import Text

    if rows := [[(one_line(text), style) for text, style in map(_styled, line)] for line in lines]:
        text = Text("\n").join(Text.assemble(*row) for row in rows)
        (console() if stream is sys.stdout else console(stderr=True)).print(text, soft_wrap=True)


def new_page() -> None:
    console().clear() if sys.stdout.isatty() else show([[]])


def show_json(data: dict[str, Any]) -> None:
    print(json.dumps({"schema": 1, **data}, default=str), flush=True)


def say(text: str) -> None:
    """Prints a message for the user on standard error."""
    print(safe(text), file=sys.stderr, flush=True)


def show_markdown(text: str) -> None:
    if not sys.stdout.isatty():
        show(block(text, indent=""))
        return
    from rich.markdown import Markdown

    console().print(Markdown(safe(text), hyperlinks=False), width=min(console().width, 100))


def fits(line: Line) -> bool:
    """Whether a line fits the terminal's width. In a pipe, every line fits."""
    width = os.get_terminal_size().columns if sys.stdout.isatty() else 0
    return not width or _width([*line]) <= width


def prose(line: Line, indent: str = "") -> Iterator[Line]:
    """Wraps a line between words to fit the terminal. Later lines are indented by two spaces."""
    row: list[Span] = [indent]
    for text, style in map(_styled, line):
        for word in re.findall(r" *[^ ]+| +", text):
            if word[0] == " " and not fits([*row, word]):
                yield row
                row, word = ["  "], word.lstrip(" ")
            row.append((word, style))
    yield row


def block(text: str, style: str = "", indent: str = "  ") -> Iterator[Line]:
    """Yields each line of a text, indented and in one style."""
    return ([indent, (line, style)] for line in text.rstrip("\n").split("\n"))


def table(rows: Iterable[Sequence[Cell]], right: Collection[int] = ()) -> Iterator[Line]:
    """Lays cells out in columns. The columns numbered in `right` are aligned to the right."""
    grid = [[cell if isinstance(cell, list) else [cell] for cell in row] for row in rows]
    widths: dict[int, int] = {}
    for row in grid:
        for column, cell in enumerate(row):
            widths[column] = max(widths.get(column, 0), _width(cell))
    for row in grid:
        line: list[Span] = []
        while row and not _width(row[-1]):
            row.pop()
        for column, cell in enumerate(row):
            gap = " " * (widths[column] - _width(cell))
            if column in right:
                line += ["  ", gap, *cell]
            else:
                line += ["  ", *cell, (gap if column < len(row) - 1 else "")]
        yield line


def heads(*titles: str) -> list[Cell]:
    """Makes the heading row of a table."""
    return [(title, "dim") for title in titles]


def verdict(value: Verdict) -> tuple[str, str]:
    return value, f"bold {_COLOURS.get(value, 'yellow')}"


def bar(share: float, width: int) -> str:
    """Draws a bar of at most `width` columns, in eighths of a column. It is never empty."""
    whole, part = divmod(max(1, round(min(share, 1) * width * 8)), 8)
    return ("█" * whole + _EIGHTHS[part]).rstrip()


def seconds(value: float) -> str:
    return f"{value * 1000:.0f} ms" if value < 0.9995 else f"{value:.{2 if value < 10 else 1}f} s"


def _styled(span: Span) -> tuple[str, str]:
    return (span, "") if isinstance(span, str) else span


def _width(cell: list[Span]) -> int:
    """Counts the terminal columns that a cell takes."""
    text = "".join(one_line(_styled(span)[0]) for span in cell)
    if text.strip(_EIGHTHS + "·").isascii():  # a bar's characters take one column each
        return len(text)
    import unicodedata

    letters = (letter for letter in text if not unicodedata.combining(letter))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in letters)
