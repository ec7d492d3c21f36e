"""Builds C's `void main` as `int main`, so that its verdict does not depend on chance.

gcc accepts `void main`, whose exit status is then whatever a register happens to hold. So `void`
becomes `int`, and each bare `return` in its body gives 0. Every line keeps its number.
"""

import re

from judge.languages import lexer
from judge.languages.quirks.c.syntax import SYNTAX

_VOID_MAIN = r"\bvoid(?=\s++main\s*+\((?:[^(){};]*+\)\s*+(?P<body>\{))?)"
_LANDMARK = r"[{}]|\breturn(?=\s*+;)"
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
            edits.append((*found.span(), "return 0"))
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
    parts: list[str] = []
    done = 0
    for start, end, replacement in edits:
        parts += text[done:start], replacement
        done = end
    return "".join([*parts, text[done:]]).encode("latin-1")
