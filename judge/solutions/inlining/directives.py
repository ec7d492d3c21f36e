"""A C or C++ source as its preprocessor reads it, with nothing evaluated."""

import re
from typing import NamedTuple

_TOKEN = re.compile(
    r"""(?P<blank>//(?:\\\n|[^\n])*|/\*.*?(?:\*/|\Z)|\\\n)
    |(?P<raw>\b(?:u8|[uUL])?R"(?P<mark>[^\s()\\]{0,16})\(.*?(?:\)(?P=mark)"|\Z))
    |\b\d[\w.']*|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'""",
    re.S | re.X,
)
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
    """With those that a backslash, a comment or a raw string joins to it."""

    text: str
    is_blank: bool  # but for comments
    directive: str  # "include", "if" and so on; empty for other code
    rest: str  # after the directive, less comments
    depth: int  # how many conditions it is inside; an #if and its #endif are outside their own

    @property
    def macro(self) -> str:
        """The name that a directive starts with."""
        return re.split(r"\W", self.rest)[0]

    @property
    def is_pragma_once(self) -> bool:
        return (self.directive, self.rest) == ("pragma", "once")


def is_standard(header: str) -> bool:
    """Whether every site's compiler has it."""
    return header in _STANDARD or header.startswith(("sys/", "ext/pb_ds/", "tr1/", "tr2/"))


def lines(source: bytes) -> list[Line]:
    """Each ends with LF."""
    text = re.sub(r"\r\n?", "\n", source.decode(errors="surrogateescape")).removesuffix("\n")
    text += "\n\n" if text.endswith("\\") else "\n"
    found, start, depth = [], 0, 0
    for code in _TOKEN.sub(_masked, text[:-1]).split("\n"):
        parts = re.match(r"\s*#\s*(\w+)(.*)", code)
        directive, rest = (parts[1], parts[2].strip()) if parts else ("", "")
        depth -= directive == "endif"
        inside = depth - 1 if directive.startswith("el") else depth
        end = start + len(code) + 1
        found.append(Line(text[start:end], not code.strip(), directive, rest, inside))
        depth += directive in ("if", "ifdef", "ifndef")
        start = end
    return found


def _masked(token: re.Match[str]) -> str:
    """As long as the token, on one line, and with nothing in it to mistake for a directive."""
    if token["blank"] or token["raw"]:
        return (" " if token["blank"] else "_") * len(token[0])
    return token[0].replace("\n", " ")


def guard(source: list[Line]) -> tuple[Line | None, str]:
    """The #ifndef that encloses a whole header and whose macro is defined next; and that macro."""
    code = [line for line in source if not (line.is_blank or line.is_pragma_once)]
    if len(code) < 3 or any(line.depth == 0 for line in code[1:-1]):
        return None, ""
    first, second = code[:2]
    test = re.sub(r"[\s()]", "", first.directive + first.rest)
    tests = (f"ifndef{second.macro}", f"if!defined{second.macro}")
    return (first, second.macro) if second.directive == "define" and test in tests else (None, "")
