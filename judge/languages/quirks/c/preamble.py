"""Splits a C++ source into the leading lines that may be precompiled, and the rest.

The leading lines are directives, with `using` and `typedef` lines among them, up to an include
that is outside any conditional. Each line keeps its number and its columns in both parts, with no
`#line`, after which gcc places its warnings less exactly. This module only proposes a split:
`headers` finds out whether precompiling it would change anything.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from judge.languages import lexer
from judge.languages.quirks.c.syntax import SYNTAX

_DIRECTIVE = re.compile(
    r"[ \t]*+#[ \t]*+(include|define|undef|pragma|if|ifdef|ifndef|elif|else|endif)\b(.*)"
)
_DECLARATION = re.compile(r"[ \t]*+(?:using|typedef)[ \t][\w \t:=<>,*]++;\s*+")
_HEADER_NAME = re.compile(r'<[^>]++>|"[^"]++"')
_OPTION = re.compile(r"GCC[ \t]++(?:optimize|optimization|target)\b|comment\b")
# A raw string may go on past its line, and a carriage return alone ends one.
_UNCLEAR_END = re.compile(r'R"|\r(?!\n)')
_SIMPLE_LINE = re.compile(r"(?>[^/\\]|/(?![/*]))*+(?://(?>[^/\\?]|/(?!\*))*+)?")


class Preamble(NamedTuple):
    header: bytes
    rest: bytes
    length: int  # in lines of the file


class _Line(NamedTuple):
    """A logical line. A splice or a comment can make it span several lines of the file."""

    text: str
    word: str  # a directive's name, "declaration", or "" for a line with no code
    argument: str = ""  # what follows a directive's name, without comments


class Preambles(NamedTuple):
    # The first include, if it is the standard one and only pragmas come before it. Its header
    # has no trace of the file that it came from, so all such files share it.
    shared: Preamble | None
    own: Preamble | None  # all that can be precompiled, if that is more


def split(source: bytes, standard: str) -> Preambles:
    """The preambles that a source offers. `standard` is a header such as bits/stdc++.h."""
    text = source.decode("latin-1")  # which keeps every byte
    lines = list(_leading_lines(text))
    ends = _ends(lines)
    if not ends:
        return Preambles(None, None)

    def preamble(header: str, taken: list[_Line]) -> Preamble:
        # Comments on lines of their own stay in the rest, so editing one needs no new header.
        left = "".join(_blank(line) if line.word else line.text for line in taken)
        rest = left + text[sum(len(line.text) for line in taken) :]
        return Preamble(header.encode("latin-1"), rest.encode("latin-1"), left.count("\n"))

    shared = own = None
    if header := _shared_header(first := lines[: ends[0]], standard):
        shared = preamble(header, first)
    if not shared or len(ends) > 1:
        taken = lines[: ends[-1]]
        code = "".join(line.text if line.word else _blank(line) for line in taken)
        own = preamble(code, taken)
    return Preambles(shared, own)


def _leading_lines(text: str) -> Iterator[_Line]:
    masked, start = lexer.masked(text, SYNTAX, strings=False), 0
    while end := masked.find("\n", start) + 1:
        code, whole, start = masked[start : end - 1], text[start:end], end
        if _UNCLEAR_END.search(whole):
            return
        if not code.strip(" \t\r"):
            yield _Line(whole, "")
        elif _DECLARATION.fullmatch(code):
            yield _Line(whole, "declaration")
        elif directive := _DIRECTIVE.fullmatch(code):
            word, argument = directive[1], directive[2].strip(" \t\r")
            if word == "include" and not _HEADER_NAME.fullmatch(argument):
                return
            if word == "pragma" and not _OPTION.match(argument):
                return
            yield _Line(whole, word, argument)
        else:
            return


def _ends(lines: list[_Line]) -> list[int]:
    """How many lines each possible preamble has: it ends with an include, or its conditional."""
    ends, depth, has_new_include = [], 0, False
    for count, line in enumerate(lines, 1):
        depth += (line.word in ("if", "ifdef", "ifndef")) - (line.word == "endif")
        has_new_include = has_new_include or line.word == "include"
        if has_new_include and not depth:
            ends.append(count)
            has_new_include = False
    return ends


def _shared_header(lines: list[_Line], standard: str) -> str:
    *pragmas, include = code = [line for line in lines if line.word]
    if include.argument != f"<{standard}>" or any(line.word != "pragma" for line in pragmas):
        return ""
    if not all(_SIMPLE_LINE.fullmatch(line.text) for line in code):
        return ""  # it has a splice, or a comment that a compiler may warn of
    return "".join(f"#{line.word} {line.argument}\n" for line in code)


def _blank(line: _Line) -> str:
    return "\n" * line.text.count("\n")
