"""Builds C's `void main` as `int main`, so that its verdict does not depend on chance.

gcc accepts `void main`, whose exit status is then whatever a register happens to hold. So `void`
becomes `int`, and each bare `return` in its body gives 0, as does `return f();` if `f` is void.
Every line keeps its number.
"""

import re

from judge.languages import lexer
from judge.languages.quirks.c.syntax import SYNTAX

_VOID_MAIN = r"\bvoid(?=\s++main\s*+\((?:[^(){};]*+\)\s*+(?P<body>\{))?)"
_LANDMARK = r"[{}]|\breturn\b(?=(?P<value>[^;#]*+);)"
# Only the compiler knows a call's type. It keeps one of the two branches, so the call is made once.
_OR_ZERO = " __builtin_choose_expr(__builtin_types_compatible_p(__typeof__({0}), void), ({0}, 0), ("
_REFUSING_FLAGS = ({"-Werror=main"}, {"-pedantic-errors"}, {"-Wall", "-Werror"})
_OLD_STANDARD = r"-ansi|-std=(?:c|gnu)(?:89|90)"  # where the end of `main` does not return 0


def as_int_main(name: str, source: bytes, build: tuple[str, ...], warnings: list[str]) -> bytes:
    """The source stays as it is if the build's own flags are set to refuse it."""
    if any(flags <= set(build) for flags in _REFUSING_FLAGS):
        return source
    text = source.decode("latin-1")  # so that every other byte is kept
    code = lexer.masked(text, SYNTAX)
    is_old = any(re.fullmatch(_OLD_STANDARD, word) for word in build)
    edits: list[tuple[int, int, str]] = []  # a start, an end, and the text to put between them
    depth = 0  # of the braces of `main`
    for found in re.finditer(f"{_VOID_MAIN}|{_LANDMARK}", code):
        if found[0] == "void":
            edits.append((*found.span(), "int "))
            opening = found.start("body")
        elif not edits:
            continue
        elif found[0] == "{":
            depth += depth > 0 or found.start() == opening
        elif depth and found[0] == "return":
            edits += _giving_a_status(found, text)
        elif depth:
            depth -= 1
            if is_old and not depth:
                edits.append((*found.span(), "return 0; }"))
    if not edits:
        return source
    line = text.count("\n", 0, edits[0][0]) + 1
    warnings.append(
        f"{name}:{line}: write `int main`, not `void main`, whose exit status is left to chance. "
        "It was built as `int main` here; another judge may give it RE."
    )
    return lexer.edited(text, edits).encode("latin-1")


def _giving_a_status(found: re.Match[str], text: str) -> list[tuple[int, int, str]]:
    """The edits by which a `return` gives 0 if it has no value, or one that is void."""
    value, (start, end) = found["value"], found.span("value")
    if not value.strip():
        return [(start, start, " 0")]
    line_so_far = found.string[found.string.rfind("\n", 0, start) + 1 : start]
    if "#" in line_so_far or not 0 < value.count("(") == value.count(")"):
        return []  # it has no call or cast, or it is a part of a macro
    copy = re.sub(r"\\\r?\n", "", lexer.masked(text[start:end], SYNTAX, strings=False))
    return [(start, start, _OR_ZERO.format(re.sub(r"[\r\n]", " ", copy))), (end, end, "))")]
