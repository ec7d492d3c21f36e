"""A solution's source for a page: coloured, and with the lines marked at which it failed."""

import functools
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from markupsafe import Markup, escape

from judge.languages import lexer, quirks
from judge.languages.syntax import Syntax
from judge.languages.table import Language
from judge.model import Fault
from judge.names import clipped, safe
from judge.text import decode

_LINES = 3000  # of all the files together
_COLOURED = 100_000  # characters of all the files together; the rest is plain
_MESSAGE_LINES = 200
# Words that give a program its shape in many languages, and are seldom a name in the others.
_KEYWORDS = """
    and break case catch class const continue def do elif else elsif enum except finally fn for
    foreach from func function if impl import in interface let namespace new not or package private
    procedure public raise return static struct switch template then throw try typedef unless using
    var while with yield
"""
_WORD = re.compile(
    rf"(?P<keyword>(?<![\w.])(?:{'|'.join(_KEYWORDS.split())})\b|#(?:include|define)\b)"
    r"|(?P<figure>\b\d[\w.']*)"
)
_NO_ERROR = re.compile(
    r"(?i)^\s*(?:In file included )?from |\b(?:warning|note|hint)\b|required from"
)


class Row(NamedTuple):
    number: int
    code: Markup
    mark: str | None  # what went wrong there; it may be empty


class Listing(NamedTuple):
    name: str
    rows: list[Row]
    most: int  # if it is not 0, later lines are left out unless they are marked


def listings(
    files: Mapping[str, bytes],
    language: Language | None,
    faults: Iterable[Fault],
    compiler_message: str = "",
    has_driver: bool = False,
) -> list[Listing]:
    """Lists each file.

    A driver's file may have the same name as one of these. So with a driver, a compiler's error is
    marked only if it quotes the line.
    """
    faults, share = list(faults), max(len(files), 1)
    syntax, found = quirks.of(language).syntax if language else Syntax(), []
    for name, content in files.items():
        text = re.sub(r"\r\n?", "\n", decode(content)).rstrip("\n")
        lines, most = text.split("\n"), _LINES // share
        marks = {fault.line: fault.text for fault in faults if _is_in(fault, name, lines)}
        for number, cause in _errors(name, compiler_message):
            is_quoted = number <= len(lines) and lines[number - 1].strip() in compiler_message
            if is_quoted or not has_driver:
                marks.setdefault(number, cause)
        coloured = _coloured(f"{text}\n"[: _COLOURED // share].rpartition("\n")[0], syntax)
        rows = [
            Row(n, coloured[n - 1] if n <= len(coloured) else escape(safe(line)), marks.get(n))
            for n, line in enumerate(lines, 1)
            if n <= most or n in marks
        ]
        found.append(Listing(name, rows, most if len(lines) > most else 0))
    return found


def _is_in(fault: Fault, name: str, lines: list[str]) -> bool:
    """The line's text must agree too, since the fault may lie in a driver or a library."""
    if not fault.line or fault.line > len(lines):
        return False
    same_name = posixpath.basename(fault.file) == posixpath.basename(name)
    return same_name and lines[fault.line - 1].strip().startswith(fault.source.removesuffix("…"))


def _errors(name: str, message: str) -> Iterator[tuple[int, str]]:
    """Yields the lines of a file at which a compiler reports an error, each with its words.

    A place is written as `a.c:3`, `a.cs(3,1)` or `"a.py", line 3`. Rust gives it after an arrow,
    on the line below the words.
    """
    file = re.escape(posixpath.basename(name))
    place = re.compile(rf"(?<![\w.-]){file}\W{{1,3}}(?:on )?(?:line )?([1-9]\d{{0,8}})[\d:,) ]*")
    said = [clipped(line, 300) for line in message.split("\n")[:_MESSAGE_LINES]]
    for before, line in zip(["", *said], said, strict=False):
        if found := place.search(line):
            has_arrow = line.lstrip().startswith("-->")
            words = before if has_arrow else line[found.end() :]
            if "error" in words.lower() or not _NO_ERROR.search(before if has_arrow else line):
                yield int(found[1]), words.strip()


@functools.lru_cache(256)  # a page that is kept up to date asks again and again
def _coloured(text: str, syntax: Syntax) -> list[Markup]:
    """Returns each line as HTML. The judge's own lexer takes linear time on any text."""
    lines: list[list[str]] = [[]]
    for kind, part in _tokens(text, syntax) if text else ():
        for index, piece in enumerate(escape(safe(part)).split("\n")):
            if index:
                lines.append([])
            lines[-1].append(f'<i class="{kind}">{piece}</i>' if kind and piece else piece)
    return [Markup("".join(line)) for line in lines] if text else []


def _tokens(text: str, syntax: Syntax) -> Iterator[tuple[str, str]]:
    """Cuts the text into parts, each with its kind. Plain code has the kind ""."""
    done = 0
    for kind, start, end in (*lexer.pieces(text, syntax), ("", len(text), len(text))):
        for word in _WORD.finditer(text, done, start):
            yield from (("", text[done : word.start()]), (word.lastgroup or "", word[0]))
            done = word.end()
        yield from (("", text[done:start]), (kind, text[start:end]))
        done = end
