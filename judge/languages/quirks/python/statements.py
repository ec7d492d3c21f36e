"""Reads the statements of a Python source: whether any of them acts, and which are docstrings."""

import keyword
import re
from collections.abc import Iterator

from judge.languages import STRING, lexer
from judge.languages.quirks.python.syntax import SYNTAX

_STATEMENT_LANDMARK = r"(?P<opening>[(\[{])|(?P<closing>[)\]}])|[\r\n](?=\S)"
# Python 2's print counts as a call. The name in a definition is matched, so that it does not.
_CALL = r"\b(def|class)\s++\w++|(?:\b(\w++)|[)\]])[ \t]*+\(|\bprint\b"
_DEFINITION = r"@|(?:async|def|class)\b"
_ASSIGNMENT_OR_DOCSTRING = r"""[^=:]*+[=:]|\w{0,2}"|\.\.\."""
# In masked Python, a string on lines of its own, or what comes before one that is a value.
_LONE_STRING = (
    rf"[(\[{{,=+%]\s*+[rRuU]?{STRING}"
    rf"|(?m:^[ \t]*+(?P<alone>[rRuU]?{STRING})[ \t\r]*+$)"
)


def starts(text: str) -> bool:
    """Whether it does more than define things, or only imports them, or is plainly broken.

    Python's own parser is not asked: it takes hundreds of bytes of memory for each byte of a
    source, and fails on deep nesting.
    """
    has_import = has_other = False
    for statement in top_level_statements(lexer.masked(text, SYNTAX)):
        if statement is None or _acts(statement):
            return True
        if re.match(r"(?:import|from)\b", statement):
            has_import = True
        elif statement.strip():
            has_other = True
    return has_import and not has_other


def top_level_statements(code: str) -> Iterator[str | None]:
    """Each with the block under it. The last is None if the brackets do not balance."""
    start = depth = 0
    for found in re.finditer(_STATEMENT_LANDMARK, code):
        if found.lastgroup:
            depth += 1 if found["opening"] else -1
        elif not depth:
            yield code[start : found.end()]
            start = found.end()
    yield None if depth else code[start:]


def _acts(statement: str) -> bool:
    """Whether a top-level statement calls something, or is no Python at all."""
    if not statement.strip() or re.match(_DEFINITION, statement):
        return False
    if any(not keyword.iskeyword(call[1] or call[2]) for call in re.finditer(_CALL, statement)):
        return True
    first_word = re.split(r"\W", statement, maxsplit=1)[0]
    return not (keyword.iskeyword(first_word) or re.match(_ASSIGNMENT_OR_DOCSTRING, statement))


def without_docstrings(text: str) -> str:
    parts, done = [], 0
    for found in re.finditer(_LONE_STRING, lexer.masked(text, SYNTAX)):
        start, end = found.span("alone")
        if found["alone"] and text.endswith(('"""', "'''"), start, end):
            parts.append(text[done:start])
            done = end
    return "".join([*parts, text[done:]])
