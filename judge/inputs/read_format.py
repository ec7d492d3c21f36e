"""Parses `format` into a tree of lines and repeats. Indentation marks a block, as in Python.

Two counts are not written in the input: that of `*:`, and the length of an array such as
`w[1..50]`. Each becomes an `unwritten` variable just before what it counts. The generator and the
shrinker can then treat it like any other size.
"""

import re

from judge.inputs import arithmetic, read_arithmetic
from judge.inputs.description import LINES, DescriptionError, Field, Item, Line, Repeat, Rule
from judge.names import clipped

_QUOTED = r""""[^"]*"|'[^']*'|“[^”]*”"""
_INSIDE = r"(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*\])*\])*"  # An array's length, as in `a[k[p[i]]]`.
_TOKEN = re.compile(rf"{_QUOTED}|[^\s|\[]+(?:\s*\[{_INSIDE}\]?)*[^\s|]*|\S")
_COUNTER = re.compile(r"(.*[\w)\]]|\*)\s+as\s+(\w+)")
_EMPTY = ('""', "''", "“”")
_COUNT = re.compile(r"""([^:"'“]*):(.*)""")
_MOST_LINES, _MOST_DEPTH = 200, 8


def read_format(text: str, first_line: int) -> tuple[Item, ...]:
    """`first_line` is the number of the text's first line in its file. Raises DescriptionError."""
    rows = []
    for number, line in enumerate(text.expandtabs(4).split("\n"), first_line):
        line = re.sub(rf"({_QUOTED})|(?<!\S)#.*", lambda found: found[1] or "", line).rstrip()
        if line:
            rows.append((len(line) - len(line.lstrip()), line.lstrip(), number))
    if not 0 < len(rows) <= _MOST_LINES:
        raise DescriptionError(
            f"format takes 1 to {_MOST_LINES} lines, such as `n` and `a[n]`", first_line
        )
    rows.reverse()
    items = _block(rows, 0)
    if rows:
        raise DescriptionError(
            "this line is indented less than the first; line them up", rows[-1][2]
        )
    for index, item in enumerate(items):
        is_open = isinstance(item, Repeat) and item.to_end
        for later in items[index + 1 :] if is_open else ():
            if isinstance(later, Repeat):
                raise DescriptionError(
                    "only plain lines can follow a `*:`; give it a count", later.line
                )
    return items


def _block(rows: list[tuple[int, str, int]], depth: int) -> tuple[Item, ...]:
    """Parses one block. `rows` is a stack of (indent, text, line number), with the next on top."""
    items: list[Item] = []
    indent = rows[-1][0]
    while rows and rows[-1][0] >= indent:
        own_indent, text, number = rows.pop()
        if own_indent > indent:
            advice = "line it up, or end the line above with `COUNT:`"
            raise DescriptionError(
                f"this line is indented, but no block starts above it; {advice}", number
            )
        try:
            items += _items(text, number, rows, indent, depth)
        except ValueError as error:
            raise DescriptionError(str(error), number) from None
    return tuple(items)


def _items(
    text: str, number: int, rows: list[tuple[int, str, int]], indent: int, depth: int
) -> tuple[Item, ...]:
    """Parses one line of the format and, if it starts a repeat, the body of that repeat."""
    if not (found := _COUNT.fullmatch(text)):
        return (_line(text, number),)
    count, counter, rest = found[1].strip(), "", found[2].strip()
    if (named := _COUNTER.fullmatch(count)) and named[2].isidentifier():
        count, counter = named.groups()
    if depth == _MOST_DEPTH:
        raise ValueError(f"repeats nest more than {_MOST_DEPTH} deep; flatten them")
    if count == "*" and depth:
        raise ValueError("`*:` runs to the end of the input, so it cannot repeat; give it a count")
    times = read_arithmetic.parse(LINES if count == "*" else count)
    if rest:
        body = _items(rest, number, rows, indent, depth + 1)
    elif rows and rows[-1][0] > indent:
        body = _block(rows, depth + 1)
    else:
        raise ValueError(f"`{text}` repeats nothing; put a line after the colon, or indent a block")
    if count != "*":
        return (Repeat(times, body, number, counter=counter),)
    how_often = Line(((Field(LINES),),), LINES, number, unwritten=True)
    return how_often, Repeat(times, body, number, to_end=True, counter=counter)


def _line(text: str, number: int) -> Line:
    if text in _EMPTY:
        return Line(((),), text, number)
    alternatives: list[list[Field]] = [[]]
    for token in _TOKEN.findall(text):
        if token == "|":
            alternatives.append([])
        else:
            alternatives[-1] += _free_array(token, number) or [_field(token)]
    if not all(alternatives):
        raise ValueError("a | needs a line on each side of it")
    for fields in alternatives:
        for place, field in enumerate(fields):
            if field.unwritten and any(later.length for later in fields[place + 2 :]):
                raise ValueError(f"no array can follow {field.name} on its line; give it a count")
    return Line(tuple(map(tuple, alternatives)), text, number)


def _free_array(token: str, number: int) -> list[Field]:
    """Parses `w[0..5]` into an unwritten length and an array. Any other token gives nothing."""
    found = re.fullmatch(rf"(\w+)\s*\[({_INSIDE})\]", token)
    if not (found and found[1].isidentifier() and ".." in found[2]):
        return []
    length = Field(token, unwritten=Rule(token, found[2], number))
    return [length, Field(found[1], arithmetic.variable(token))]


def _field(token: str) -> Field:
    if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", token):
        return Field(literal=token)
    if token in _EMPTY:
        raise ValueError(f"{token} is an empty line, so it stands alone; give it a line of its own")
    if re.fullmatch(_QUOTED, token):
        if len(token[1:-1].split()) != 1:
            raise ValueError(f"{token} must be one word; quote each word by itself")
        return Field(literal=token[1:-1].strip())
    if token.isidentifier():
        return Field(token)
    if (found := re.fullmatch(rf"(\w+)\s*\[({_INSIDE})\]", token)) and found[1].isidentifier():
        return Field(found[1], read_arithmetic.parse(found[2]))
    if grid := re.fullmatch(r"(\w+)\[([^\[\]]*)\]\[([^\[\]]*)\]", token):
        raise ValueError(f"write {token} as lines: `{grid[2]}: {grid[1]}[{grid[3]}]`")
    if "," in token:
        raise ValueError("put spaces between the values of a line, not commas")
    advice = "put a word or a sign that stands for itself in quotes"
    raise ValueError(
        f"{clipped(token, 30)} is no name, such as n, or array, such as a[n]; {advice}"
    )
