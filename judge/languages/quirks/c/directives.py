"""A C or C++ source as its preprocessor reads it, with nothing evaluated."""

import re
from typing import NamedTuple

from judge.languages import lexer
from judge.languages.quirks.c.syntax import SYNTAX

_DIRECTIVE = r"(?m)^[^\S\n]*+#[^\S\n]*+(\w+)(.*)\n"
_C = """assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal
    stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib string tgmath threads time uchar
    wchar wctype"""
_POSIX = "fcntl immintrin malloc memory pthread strings unistd x86intrin"
_CPP = """algorithm any array atomic bit bitset charconv chrono compare complex concepts deque
    exception execution filesystem format forward_list fstream functional future initializer_list
    iomanip ios iosfwd iostream istream iterator limits list locale map memory mutex new numbers
    numeric optional ostream print queue random ranges ratio regex set span sstream stack stdexcept
    streambuf string string_view thread tuple type_traits typeinfo unordered_map unordered_set
    utility valarray variant vector version"""
_STANDARD = {
    *(f"{name}.h" for name in f"{_C} {_POSIX}".split()),
    *(f"c{name}" for name in _C.split()),
    *_CPP.split(),
    *("bits/stdc++.h", "bits/extc++.h", "ext/rope", "ext/numeric"),
}


class Line(NamedTuple):
    """A directive, with the lines that are joined to it; or all the code between two directives."""

    text: str
    is_blank: bool  # it holds nothing but comments and white space
    directive: str  # "include", "if" and so on; empty for other code
    rest: str  # what follows the directive's name, without comments
    depth: int  # how many conditions it is inside; an #if and its #endif are outside their own

    @property
    def macro(self) -> str:
        """The name that a directive starts with."""
        return re.split(r"\W", self.rest, maxsplit=1)[0]

    @property
    def is_pragma_once(self) -> bool:
        return (self.directive, self.rest) == ("pragma", "once")


def is_standard(header: str) -> bool:
    """Whether every site's compiler has it."""
    return header in _STANDARD or header.startswith(("sys/", "ext/pb_ds/", "tr1/", "tr2/"))


def lines(source: bytes) -> list[Line]:
    """Splits a source into directives and the code between them. Each part ends with LF."""
    text = re.sub(r"\r\n?", "\n", source.decode(errors="surrogateescape")).removesuffix("\n")
    text += "\n\n" if text.endswith("\\") else "\n"
    code = _without_comments(text[:-1]) + "\n"
    found, done, depth = [], 0, 0

    def add_code(end: int) -> None:
        if done < end:
            found.append(Line(text[done:end], code[done:end].isspace(), "", "", depth))

    for line in re.finditer(_DIRECTIVE, code):
        add_code(line.start())
        directive, done = line[1], line.end()
        depth -= directive == "endif"
        inside = depth - 1 if directive.startswith("el") else depth
        found.append(Line(text[line.start() : done], False, directive, line[2].strip(), inside))
        depth += directive in ("if", "ifdef", "ifndef")
    add_code(len(text))
    return found


def _without_comments(text: str) -> str:
    """The text with its comments made spaces, so that everything keeps its offset.

    A line end inside a string becomes a space too, so that no directive seems to start there.
    """
    parts, done = [], 0
    for kind, start, end in lexer.pieces(text, SYNTAX):
        piece = text[start:end].replace("\n", " ") if kind == "string" else " " * (end - start)
        parts.append(text[done:start] + piece)
        done = end
    return "".join([*parts, text[done:]])


def guard(source: list[Line]) -> tuple[Line | None, str]:
    """The #ifndef that encloses a whole header and whose macro is defined next; and that macro."""
    code = [line for line in source if not (line.is_blank or line.is_pragma_once)]
    if len(code) < 3 or any(line.depth == 0 for line in code[1:-1]):
        return None, ""
    first, second = code[:2]
    test = re.sub(r"[\s()]", "", first.directive + first.rest)
    tests = (f"ifndef{second.macro}", f"if!defined{second.macro}")
    return (first, second.macro) if second.directive == "define" and test in tests else (None, "")
